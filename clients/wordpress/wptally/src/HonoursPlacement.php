<?php

namespace WPTally;

use WPTally\Parts\{BesideNames, Page};

/**
 * Puts an empty element after the names of commenters and authors, for Parts\BesideNames to fill in. It uses only
 * filters whose value is HTML, because themes also put a plain name into attributes.
 */
final class HonoursPlacement
{
    public const OPTION = 'wptally_beside_names';

    private const DEFAULTS = ['places' => [], 'shown' => ['rank', 'badges'], 'type' => PointType::BUILT_IN];

    private static bool $isUsed = false;

    public static function register(): void
    {
        add_filter('get_comment_author_link', [self::class, 'addToCommentLink'], 20, 3);
        add_filter('the_author_posts_link', [self::class, 'addToAuthorLink'], 20);
        add_filter('render_block_core/comment-author-name', [self::class, 'addToCommentBlock'], 20, 3);
        add_filter('render_block_core/post-author-name', [self::class, 'addToAuthorBlock'], 20, 3);
        add_filter('render_block_core/post-author', [self::class, 'addToAuthorBlock'], 20, 3);
        add_action('wp_footer', static fn () => print(self::$isUsed ? BesideNames::render() : ''));
    }

    /** @return array{places: string[], shown: string[], type: string} the places are `comments` and `bylines` */
    public static function settings(): array
    {
        return (array) Database::autoloadedOption(self::OPTION) + self::DEFAULTS;
    }

    /** The element for one member, or nothing where no script of ours would fill it. */
    public static function placeFor(int $userId): string
    {
        $isInPage = did_action('template_redirect') && !is_embed() && !Page::isInHeadOrExcerpt()
            && Page::runsScripts();
        if ($userId <= 0 || !$isInPage) {
            return '';
        }
        self::$isUsed = true;
        return "<tally-member user=\"$userId\"></tally-member>";
    }

    /**
     * @param mixed $link
     * @param mixed $name
     * @param int|string $commentId
     * @return mixed
     */
    public static function addToCommentLink($link, $name = '', $commentId = 0)
    {
        // The same link is in widgets, e-mails and wp-admin.
        $isInList = !empty($GLOBALS['in_comment_loop']) && is_string($link);
        return $isInList ? $link . self::placeForCommenter((int) $commentId) : $link;
    }

    /**
     * @param mixed $link
     * @return mixed
     */
    public static function addToAuthorLink($link)
    {
        $isByline = in_the_loop() && is_string($link) && self::isOn('bylines');
        return $isByline ? $link . self::placeFor((int) get_the_author_meta('ID')) : $link;
    }

    /**
     * @param mixed $html
     * @param array<string, mixed> $parsed
     * @param \WP_Block|null $block
     * @return mixed
     */
    public static function addToCommentBlock($html, $parsed = [], $block = null)
    {
        return self::insert($html, self::placeForCommenter((int) ($block->context['commentId'] ?? 0)));
    }

    /**
     * @param mixed $html
     * @param array<string, mixed> $parsed
     * @param \WP_Block|null $block
     * @return mixed
     */
    public static function addToAuthorBlock($html, $parsed = [], $block = null)
    {
        if (!self::isOn('bylines')) {
            return $html;
        }
        $postId = $block->context['postId'] ?? 0;
        $author = $postId ? get_post_field('post_author', $postId) : get_query_var('author');
        return self::insert($html, self::placeFor((int) $author));
    }

    private static function isOn(string $place): bool
    {
        return in_array($place, self::settings()['places'], true);
    }

    private static function placeForCommenter(int $commentId): string
    {
        $comment = $commentId && self::isOn('comments') ? get_comment($commentId) : null;
        return self::placeFor((int) ($comment->user_id ?? 0));
    }

    /**
     * Puts the element at the end of the block's name: in its own paragraph if it has one, and else in the block.
     *
     * @param mixed $html
     * @return mixed
     */
    private static function insert($html, string $place)
    {
        if ($place === '' || !is_string($html)) {
            return $html;
        }
        $name = strpos($html, 'wp-block-post-author__name');
        $end = $name === false ? strrpos($html, '</') : strpos($html, '</p>', $name);
        return $end === false ? $html : substr_replace($html, $place, $end, 0);
    }
}
