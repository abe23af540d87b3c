<?php

namespace WPTally\Parts;

use WPTally\PointType;

/** The members with the most points. */
final class Leaderboard extends Ranking
{
    public const NAME = 'leaderboard';
    protected const ATTRIBUTES = [
        'period' => 'all',
        'limit' => 10,
        'type' => PointType::BUILT_IN,
        'rank' => 'yes',
        'badges' => 'yes',
    ];
    protected const HELPERS = ['honours', 'rows', 'words'];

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
        $query = self::query($given) + ['type' => $given->pointType()];
        $settings = ['query' => $query, 'showsRank' => $given->flag('rank'), 'showsBadges' => $given->flag('badges')];
        return in_array(null, $query, true) ? null : $settings;
    }

    protected static function text(array $settings): array
    {
        return [
            /* translators: %s: the id of a user who has no public name */
            'unnamed' => __('Member %s', 'wptally'),
            'you' => _x('(you)', 'marks one’s own row on the leaderboard', 'wptally'),
            'empty' => $settings['query']['period'] === 'all'
                ? __('Nobody has earned points yet.', 'wptally')
                : __('Nobody has earned points in this period yet.', 'wptally'),
            'namedEmpty' => __('Nobody is on this leaderboard yet.', 'wptally'),
            'loadFailed' => __('The leaderboard could not be loaded.', 'wptally'),
        ] + PointType::partText();
    }

    protected static function body(array $settings): string
    {
        $row = '<li><span class="tally-position"></span><span class="tally-member"><span class="tally-who">'
            . '<bdi class="tally-name">···</bdi> <span class="tally-you" hidden>'
            . esc_html($settings['text']['you']) . '</span></span><span class="tally-leader-honours">'
            . Honours::markup($settings['showsRank'], $settings['showsBadges'])
            . '</span></span><span class="tally-score"></span></li>';
        return '<ol>' . str_repeat($row, $settings['query']['limit']) . '</ol>';
    }
}
