<?php

namespace WPTally\Privacy;

use WPTally\Sidecar;

/** Has the sidecar make a member's data anonymous. */
final class Eraser
{
    /**
     * @param array<string, mixed> $erasers
     * @return array<string, mixed>
     */
    public static function add($erasers): array
    {
        $erasers['wptally'] = ['eraser_friendly_name' => __('Tally', 'wptally'), 'callback' => [self::class, 'erase']];
        return $erasers;
    }

    /** @return array<string, mixed>|\WP_Error an error keeps the request open */
    public static function erase(string $email)
    {
        $paths = Subject::paths($email);
        if (is_wp_error($paths)) {
            return $paths;
        }
        $tables = [];
        $mayHaveOpenId = false;
        foreach ($paths as $path) {
            $held = Sidecar::aboutAnyUser('GET', $path);
            $erased = is_wp_error($held) ? $held : Sidecar::aboutAnyUser('DELETE', $path);
            if (is_wp_error($erased)) {
                return $erased;
            }
            $tables = [...$tables, ...array_column($held['tables'], 'name')];
            // Only the first page was read, so a later one may have held a WeChat link.
            $mayHaveOpenId = $mayHaveOpenId || in_array('wechat', $tables, true) || !$held['done'];
        }
        DeletedUsers::forget($email);
        $retained = array_filter([
            in_array('ledger', $tables, true)
                ? __('Tally kept the amounts in the points ledger, and blanked their reasons.', 'wptally')
                : null,
            in_array('check_ins', $tables, true)
                ? __('Check-ins of the last two days stay, so that no day is paid twice.', 'wptally')
                : null,
            ...array_values(array_intersect_key(Wording::sentences('kept'), array_flip($tables))),
            $mayHaveOpenId
                ? __('A username that is a WeChat openid stays until the user is deleted.', 'wptally')
                : null,
        ]);
        return [
            'items_removed' => (bool) $tables,
            'items_retained' => (bool) $retained,
            'messages' => array_values($retained),
            'done' => true,
        ];
    }
}
