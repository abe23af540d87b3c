<?php

namespace WPTally\Privacy;

use WPTally\Admin\PointTypes;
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
        $paths = Subject::paths($email);
        if (is_wp_error($paths)) {
            return Outage::stopExport($paths);
        }
        $export = ['data' => [], 'done' => true];
        foreach ($paths as $account => $path) {
            $reply = Sidecar::aboutAnyUser('GET', "$path?page=$page");
            if (is_wp_error($reply)) {
                return Outage::stopExport($reply);
            }
            if ($page === 1) {
                PointTypes::refresh();
            }
            $export['data'] = [...$export['data'], ...self::items($reply['tables'], "$account-$page")];
            $export['done'] = $export['done'] && $reply['done'];
        }
        return $export;
    }

    /**
     * @param array<array{name: string, columns: string[], rows: mixed[][]}> $tables
     * @param string $part keeps item ids apart, since WordPress merges items that share one
     * @return array<array<string, mixed>>
     */
    private static function items(array $tables, string $part): array
    {
        $items = [];
        foreach ($tables as ['name' => $table, 'columns' => $columns, 'rows' => $rows]) {
            foreach ($rows as $index => $row) {
                $items[] = [
                    'group_id' => "wptally-$table",
                    'group_label' => Wording::table($table),
                    'item_id' => "wptally-$table-$part-$index",
                    'data' => self::fields($table, array_combine($columns, $row)),
                ];
            }
        }
        return $items;
    }

    /**
     * @param array<string, int|string|null> $row
     * @return array<array{name: string, value: string}>
     */
    private static function fields(string $table, array $row): array
    {
        $fields = [];
        foreach ($row as $column => $value) {
            if ($value !== null && $value !== '') {
                // WordPress takes a value for HTML, and would drop what looks like a tag.
                $text = htmlspecialchars(Wording::value($table, $column, $row), ENT_NOQUOTES);
                $fields[] = ['name' => Wording::column($table, $column), 'value' => $text];
            }
        }
        return $fields;
    }
}
