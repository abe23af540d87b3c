<?php

// Points: [tally_leaderboard], [tally_my_points], and functions for trusted server code.

use WPTally\Adjustment;
use WPTally\Mirrors;
use WPTally\Parts;
use WPTally\QueuedAward;

defined('ABSPATH') || exit;

Parts\Registry::add(Parts\Leaderboard::class);
Parts\Registry::add(Parts\MyPoints::class);

/**
 * A member's balance, which is 0 for a guest or an unknown id. It needs no sidecar, so it cannot fail.
 *
 * @param int|null $userId by default the current user
 * @param string $type the key of a point type. One that does not exist gives 0.
 */
function wptally_get_points(?int $userId = null, string $type = 'points'): int
{
    return (int) get_user_meta($userId ?? get_current_user_id(), Mirrors::balanceKey($type), true);
}

/**
 * Gives a member points, once for each key.
 *
 * @param int|string $points a whole number above 0
 * @param string $reason the member can read it
 * @param string $key names this one adjustment on the whole site, such as "signup-7". After any error,
 *     calling again with the same arguments is safe.
 * @param string $type the key of a point type
 * @return array<string, mixed>|WP_Error the ledger entry, with the `balance` that it left
 */
function wptally_award_points(int $userId, $points, string $reason, string $key, string $type = 'points')
{
    $award = Adjustment::create($userId, Adjustment::AWARD, $points, $reason, $key, $type);
    return is_wp_error($award) ? $award : $award->send();
}

/**
 * Takes points from a member, once for each key, and never more than the balance.
 *
 * @param int|string $points a whole number above 0
 * @return array<string, mixed>|WP_Error as wptally_award_points(); `insufficient_points` if there are too few
 */
function wptally_spend_points(int $userId, $points, string $reason, string $key, string $type = 'points')
{
    $spending = Adjustment::create($userId, Adjustment::SPEND, $points, $reason, $key, $type);
    return is_wp_error($spending) ? $spending : $spending->send();
}

/**
 * Like wptally_award_points(), but it does not wait. The sidecar makes the award within a minute, or when it is back.
 * The two functions share their keys.
 *
 * @param int|string $points a whole number above 0
 * @return true|WP_Error true if the award is queued, or has been made before
 */
function wptally_queue_points(int $userId, $points, string $reason, string $key, string $type = 'points')
{
    $award = Adjustment::create($userId, Adjustment::AWARD, $points, $reason, $key, $type);
    return is_wp_error($award) ? $award : QueuedAward::add($award);
}
