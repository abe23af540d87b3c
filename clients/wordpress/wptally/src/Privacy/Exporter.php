<?php

namespace WPTally\Privacy;

use WPTally\Sidecar;

/** Lists what the sidecar holds about a member, a page at a time. */
final class Exporter
{
    /**
     * @param array<string, mixed> $exporters
     * @return array<string, mixed>
     */
    public static function add($exporters): array
    {
        $exporters['wptally'] = [
            'exporter_friendly_name' => __('Tally', 'wptally'),
            'callback' => [self::class, 'export'],
        ];
        return $exporters;
    }

    /** @return array{data: mixed[], done: bool}|\WP_Error an error stops the export, so none is silently partial */
    public static function export(string $email, int $page = 1)
    {
        $path = Subject::path($email);
        $reply = $path ? Sidecar::admin('GET', "$path?page=$page") : ['tables' => [], 'done' => true];
        if (is_wp_error($reply)) {
            return $reply;
        }
        $items = [];
        foreach ($reply['tables'] as ['name' => $table, 'columns' => $columns, 'rows' => $rows]) {
            foreach ($rows as $index => $row) {
                $items[] = [
                    'group_id' => "wptally-$table",
                    'group_label' => self::groupLabel($table),
                    'item_id' => "wptally-$table-$page-$index",
                    'data' => self::fields(array_combine($columns, $row)),
                ];
            }
        }
        return ['data' => $items, 'done' => $reply['done']];
    }

    /**
     * @param array<string, int|string|null> $row
     * @return array<array{name: string, value: string}>
     */
    private static function fields(array $row): array
    {
        $fields = [];
        foreach ($row as $column => $value) {
            if ($value !== null && $value !== '') {
                // WordPress takes a value for HTML, and would drop what looks like a tag.
                $text = htmlspecialchars((string) $value, ENT_NOQUOTES);
                $fields[] = ['name' => self::fieldLabel($column), 'value' => $text];
            }
        }
        return $fields;
    }

    /** Ids and keys keep the API's names. */
    private static function fieldLabel(string $column): string
    {
        $date = _x('Date', 'personal data', 'wptally');
        return [
            'name' => _x('Name', 'personal data', 'wptally'),
            'kind' => _x('Kind', 'personal data', 'wptally'),
            'delta' => _x('Change', 'personal data', 'wptally'),
            'balance' => _x('Balance', 'personal data', 'wptally'),
            'reason' => _x('Reason', 'personal data', 'wptally'),
            'option' => _x('Choice', 'personal data', 'wptally'),
            'reaction' => _x('Choice', 'personal data', 'wptally'),
            'formatted' => _x('Number', 'personal data', 'wptally'),
            'at' => $date,
            'issued_at' => $date,
            'linked_at' => $date,
        ][$column] ?? $column;
    }

    private static function groupLabel(string $table): string
    {
        return [
            'ledger' => __('Points', 'wptally'),
            'votes' => __('Poll votes', 'wptally'),
            'reactions' => __('Likes and dislikes', 'wptally'),
            'cleared_reactions' => __('Likes and dislikes taken back', 'wptally'),
            'views' => __('Recent views', 'wptally'),
            'issues' => __('Serial numbers', 'wptally'),
            'wechat' => __('WeChat login', 'wptally'),
        ][$table] ?? $table;
    }
}
