<?php

namespace WPTally\Unlocks;

use WPTally\Config;

/**
 * The only two ways out for a paid part. Apps use the REST API. A cached page has no nonce for that, so its script
 * sends a POST to the home page, as it does to renew a session.
 */
final class Routes
{
    private const PARAMETER = 'wptally-unlocked';
    private const NO_STORE = 'no-store, private';

    public static function register(): void
    {
        add_action('rest_api_init', static function (): void {
            register_rest_route('wptally/v1', '/unlocked/(?P<id>\d+)', [
                'methods' => 'GET',
                'callback' => [self::class, 'answerApp'],
                'permission_callback' => '__return_true', // A refusal needs the headers too.
            ]);
        });
        // A page of another site cannot send this header.
        if (isset($_GET[self::PARAMETER], $_SERVER['HTTP_TALLY_UNLOCKED']) && $_SERVER['REQUEST_METHOD'] === 'POST') {
            add_action('wp_loaded', [self::class, 'answerPage'], PHP_INT_MAX);
        }
    }

    public static function pageUrl(int $postId): string
    {
        return add_query_arg(self::PARAMETER, $postId, Config::homePath());
    }

    public static function answerApp(\WP_REST_Request $request): \WP_REST_Response
    {
        $postId = (int) $request->get_url_params()['id'];
        $access = Access::check($postId);
        $response = is_wp_error($access)
            ? rest_convert_error_to_response($access)
            : new \WP_REST_Response(['html' => Rendering::html($postId, PaidPart::html($postId))]);
        $response->header('Cache-Control', self::NO_STORE);
        // WordPress would send its own header after this one, and before 6.3 that lacks no-store.
        add_filter('nocache_headers', static fn ($headers) => ['Cache-Control' => self::NO_STORE] + $headers);
        defined('DONOTCACHEPAGE') || define('DONOTCACHEPAGE', true);
        return $response;
    }

    public static function answerPage(): void
    {
        header('Cache-Control: ' . self::NO_STORE);
        // Some servers allow every origin to send any header.
        if (($_SERVER['HTTP_SEC_FETCH_SITE'] ?? 'same-origin') !== 'same-origin') {
            wp_send_json(['code' => 'cross_origin'], 403);
        }
        $postId = (int) $_GET[self::PARAMETER];
        $access = Access::check($postId);
        if (is_wp_error($access)) {
            wp_send_json(['code' => $access->get_error_code()], $access->get_error_data()['status']);
        }
        $source = isset($_GET['preview']) ? self::newestVersion($postId) : $postId;
        wp_send_json(['html' => Rendering::withAssets($postId, PaidPart::html($source))], 200);
    }

    /** The id of the user's own autosave, if that is newer than the post. */
    private static function newestVersion(int $postId): int
    {
        $autosave = wp_get_post_autosave($postId, get_current_user_id());
        $isNewer = $autosave && $autosave->post_modified_gmt >= get_post($postId)->post_modified_gmt;
        return $isNewer && current_user_can('edit_post', $postId) ? $autosave->ID : $postId;
    }
}
