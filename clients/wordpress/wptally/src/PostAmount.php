<?php

namespace WPTally;

use WPTally\Admin\Limits;
use WPTally\Network\Sites;

/**
 * Asks the filter `wptally_post_points` what a post earns, and writes that to the post's row in the transition log.
 *
 * The block editor saves terms and meta after the status. So the row begins with a first answer and a hold, during
 * which the sidecar decides nothing, and gets the final answer when the post is saved. If PHP dies, the hold runs out.
 */
final class PostAmount
{
    private const FILTER = 'wptally_post_points';
    private const HOLD = MINUTE_IN_SECONDS;
    /** The rules that the sidecar has until the owner saves some. */
    private const DEFAULT_RULES = ['posts' => ['post' => 10], 'post_statuses' => []];

    /** @var array<int, array<int, array<int, self>>> by site, post and row */
    private static array $held = [];

    private \WP_Post $post;
    private int $byRule;

    public static function register(): void
    {
        add_action('wp_after_insert_post', [self::class, 'onPostSaved'], PHP_INT_MAX, 4);
        // For code that changes a status without that hook. It comes before the webhook.
        add_action('shutdown', [self::class, 'settleAll'], PHP_INT_MAX - 1);
    }

    /** Null if the filter has no say about the post in this status. */
    public static function ask(\WP_Post $post, string $status): ?self
    {
        if (!has_filter(self::FILTER) || in_array($status, ['spam', 'trash'], true)) {
            return null;
        }
        $rules = self::rules();
        $amount = new self();
        $amount->post = $post;
        $amount->byRule = (int) ($rules['posts'][strtolower($post->post_type)] ?? 0);
        $isPublished = $status === 'publish' || in_array($status, $rules['post_statuses'], true);
        // Menu items and the like are published too, and a filter that forgets them must not pay for them.
        $mayEarn = $amount->byRule > 0 || is_post_type_viewable($post->post_type);
        return $isPublished && $mayEarn ? $amount : null;
    }

    /** @return array{points: int, held_until: string} */
    public function heldColumns(): array
    {
        return ['points' => $this->filtered(), 'held_until' => gmdate('Y-m-d H:i:s', time() + self::HOLD)];
    }

    public function settleWhenSaved(int $row): void
    {
        self::$held[get_current_blog_id()][$this->post->ID][$row] = $this;
    }

    /**
     * @param int $id
     * @param \WP_Post|null $post
     * @param bool $isUpdate
     * @param \WP_Post|null $before
     */
    public static function onPostSaved($id, $post = null, $isUpdate = false, $before = null): void
    {
        // Another plugin may save the post again in the middle of the save that publishes it, and that one ends first.
        $isInnerSave = $before && $post && $before->post_status === $post->post_status;
        if (!$isInnerSave) {
            self::settle((int) $id);
        }
    }

    public static function settleAll(): void
    {
        foreach (self::$held as $siteId => $posts) {
            if ($posts && Sites::exists($siteId)) {
                Sites::on($siteId, static fn () => array_map([self::class, 'settle'], array_keys($posts)));
            }
        }
    }

    private static function settle(int $postId): void
    {
        $rows = self::$held[get_current_blog_id()][$postId] ?? [];
        unset(self::$held[get_current_blog_id()][$postId]);
        foreach ($rows as $row => $amount) {
            $amount->post = get_post($postId) ?? $amount->post;
            $update = 'UPDATE ' . Database::prefix() . "tally_transitions
                SET points = {$amount->filtered()}, held_until = NULL WHERE id = $row";
            Database::ignoringErrors(static fn (\wpdb $wpdb) => $wpdb->query($update));
        }
    }

    /** A filter that fails, or gives no usable number, leaves the rule's amount. */
    private function filtered(): int
    {
        try {
            /**
             * The points of the built-in type that a post earns at its first publish. It runs more than once for a
             * post, so it should change nothing.
             *
             * @param int $points what the rules give for the post's type
             * @param \WP_Post $post
             */
            $points = apply_filters(self::FILTER, $this->byRule, $this->post);
        } catch (\Throwable $error) {
            error_log("Tally: the filter wptally_post_points failed for post {$this->post->ID}: $error");
            return $this->byRule;
        }
        $number = is_string($points) ? trim($points) : $points;
        return is_numeric($number) && $number <= Limits::RULE_POINTS ? (int) max(0, $number) : $this->byRule;
    }

    /** @return array{posts: array<string, int>, post_statuses: string[]} the built-in type's, without the sidecar */
    private static function rules(): array
    {
        $select = 'SELECT value FROM ' . Database::prefix() . "tally_settings WHERE name = 'points.rules'";
        $stored = Database::ignoringErrors(static fn (\wpdb $wpdb) => $wpdb->get_var($select));
        return array_filter((array) json_decode((string) $stored, true), 'is_array') + self::DEFAULT_RULES;
    }
}
