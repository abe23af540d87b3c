<?php

namespace WPTally\Parts;

use WPTally\PointType;

/** The visitor's own entries in words, newest first, and after them the log that an import brought. */
final class History extends Part
{
    public const NAME = 'history';
    protected const ATTRIBUTES = ['type' => PointType::BUILT_IN, 'limit' => 10];
    protected const HELPERS = ['rows', 'words', 'login-link'];

    private const MAX_ROWS = 100;
    /** How many rows keep the place until the entries arrive. */
    private const PLACEHOLDERS = 3;

    protected static function settings(Attributes $given): ?array
    {
        $type = $given->pointType();
        $limit = $given->number('limit', self::MAX_ROWS);
        $zone = (string) get_option('timezone_string');
        return $type === null ? null : [
            'type' => $type,
            'limit' => $limit,
            'homeUrl' => home_url('/'),
            'loginUrl' => wp_login_url(),
            // Many browsers take only a zone's name, so a site that has only an offset gets UTC, shifted.
            'timeZone' => $zone ?: 'UTC',
            'shiftHours' => $zone ? 0 : (float) get_option('gmt_offset'),
        ];
    }

    protected static function text(array $settings): array
    {
        return [
            /* translators: %s: an amount, such as "5 points" */
            'balance' => __('Your balance: %s', 'wptally'),
            'more' => __('Show older entries', 'wptally'),
            'moreFailed' => __('Older entries could not be loaded.', 'wptally'),
            'empty' => __('Nothing here yet. What you earn and spend will be listed here.', 'wptally'),
            'guest' => __('Members see their own history here.', 'wptally'),
            'login' => __('Log in to see yours', 'wptally'),
            'loadFailed' => __('Your history could not be loaded.', 'wptally'),
            'untitled' => __('(no title)', 'wptally'),
            /* translators: %s: the id of a user who has no public name */
            'unnamed' => __('Member %s', 'wptally'),
            'someone' => _x('another member', 'in place of a name', 'wptally'),
        ] + self::entryText() + PointType::partText();
    }

    protected static function body(array $settings): string
    {
        $row = '<li><div class="tally-history-words"><bdi class="tally-history-what">···</bdi> '
            . '<a class="tally-history-link" dir="auto" hidden></a> <bdi class="tally-history-reason" hidden></bdi> '
            . '<time class="tally-history-date"></time></div><div class="tally-history-change" dir="ltr"></div></li>';
        return '<div class="tally-history-balance"><bdi>···</bdi></div>'
            . '<ol>' . str_repeat($row, min($settings['limit'], self::PLACEHOLDERS)) . '</ol>';
    }

    protected static function actions(array $settings): string
    {
        return self::loginLink($settings) . self::hiddenButton('tally-history-more', $settings['text']['more'])
            . parent::actions($settings);
    }

    /**
     * Named by an entry's rule, or else its object or kind. "Gain" and "Loss" tell the two directions of a kind apart.
     *
     * @return array<string, string>
     */
    private static function entryText(): array
    {
        return [
            'post' => __('Post published', 'wptally'),
            'comment' => __('Comment written', 'wptally'),
            'comment_received' => __('Comment received', 'wptally'),
            'like_received' => __('Like received', 'wptally'),
            'vote' => __('Vote in a poll', 'wptally'),
            'registration' => __('Welcome gift for joining', 'wptally'),
            'check_in' => __('Daily check-in', 'wptally'),
            'correction' => __('Correction', 'wptally'),
            /* translators: %s: what had earned the points, such as "Like received" */
            'reversal' => __('Taken back: %s', 'wptally'),
            /* translators: %s: what had earned the points, such as "Like received" */
            'restoration' => __('Given back: %s', 'wptally'),
            'opening' => _x('Opening balance', 'ledger entry', 'wptally'),
            'import' => __('Carried over from the earlier points system', 'wptally'),
            'oldLog' => __('In the earlier points system', 'wptally'),
            'other' => __('Changed by the site', 'wptally'),
            'adjustmentGain' => __('Given to you', 'wptally'),
            'adjustmentLoss' => __('Spent or taken away', 'wptally'),
            'unlockLoss' => __('You unlocked a post', 'wptally'),
            'unlockGain' => __('Refund for a post that you unlocked', 'wptally'),
            /* translators: %s: a member's name */
            'saleGain' => __('Your post was unlocked by %s', 'wptally'),
            /* translators: %s: a member's name */
            'saleLoss' => __('Your share of a refund to %s', 'wptally'),
            /* translators: %s: a member's name */
            'transferGain' => __('Received from %s', 'wptally'),
            /* translators: %s: a member's name */
            'transferLoss' => __('Sent to %s', 'wptally'),
        ];
    }
}
