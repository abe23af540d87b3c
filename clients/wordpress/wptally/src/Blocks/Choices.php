<?php

namespace WPTally\Blocks;

use WPTally\Poll;
use WPTally\Sidecar;

/** Tells the editor which polls and counters exist. PHP asks the sidecar, and passes on only what a page would show. */
final class Choices
{
    /** Of 100 counters each. */
    private const MAX_PAGES = 10;

    public static function addRoutes(): void
    {
        foreach (['polls', 'counters'] as $list) {
            register_rest_route('wptally/v1', "/$list", [
                'methods' => 'GET',
                'callback' => static fn () => self::reply(self::$list()),
                'permission_callback' => static fn (): bool => current_user_can('edit_posts')
                    || current_user_can('edit_pages') || current_user_can('edit_theme_options'),
            ]);
        }
    }

    /**
     * The sidecar's own errors name its private address, and their status would be taken for WordPress's.
     *
     * @param mixed[]|null $choices
     * @return mixed[]|\WP_Error
     */
    private static function reply(?array $choices)
    {
        return $choices ?? new \WP_Error('unavailable', __('wptally is not answering', 'wptally'), ['status' => 503]);
    }

    /** @return array<array{value: string, label: string, options: string[]}>|null */
    private static function polls(): ?array
    {
        $reply = Sidecar::admin('GET', '/v1/admin/polls');
        return is_wp_error($reply) ? null : array_map(static function (array $poll): array {
            $wording = Poll::wording($poll['poll']);
            $translate = static fn (string $text): string => $wording[$text] ?? $text;
            return [
                'value' => $poll['poll'],
                'label' => $translate($poll['question']),
                'options' => array_map($translate, array_column($poll['options'], 'label')),
            ];
        }, $reply['polls']);
    }

    /** @return array<array<string, mixed>>|null */
    private static function counters(): ?array
    {
        $choices = [];
        $query = '';
        for ($page = 0; $page < self::MAX_PAGES; $page++) {
            $reply = Sidecar::admin('GET', "/v1/admin/counters$query");
            if (is_wp_error($reply)) {
                return null;
            }
            foreach ($reply['counters'] as $counter) {
                $choices[] = ['value' => $counter['counter_key'], 'label' => $counter['name']]
                    + wp_array_slice_assoc($counter, ['current', 'digits', 'prefix', 'mode']);
            }
            if (empty($reply['next'])) {
                break;
            }
            $query = '?cursor=' . rawurlencode($reply['next']);
        }
        return $choices;
    }
}
