<?php

namespace WPTally\Blocks;

use WPTally\Parts\Page;
use WPTally\PointType;
use WPTally\Sidecar;

/** Tells the editor what there is to choose from. PHP asks the sidecar, and passes on only what a page would show. */
final class Choices
{
    /** A page has 100 counters. */
    private const MAX_PAGES = 10;

    public static function addRoutes(): void
    {
        foreach (['counters' => 'counters', 'point-types' => 'pointTypes'] as $route => $method) {
            register_rest_route('wptally/v1', "/$route", [
                'methods' => 'GET',
                'callback' => [self::class, $method],
                'permission_callback' => [Page::class, 'userCanEdit'],
            ]);
        }
    }

    /** The sidecar's own errors name its private address, and their status would be taken for WordPress's. */
    public static function unavailable(): \WP_Error
    {
        return new \WP_Error('unavailable', __('wptally is not answering', 'wptally'), ['status' => 503]);
    }

    /** @return array<array{value: string, label: string}>|\WP_Error */
    public static function pointTypes()
    {
        $reply = Sidecar::admin('GET', '/v1/admin/point-types');
        return is_wp_error($reply) ? self::unavailable() : array_map(
            static fn (array $type): array => ['value' => $type['key'], 'label' => (new PointType($type))->title()],
            $reply['types']
        );
    }

    /** @return array<array<string, mixed>>|\WP_Error */
    public static function counters()
    {
        $choices = [];
        $query = '';
        for ($page = 0; $page < self::MAX_PAGES; $page++) {
            $reply = Sidecar::admin('GET', "/v1/admin/counters$query");
            if (is_wp_error($reply)) {
                return self::unavailable();
            }
            foreach ($reply['counters'] as $counter) {
                $choices[] = ['value' => $counter['counter_key'], 'label' => $counter['name']]
                    + wp_array_slice_assoc($counter, ['digits']);
            }
            if (empty($reply['next'])) {
                break;
            }
            $query = '?cursor=' . rawurlencode($reply['next']);
        }
        return $choices;
    }
}
