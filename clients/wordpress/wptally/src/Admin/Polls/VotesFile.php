<?php

namespace WPTally\Admin\Polls;

use WPTally\Polls\BuiltInPoll;

/** Words the built-in poll in an export of votes as the screens do. The sidecar has only its English. */
final class VotesFile
{
    /**
     * @param resource $csv
     * @return resource|\WP_Error ready to be read
     */
    public static function translated($csv)
    {
        $copy = tmpfile();
        $columns = self::readRow($csv);
        $isWhole = $copy && $columns && self::writeRow($copy, $columns);
        while ($isWhole && ($cells = self::readRow($csv))) {
            $vote = array_combine($columns, $cells);
            $words = BuiltInPoll::wording($vote['poll']);
            foreach (['question', 'label'] as $column) {
                $vote[$column] = $words[$vote[$column]] ?? $vote[$column];
            }
            $isWhole = self::writeRow($copy, $vote);
        }
        return $isWhole && rewind($copy)
            ? $copy
            : new \WP_Error('cannot_download', __('PHP’s temporary folder has no room for the file.', 'wptally'));
    }

    /**
     * @param resource $file
     * @return string[]|false
     */
    private static function readRow($file)
    {
        return fgetcsv($file, 0, ',', '"', '');
    }

    /**
     * Not fputcsv(), which quotes more cells than the sidecar does.
     *
     * @param resource $file
     * @param string[] $cells
     */
    private static function writeRow($file, array $cells): bool
    {
        $quote = static fn (string $cell): string
            => preg_match('/[",\r\n]|^\s/', $cell) ? '"' . str_replace('"', '""', $cell) . '"' : $cell;
        $line = implode(',', array_map($quote, $cells)) . "\n";
        return fwrite($file, $line) === strlen($line);
    }
}
