<?php

namespace WPTally\Parts;

use WPTally\SidecarSettings;

/**
 * The bar of a post's views, likes and dislikes. On the post's own page it reports the view, and the reactions are
 * buttons. Elsewhere they only show, because a list's one request says what a member chose, but not a guest.
 */
final class Stats extends Part
{
    public const NAME = 'stats';
    protected const ATTRIBUTES = ['id' => '', 'views' => '', 'like' => '', 'dislike' => ''];

    public static function editorText(): array
    {
        return [
            'like' => __('Like', 'wptally'),
            'dislike' => __('Dislike', 'wptally'),
            'asOnSite' => __('As under Tally, Views', 'wptally'),
            'yes' => __('Show', 'wptally'),
            'no' => __('Hide', 'wptally'),
        ];
    }

    protected static function settings(Attributes $given): ?array
    {
        $id = $given->post('id');
        $shows = self::shown($given);
        return $id && $shows ? ['post' => $id, 'isOwnPage' => $id === Page::ownPostId(), 'shows' => $shows] : null;
    }

    protected static function text(array $settings): array
    {
        return [
            'views' => __('Views', 'wptally'),
            'likes' => $settings['isOwnPage'] ? __('Like', 'wptally') : __('Likes', 'wptally'),
            'dislikes' => $settings['isOwnPage'] ? __('Dislike', 'wptally') : __('Dislikes', 'wptally'),
            'mine' => __('Your choice', 'wptally'),
            'reaction_off' => __('This choice has been turned off.', 'wptally'),
            'failed' => __('Not saved. Please try again.', 'wptally'),
            'unknown' => __('This may not have been saved. Reload the page to check.', 'wptally'),
            'loadFailed' => __('Views and likes could not be loaded.', 'wptally'),
            'post_not_found' => __('This post is not counted.', 'wptally'),
        ];
    }

    protected static function body(array $settings): string
    {
        $figures = array_map(static fn (string $name): string => self::figure($name, $settings), $settings['shows']);
        return '<div class="tally-figures">' . implode($figures) . '</div>';
    }

    /** @param array<string, mixed> $settings */
    private static function figure(string $name, array $settings): string
    {
        $count = $name === 'views' ? $name : "{$name}s";
        $figure = esc_html($settings['text'][$count])
            . " <span class=\"tally-count\" data-tally-count=\"$count\">···</span>";
        if ($name === 'views') {
            return "<span class=\"tally-figure\">$figure</span>";
        }
        if ($settings['isOwnPage']) {
            return "<button type=\"button\" class=\"tally-button tally-figure\" data-tally-reaction=\"$name\""
                . " aria-pressed=\"false\" disabled>$figure</button>";
        }
        $label = esc_attr($settings['text']['mine']);
        $mine = "<span class=\"tally-mine\" data-tally-mine=\"$name\" role=\"img\" aria-label=\"$label\" hidden>";
        return "<span class=\"tally-figure\">$figure$mine</span></span>";
    }

    /** @return string[] some of views, like and dislike */
    private static function shown(Attributes $given): array
    {
        $shown = [];
        foreach (SidecarSettings::bar() as $name => $isOnSite) {
            $isWanted = $given->text($name) === '' ? $isOnSite : $given->flag($name);
            if ($isWanted && !$isOnSite && $name !== 'views') {
                /* translators: %s: like or dislike, as a shortcode's attribute */
                $given->addMistake(sprintf(__('“%s” is turned off under Tally, Views.', 'wptally'), $name));
            } elseif ($isWanted) {
                $shown[] = $name;
            }
        }
        return $shown;
    }
}
