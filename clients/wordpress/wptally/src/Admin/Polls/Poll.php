<?php

namespace WPTally\Admin\Polls;

use WPTally\Admin\{Failure, Html, Show};

/** What the poll screens share. */
final class Poll
{
    public static function path(string $key): string
    {
        if (!preg_match('/^[a-z0-9_-]{1,32}$/D', $key)) {
            throw Failure::inField('key', __('A poll’s key is up to 32 of a–z, 0–9, - and _.', 'wptally'));
        }
        return "/v1/admin/polls/$key";
    }

    /**
     * @param array<array{key: string, label: string}> $options
     * @param array<string, mixed> $result with `stats` and `percent`
     */
    public static function bars(array $options, array $result): Html
    {
        return Html::tag('ul.wptally-ranking.wptally-shares', array_map(static function (array $option) use ($result) {
            $percent = $result['percent'][$option['key']] ?? 0;
            return Html::tag(
                'li',
                ['style' => "--share: $percent%"],
                Html::tag('span', $option['label']),
                Html::tag('small', Show::number($result['stats'][$option['key']] ?? 0)),
                /* translators: %d: a percentage */
                Html::tag('strong', sprintf(__('%d%%', 'wptally'), $percent))
            );
        }, $options));
    }
}
