<?php

namespace WPTally;

/** What the pieces that a script fills in have in common. */
final class Markup
{
    /** A feed or a REST reply runs no script, so it gets no placeholders. */
    public static function runsScripts(): bool
    {
        return !is_feed() && !(defined('REST_REQUEST') && REST_REQUEST);
    }

    /** Returns markup, and sees to it that assets/$name.css comes before it. */
    public static function styled(string $name, string $markup): string
    {
        $style = Assets::style($name);
        if (!did_action('wp_head') || doing_action('wp_head') || doing_filter('get_the_excerpt')) {
            return $markup;
        }
        // The head has gone out. Left to the footer, the style would move what the visitor already sees.
        ob_start();
        wp_styles()->do_items([$style]);
        return trim((string) ob_get_clean()) . $markup;
    }

    /** Says what is wrong with a shortcode, to those who can mend it. */
    public static function mistake(string $message): string
    {
        return current_user_can('edit_posts') ? '<p class="tally-error">' . esc_html($message) . '</p>' : '';
    }
}
