<?php

namespace WPTally;

use WPTally\Parts\{Page, Tip};

/** The owner's settings for the tip button, and its place under a post on the post's own page. */
final class TipButton
{
    public const MAX_AMOUNTS = 6;

    private const OPTION = 'wptally_tip_button';
    private const DEFAULTS = ['type' => PointType::BUILT_IN, 'post_types' => ['post'], 'amounts' => [1, 5, 10]];

    /** After the bar of views and likes. */
    private const PRIORITY = 21;

    public static function register(): void
    {
        add_filter('the_content', [self::class, 'addToText'], self::PRIORITY);
        // bbPress shows a topic without that filter.
        add_action('bbp_template_after_single_topic', static function (): void {
            echo bbp_is_topic(Page::ownPostId()) ? self::render() : '';
        });
    }

    /** @return array{type: string, post_types: string[], amounts: int[]} */
    public static function settings(): array
    {
        return (array) Database::autoloadedOption(self::OPTION) + self::DEFAULTS;
    }

    /** @param array{type: string, post_types: string[], amounts: int[]} $settings */
    public static function save(array $settings): void
    {
        update_option(self::OPTION, $settings, true);
    }

    /** Whether the rules let members send the button's type of points. */
    public static function isAllowed(): bool
    {
        return SidecarSettings::pointRules(self::settings()['type'])['transfers'] ?? false;
    }

    /**
     * Reads a list such as "1, 5, 10". It refuses "1,000", which could be one amount or two.
     *
     * @return int[]|null lowest first, or null if it is not a list of up to MAX_AMOUNTS amounts
     */
    public static function parseAmounts(string $typed): ?array
    {
        $text = (new Admin\Input(['list' => $typed]))->ascii('list');
        $items = preg_split('/[\s,;、]+/u', $text, -1, PREG_SPLIT_NO_EMPTY);
        if (!$items || count($items) > self::MAX_AMOUNTS || preg_grep('/^[1-9]\d{0,8}$/', $items, PREG_GREP_INVERT)) {
            return null;
        }
        $amounts = array_unique(array_map('intval', $items));
        sort($amounts);
        return $amounts;
    }

    /** What to tell someone whose list parseAmounts() refused. */
    public static function amountsMistake(string $label): string
    {
        /* translators: 1: the name of a field, 2: a number */
        $format = __('“%1$s” must list up to %2$d whole numbers, such as 5, 10, 1000.', 'wptally');
        return sprintf($format, $label, self::MAX_AMOUNTS);
    }

    /**
     * @param mixed $content a string, unless another filter has gone wrong
     * @return mixed
     */
    public static function addToText($content)
    {
        $isPlace = is_string($content) && self::isOwnText() && !Tip::isIn($content, Page::ownPostId());
        return $isPlace ? $content . self::render() : $content;
    }

    /** The filter also runs for descriptions, excerpts and other posts. */
    private static function isOwnText(): bool
    {
        return get_the_ID() === Page::ownPostId() && PostText::isBeingFiltered()
            && (in_the_loop() || wp_is_block_theme()) && !Page::isInHeadOrExcerpt();
    }

    /** Nothing here costs a query that a counted post's page would not make anyway. */
    private static function render(): string
    {
        ['type' => $type, 'post_types' => $postTypes] = self::settings();
        $post = Page::ownPost();
        $isWanted = CountedPosts::has($post) && in_array($post->post_type, $postTypes, true) && self::isAllowed();
        return $isWanted ? Tip::render(['type' => $type], $post->ID) : '';
    }
}
