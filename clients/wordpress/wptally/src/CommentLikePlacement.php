<?php

namespace WPTally;

use WPTally\Parts\{CommentLike, Page};

/** Puts a like button under each comment, once the owner has turned that on. */
final class CommentLikePlacement
{
    public const OPTION = 'wptally_comment_likes';

    private const BLOCK = 'wptally/' . CommentLike::NAME;

    /** After the filters that change a comment's text, such as wpautop(). */
    private const PRIORITY = 100;

    /** Whether the Comment Template block that is being rendered has a button of its own. */
    private static bool $templateHasButton = false;

    public static function register(): void
    {
        add_filter('register_block_type_args', [self::class, 'giveBlockItsComment'], 10, 2);
        if (self::isOn()) {
            add_filter('comment_text', [self::class, 'addToText'], self::PRIORITY, 2);
            add_filter('render_block_data', [self::class, 'noteTemplate']);
            add_filter('render_block_core/comment-content', [self::class, 'addToBlock'], self::PRIORITY, 3);
        }
    }

    public static function isOn(): bool
    {
        return (bool) Database::autoloadedOption(self::OPTION);
    }

    /**
     * @param array<string, mixed> $type
     * @return array<string, mixed>
     */
    public static function giveBlockItsComment(array $type, string $name): array
    {
        if ($name === self::BLOCK) {
            $render = $type['render_callback'];
            $type['render_callback'] = static fn (array $attributes, string $content, \WP_Block $block): string
                => $render(['id' => $block->context['commentId'] ?? ''] + $attributes, $content, $block);
        }
        return $type;
    }

    /**
     * @param mixed $text
     * @param mixed $comment
     * @return mixed
     */
    public static function addToText($text, $comment = null)
    {
        // The same filter runs for e-mails, widgets, wp-admin and the spam check.
        $isListed = $comment instanceof \WP_Comment && (int) $comment->comment_ID === CommentLike::listedId();
        return $isListed && is_string($text) ? $text . self::buttonFor($comment) : $text;
    }

    /**
     * @param array<string, mixed> $parsed
     * @return array<string, mixed>
     */
    public static function noteTemplate($parsed)
    {
        if (($parsed['blockName'] ?? '') === 'core/comment-template') {
            self::$templateHasButton = has_block(self::BLOCK, serialize_block($parsed));
        }
        return $parsed;
    }

    /**
     * @param mixed $html
     * @param array<string, mixed> $parsed
     * @param \WP_Block|null $block
     * @return mixed
     */
    public static function addToBlock($html, $parsed = [], $block = null)
    {
        $id = (int) ($block->context['commentId'] ?? 0);
        $end = is_string($html) ? strrpos($html, '</div>') : false;
        if (!$id || $end === false || self::$templateHasButton || $id === CommentLike::listedId()) {
            return $html;
        }
        return substr_replace($html, self::buttonFor(get_comment($id)), $end, 0);
    }

    private static function buttonFor(?\WP_Comment $comment): string
    {
        // Some themes fetch further comments through admin-ajax.php.
        $isInPage = (did_action('template_redirect') || wp_doing_ajax()) && !Page::isInHeadOrExcerpt();
        $isWritten = $comment && !in_array($comment->comment_type, ['pingback', 'trackback'], true);
        return $isInPage && $isWritten ? CommentLike::render(['id' => $comment->comment_ID]) : '';
    }
}
