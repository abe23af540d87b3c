<?php

namespace WPTally\Polls;

/** The poll that every site starts with. */
final class BuiltInPoll
{
    public const KEY = 'difficulty';

    /**
     * Translations of the English that the built-in poll starts with. What the owner has reworded matches none.
     *
     * @return array<string, string>
     */
    public static function wording(string $key): array
    {
        return $key !== self::KEY ? [] : [
            'How hard is this one?' => __('How hard is this one?', 'wptally'),
            'Easy' => _x('Easy', 'difficulty', 'wptally'),
            'Medium' => _x('Medium', 'difficulty', 'wptally'),
            'Hard' => _x('Hard', 'difficulty', 'wptally'),
        ];
    }
}
