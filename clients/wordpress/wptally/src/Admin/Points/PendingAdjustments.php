<?php

namespace WPTally\Admin\Points;

use WPTally\Admin\{Api, Connection, Failure, Html, Members, PointTypes, Show};
use WPTally\Network\Sites;

/**
 * The current admin's adjustments whose result is not known. Each is noted before it is sent, so that a later page
 * can find out even if PHP was ended while it waited.
 */
final class PendingAdjustments
{
    private const MAX = 10;

    /** A request's token has expired by then, so it can no longer arrive. */
    private const MAX_DELAY = 10 * MINUTE_IN_SECONDS;

    /** @param array<string, int|string> $adjustment */
    public static function add(string $key, array $adjustment): void
    {
        self::remove($key, $adjustment);
        foreach (array_slice(self::all(), 0, 1 - self::MAX) as $oldest) {
            self::remove($oldest['key'], $oldest['adjustment']);
        }
        $pending = compact('key', 'adjustment') + ['at' => time()];
        add_user_meta(get_current_user_id(), self::metaKey(), wp_slash($pending));
    }

    /** @param array<string, int|string> $adjustment */
    public static function remove(string $key, array $adjustment): void
    {
        foreach (self::all() as $pending) {
            if ($pending['key'] === $key && $pending['adjustment'] === $adjustment) {
                delete_user_meta(get_current_user_id(), self::metaKey(), wp_slash($pending));
            }
        }
    }

    /**
     * The key under which the same adjustment is pending, if it is.
     *
     * @param array<string, int|string> $adjustment
     */
    public static function keyOf(array $adjustment): ?string
    {
        foreach (self::all() as $pending) {
            if ($pending['adjustment'] === $adjustment) {
                return $pending['key'];
            }
        }
        return null;
    }

    /**
     * @param array<string, int|string> $adjustment the key may have been used for another
     * @throws Failure if the sidecar cannot say
     */
    public static function isSaved(string $key, array $adjustment): bool
    {
        try {
            return !array_diff_assoc($adjustment, Api::get("/v1/admin/adjustments/$key"));
        } catch (Failure $failure) {
            if ($failure->cause !== 'adjustment_not_found') {
                throw $failure;
            }
            return false;
        }
    }

    /** Finds out what became of each, says so, and forgets those that are settled. */
    public static function report(): Html
    {
        return Html::join(array_map(static function (array $pending): Html {
            [$tone, $headline] = self::settle($pending['key'], $pending['adjustment'], $pending['at']);
            $what = self::describe($pending['adjustment']);
            return Show::notice($tone, Html::tag('strong', $headline), $what);
        }, self::all()));
    }

    /** @param array<string, int|string> $adjustment */
    private static function describe(array $adjustment): Html
    {
        $type = PointTypes::named($adjustment['type']);
        return Html::join(
            Members::link($adjustment['user_id'], $type),
            [' · ', Show::change($adjustment['delta']), $type->name === '' ? null : " $type->plural"],
            $adjustment['rule'] === '' ? null : [' · ', Entry::rules()[$adjustment['rule']]],
            [' · ', Html::tag('bdi', $adjustment['reason'])]
        );
    }

    /**
     * @param array<string, int|string> $adjustment
     * @return array{string, string} a notice's type and headline
     */
    private static function settle(string $key, array $adjustment, int $sentAt): array
    {
        try {
            Connection::status(); // so that a sidecar which hangs is waited for once
            $isSaved = self::isSaved($key, $adjustment);
        } catch (Failure $failure) {
            return ['warning', __('It is not yet known whether this adjustment was saved.', 'wptally')];
        }
        if (!$isSaved && time() - $sentAt < self::MAX_DELAY) {
            return ['warning', __('This adjustment has not been saved so far. Entering it again is safe.', 'wptally')];
        }
        self::remove($key, $adjustment);
        return $isSaved
            ? ['success', __('This adjustment was saved.', 'wptally')]
            : ['warning', __('This adjustment was not saved.', 'wptally')];
    }

    /** @return array<array{key: string, adjustment: array<string, int|string>, at: int}> oldest first */
    private static function all(): array
    {
        return array_filter(get_user_meta(get_current_user_id(), self::metaKey()), 'is_array');
    }

    private static function metaKey(): string
    {
        return Sites::userMetaKey('_wptally_pending_adjustment');
    }
}
