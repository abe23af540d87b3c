<?php

namespace WPTally;

use WPTally\Admin\Limits;

/** Writes an award to the sidecar's queue in the database. It refuses now what the sidecar would refuse later. */
final class QueuedAward
{
    private const MAX_WAITING = 100000;
    private const WRITES_BETWEEN_COUNTS = 1000;

    /** @var array<int, int> by site */
    private static array $writes = [];

    /** @return true|\WP_Error */
    public static function add(Adjustment $award)
    {
        // Through JSON, as an award that is sent, so that both give the same text for bytes that are not UTF-8.
        $reason = trim(json_decode(wp_json_encode($award->reason)));
        return self::refusal($award, $reason) ?? Database::ignoringErrors(
            // The second look finds this row, or that of a request which was first with the key.
            static fn () => self::find($award) ?? self::insert($award, $reason) ?? self::find($award) ?? true
        );
    }

    private static function refusal(Adjustment $award, string $reason): ?\WP_Error
    {
        if ($award->delta > Limits::ADJUSTMENT) {
            /* translators: %d: a number */
            $message = sprintf(__('One award can be at most %d points.', 'wptally'), Limits::ADJUSTMENT);
            return self::error('invalid_value', 422, $message);
        }
        if (mb_strlen($reason, 'UTF-8') > Limits::REASON_LENGTH) {
            /* translators: %d: a number */
            $message = sprintf(__('The reason can have at most %d characters.', 'wptally'), Limits::REASON_LENGTH);
            return self::error('invalid_value', 422, $message);
        }
        if (!preg_match(PointType::KEY_PATTERN, $award->type)) {
            $message = __('A point type is named by its key, such as "points".', 'wptally');
            return self::error('point_type_not_found', 404, $message);
        }
        return $award->userId > 0 && get_userdata($award->userId)
            ? null
            : self::error('user_not_found', 404, __('There is no user with this id.', 'wptally'));
    }

    /** @return true|\WP_Error|null true if this award is queued or made, and null if its key is free */
    private static function find(Adjustment $award)
    {
        global $wpdb;
        $prefix = Database::prefix();
        // One statement, because the sidecar moves an award from the one table to the other.
        $earlier = $wpdb->get_row($wpdb->prepare(
            "SELECT user_id, type, delta FROM {$prefix}tally_ledger WHERE once_key = %s
             UNION ALL SELECT user_id, type, points FROM {$prefix}tally_queued_awards WHERE once_key = %s",
            $award->key,
            $award->key
        ), ARRAY_N);
        if (!$earlier) {
            return $wpdb->last_error ? self::unavailable() : null;
        }
        $message = __('This key was first used with another user, point type or amount.', 'wptally');
        return implode(' ', $earlier) === "$award->userId $award->type $award->delta"
            ?: self::error('idempotency_key_reused', 422, $message);
    }

    private static function insert(Adjustment $award, string $reason): ?\WP_Error
    {
        global $wpdb;
        $writes = self::$writes[get_current_blog_id()] ?? 0;
        $isCountDue = $writes % self::WRITES_BETWEEN_COUNTS === 0;
        if ($isCountDue && Database::isFull('tally_queued_awards', self::MAX_WAITING)) {
            /* translators: %d: a number */
            $message = __('%d awards are already waiting. Check that wptally is running.', 'wptally');
            return self::error('queue_full', 503, sprintf($message, self::MAX_WAITING));
        }
        self::$writes[get_current_blog_id()] = $writes + 1;
        $result = $wpdb->query($wpdb->prepare(
            'INSERT INTO ' . Database::prefix() . 'tally_queued_awards
             SET once_key = %s, user_id = %d, type = %s, points = %d, reason = UNHEX(%s), at = %s
             ON DUPLICATE KEY UPDATE id = id',
            $award->key,
            $award->userId,
            $award->type,
            $award->delta,
            bin2hex($reason),
            gmdate('Y-m-d H:i:s')
        ));
        return $result === false ? self::unavailable() : null;
    }

    private static function unavailable(): \WP_Error
    {
        global $wpdb;
        /* translators: %s: the database's error message */
        $message = __('The award was not queued. Has this version of wptally been started once? %s', 'wptally');
        return self::error('queue_unavailable', 503, sprintf($message, $wpdb->last_error));
    }

    private static function error(string $code, int $status, string $message): \WP_Error
    {
        return new \WP_Error($code, $message, ['status' => $status]);
    }
}
