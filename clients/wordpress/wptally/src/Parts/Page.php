<?php

namespace WPTally\Parts;

use WPTally\Assets;
use WPTally\CountedPosts;
use WPTally\Network\Sites;

/** What the parts need to know about the page that they are on, and the files that it loads for them. */
final class Page
{
    /** Functions by which AMP plugins say that they will strip this page's scripts. */
    private const AMP_CHECKS = ['amp_is_request', 'ampforwp_is_amp_endpoint'];

    /** While the editor asks for a preview, the post whose own page it stands for, or 0. */
    private static ?int $editedPostId = null;

    public static function register(): void
    {
        // Parts can arrive later on these pages, although they have none yet.
        add_action('wp_enqueue_scripts', static function (): void {
            if (apply_filters('wptally_expect_parts', is_customize_preview())) {
                self::enqueueScript();
            }
        });
        add_filter('render_block_core/query', static function ($html, $block) {
            if (!empty($block['attrs']['enhancedPagination'])) {
                self::enqueueScript();
            }
            return $html;
        }, 10, 2);
    }

    /** A feed, a REST reply or an AMP page runs no script of ours, so it gets no parts. */
    public static function runsScripts(): bool
    {
        if (self::$editedPostId !== null) {
            return true;
        }
        $isAmp = did_action('wp') && array_filter(self::AMP_CHECKS, static fn ($is) => function_exists($is) && $is());
        return !$isAmp && !is_feed() && !(defined('REST_REQUEST') && REST_REQUEST);
    }

    /** The id of the post whose own page this is, or 0. */
    public static function ownPostId(): int
    {
        if (self::$editedPostId !== null) {
            return self::$editedPostId;
        }
        $post = is_singular() && !is_embed() && !Sites::isSwitched() ? get_queried_object() : null;
        return $post instanceof \WP_Post && !post_password_required($post) ? $post->ID : 0;
    }

    /** The post whose own page this is. */
    public static function ownPost(): ?\WP_Post
    {
        // get_post(0) would give the global post.
        return self::ownPostId() ? get_post(self::ownPostId()) : null;
    }

    /** Content filters also run for the head's description and for excerpts, where a part would be stray text. */
    public static function isInHeadOrExcerpt(): bool
    {
        return doing_action('wp_head') || doing_filter('get_the_excerpt');
    }

    public static function isPreview(): bool
    {
        return self::$editedPostId !== null || is_preview();
    }

    /** Whether this page previews a post that will be counted once it is published. */
    public static function previews(int $postId): bool
    {
        return self::isPreview() && $postId > 0 && $postId === self::ownPostId()
            && ($postId === CurrentPost::SAMPLE || in_array(get_post_type($postId), CountedPosts::types(), true));
    }

    /** @param callable(): string $render */
    public static function renderForEditor(int $ownPostId, callable $render): string
    {
        self::$editedPostId = $ownPostId;
        try {
            return $render();
        } finally {
            self::$editedPostId = null;
        }
    }

    public static function userCanEdit(): bool
    {
        return current_user_can('edit_posts') || current_user_can('edit_pages')
            || current_user_can('edit_theme_options');
    }

    /**
     * Keeps a later pass over the page's text from running shortcodes in a part's words. The entity has a zero,
     * because do_shortcode() turns &#91; back into a bracket.
     */
    public static function escapeBrackets(string $html): string
    {
        return str_replace('[', '&#091;', $html);
    }

    /** The page's language as browsers name it. They would refuse a whole locale such as pt_PT_ao90. */
    public static function locale(): string
    {
        return preg_match('/^[a-z]{2,3}(_[A-Z]{2})?/', determine_locale(), $match) ? strtr($match[0], '_', '-') : 'en';
    }

    /** The page lists only this script. It loads each part's own, so no optimiser can put them out of order. */
    public static function enqueueScript(): void
    {
        if (self::runsScripts()) {
            Assets::script('parts/base');
        }
    }

    /**
     * Returns the tags that must go before the part if the head was already sent. In the footer, a style would move
     * what the visitor already sees.
     *
     * @param string[] $names files in assets/parts
     */
    public static function enqueueStyles(array $names): string
    {
        $handles = array_map(static fn (string $name): string => Assets::style("parts/$name"), $names);
        if (!$handles || !did_action('wp_head') || self::isInHeadOrExcerpt()) {
            return '';
        }
        ob_start();
        wp_styles()->do_items($handles);
        return str_replace("\n", '', (string) ob_get_clean());
    }
}
