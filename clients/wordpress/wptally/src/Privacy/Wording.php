<?php

namespace WPTally\Privacy;

use WPTally\Admin\Points\{Entry, Ledger};
use WPTally\Admin\PointTypes;
use WPTally\Admin\Show;
use WPTally\PointType;
use WPTally\Polls\BuiltInPoll;

/** Words a member's data as the screens do. What has no word here keeps the API's name. */
final class Wording
{
    /** @var array<string, callable(): array<string, mixed>> by table */
    private static array $added = [];

    /**
     * Gives words to one of a feature's tables of personal data.
     *
     * @param callable(): array{
     *     title: string,
     *     columns?: array<string, string>,
     *     values?: array<string, array<string, string>>,
     *     kept?: string,
     *     policy?: string
     * } $words called once translations are loaded. `values` words a column's keys, `kept` says what an erasure
     *     leaves, and `policy` is a sentence for the suggested privacy policy.
     */
    public static function addTable(string $table, callable $words): void
    {
        self::$added[$table] = $words;
    }

    /** @return array<string, string> the `kept` or the `policy` of each added table that has one */
    public static function sentences(string $name): array
    {
        return array_filter(array_map(static fn (callable $words): string => $words()[$name] ?? '', self::$added));
    }

    public static function table(string $table): string
    {
        return self::added($table)['title'] ?? [
            'ledger' => __('Points', 'wptally'),
            'check_ins' => __('Daily check-ins', 'wptally'),
            'counted_for_points' => __('Likes and votes that were counted for points', 'wptally'),
            'votes' => __('Poll votes', 'wptally'),
            'withdrawn_votes' => __('Poll votes taken back', 'wptally'),
            'reactions' => __('Likes and dislikes', 'wptally'),
            'cleared_reactions' => __('Likes and dislikes taken back', 'wptally'),
            'views' => __('Recent views', 'wptally'),
            'wechat' => __('WeChat login', 'wptally'),
            'preserved' => __('Values that could not be read', 'wptally'),
        ][$table] ?? $table;
    }

    public static function column(string $table, string $column): string
    {
        $date = _x('Date', 'personal data', 'wptally');
        return self::added($table)['columns'][$column] ?? [
            'id' => __('ID', 'wptally'),
            'user_id' => _x('User ID', 'personal data', 'wptally'),
            'name' => _x('Name', 'personal data', 'wptally'),
            'kind' => _x('Kind', 'personal data', 'wptally'),
            'type' => __('Point type', 'wptally'),
            'rule' => _x('Rule', 'personal data', 'wptally'),
            'other_user_id' => _x('Other member’s ID', 'personal data', 'wptally'),
            'day' => _x('Day', 'personal data', 'wptally'),
            'streak' => _x('Days in a row', 'personal data', 'wptally'),
            'delta' => _x('Change', 'personal data', 'wptally'),
            'balance' => _x('Balance', 'personal data', 'wptally'),
            'object' => __('For', 'wptally'),
            'object_id' => _x('Post or comment ID', 'personal data', 'wptally'),
            'reason' => _x('Reason', 'personal data', 'wptally'),
            'post_id' => _x('Post ID', 'personal data', 'wptally'),
            'title' => __('Post', 'wptally'),
            'poll' => _x('Poll key', 'personal data', 'wptally'),
            'question' => __('Question', 'wptally'),
            'option' => _x('Option key', 'personal data', 'wptally'),
            'label' => _x('Choice', 'personal data', 'wptally'),
            'reaction' => _x('Choice', 'personal data', 'wptally'),
            'issue_id' => __('Issue ID', 'wptally'),
            'counter_key' => _x('Counter ID', 'personal data', 'wptally'),
            'counter_name' => _x('Counter', 'personal data', 'wptally'),
            'mode' => __('Sequence', 'wptally'),
            'number' => _x('Place in the sequence', 'personal data', 'wptally'),
            'formatted' => _x('Number', 'personal data', 'wptally'),
            'at' => $date,
            'issued_at' => $date,
            'linked_at' => $date,
        ][$column] ?? $column;
    }

    /**
     * A cell as it is shown, followed by what is stored if that is a key or a time.
     *
     * @param array<string, int|string|null> $row
     */
    public static function value(string $table, string $column, array $row): string
    {
        $stored = (string) $row[$column];
        if ($column === 'question' || $column === 'label') {
            return BuiltInPoll::wording((string) $row['poll'])[$stored] ?? $stored;
        }
        $isTime = $column === 'at' || substr($column, -3) === '_at';
        $keys = self::added($table)['values'][$column] ?? self::keys($column);
        $shown = $isTime ? Show::timeText($stored) : $keys[$stored] ?? null;
        return $shown === null ? $stored : "$shown ($stored)";
    }

    /** @return array<string, mixed> */
    private static function added(string $table): array
    {
        return isset(self::$added[$table]) ? self::$added[$table]() : [];
    }

    /** @return array<string, string> */
    private static function keys(string $column): array
    {
        return [
            'kind' => Ledger::kinds() + [
                'like' => _x('Like', 'personal data', 'wptally'),
                'vote' => _x('Vote', 'personal data', 'wptally'),
            ],
            'rule' => Entry::rules(),
            'type' => array_map(static fn (PointType $type): string => $type->title(), PointTypes::remembered()),
            'object' => ['post' => __('Post', 'wptally'), 'comment' => _x('Comment', 'personal data', 'wptally')],
            'reaction' => [
                'like' => _x('Like', 'personal data', 'wptally'),
                'dislike' => _x('Dislike', 'personal data', 'wptally'),
            ],
            'mode' => ['live' => __('Live numbers', 'wptally'), 'test' => __('Test numbers', 'wptally')],
        ][$column] ?? [];
    }
}
