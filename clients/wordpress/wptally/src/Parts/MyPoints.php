<?php

namespace WPTally\Parts;

use WPTally\{Plural, PointType};

/** The visitor's own balance, rank and badges. It can stand in a sentence. */
final class MyPoints extends Part
{
    public const NAME = 'my-points';
    protected const ATTRIBUTES = [
        'position' => 'yes',
        'type' => PointType::BUILT_IN,
        'rank' => 'yes',
        'badges' => 'yes',
    ];
    protected const HELPERS = ['honours', 'login-link', 'rows', 'words'];
    protected const TAG = 'span';

    public static function styles(): array
    {
        return ['base', 'honours', self::NAME];
    }

    public static function editorText(): array
    {
        return Honours::editorText();
    }

    protected static function settings(Attributes $given): ?array
    {
        $settings = [
            'type' => $given->pointType(),
            'showsPosition' => $given->flag('position'),
            'showsRank' => $given->flag('rank'),
            'showsBadges' => $given->flag('badges'),
            'loginUrl' => wp_login_url(),
        ];
        return $settings['type'] === null ? null : $settings;
    }

    protected static function text(array $settings): array
    {
        return [
            /* translators: %s: a number of points */
            'balance' => Plural::forScript(_n_noop('You have %s point.', 'You have %s points.', 'wptally')),
            /* translators: %s: an amount in the site's own name for its points, such as "5 Gems" */
            'namedBalance' => __('You have %s.', 'wptally'),
            /* translators: %s: a position, such as 3 */
            'position' => __('You are No. %s on the leaderboard.', 'wptally'),
            'login' => __('Log in to see your points', 'wptally'),
            'loadFailed' => __('Your points could not be loaded.', 'wptally'),
        ] + PointType::partText();
    }

    protected static function body(array $settings): string
    {
        return '<bdi><span class="tally-balance">···</span> <span class="tally-rank" hidden></span>'
            . Honours::markup($settings['showsRank'], $settings['showsBadges'])
            . self::loginLink($settings) . '</bdi>';
    }
}
