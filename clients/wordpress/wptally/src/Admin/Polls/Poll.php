<?php

namespace WPTally\Admin\Polls;

use WPTally\Admin\{Failure, Html, Show};
use WPTally\Polls\BuiltInPoll;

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
     * A poll as visitors read it: the built-in one is translated until the owner rewords it.
     *
     * @param array<string, mixed> $poll
     * @return array<string, mixed>
     */
    public static function translated(array $poll): array
    {
        return self::reworded($poll, BuiltInPoll::wording($poll['poll']));
    }

    /**
     * Undoes translated(), so that saving a form does not fix the built-in poll in one language.
     *
     * @param array<string, mixed> $poll
     * @return array<string, mixed>
     */
    public static function untranslated(string $key, array $poll): array
    {
        return self::reworded($poll, array_flip(BuiltInPoll::wording($key)));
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

    /**
     * @param array<string, mixed> $poll
     * @param array<string, string> $words
     * @return array<string, mixed>
     */
    private static function reworded(array $poll, array $words): array
    {
        $poll['question'] = $words[$poll['question']] ?? $poll['question'];
        foreach ($poll['options'] as $i => ['label' => $label]) {
            $poll['options'][$i]['label'] = $words[$label] ?? $label;
        }
        return $poll;
    }
}
