<?php

namespace WPTally\Unlocks;

use WPTally\Parts\{Page, Unlock};
use WPTally\PostText;

/** Puts the teaser under a post that has a paid part, unless its author has placed it. */
final class Placement
{
    /** After shortcodes and blocks have rendered, and before the bar of views and likes. */
    private const PRIORITY = 19;

    public static function register(): void
    {
        add_filter('the_content', [self::class, 'addTeaser'], self::PRIORITY);
        // The block is also where the text is edited, so a post can have both.
        add_filter('render_block_wptally/unlock', static function ($html) {
            return self::hasShortcode((string) get_post_field('post_content', null, 'raw')) ? '' : $html;
        });
    }

    /**
     * @param mixed $content a string, unless another filter has gone wrong
     * @return mixed
     */
    public static function addTeaser($content)
    {
        $post = get_post();
        $isOwnPage = $post && $post->ID === Page::ownPostId() && PostText::isBeingFiltered();
        if (!is_string($content) || !$isOwnPage || Page::isInHeadOrExcerpt()) {
            return $content;
        }
        $isPlaced = self::isIn($post->post_content) || Unlock::isIn($content, $post->ID);
        $isLastPage = ($GLOBALS['page'] ?? 1) >= ($GLOBALS['numpages'] ?? 1);
        $isWanted = !$isPlaced && $isLastPage && PaidPart::exists($post->ID)
            && apply_filters('wptally_add_teaser', true, $post);
        return $isWanted ? $content . Unlock::render([], $post->ID) : $content;
    }

    /** Whether a post's stored text places its teaser. */
    public static function isIn(string $text): bool
    {
        return self::hasShortcode($text) || has_block('wptally/unlock', $text);
    }

    /** One that names a post may be about another, and one in double brackets is only text. */
    private static function hasShortcode(string $text): bool
    {
        return (bool) preg_match('/(?<!\[)\[' . Unlock::shortcode() . '\s*\/?\]/', $text);
    }
}
