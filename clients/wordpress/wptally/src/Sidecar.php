<?php

namespace WPTally;

/**
 * Calls the sidecar. Every failure is a WP_Error whose message says why and whose data is
 * `['status' => int]`, the HTTP status, or 0 when there was no reply. Its code is the sidecar's own
 * (`wrong_site`, `insufficient_points`, ...) or one of `no_secret`, `bad_secret`, `unreachable`, `bad_reply`.
 */
final class Sidecar
{
    private const ADMIN_TIMEOUT = 10;

    /**
     * Calls a route with an admin token. The caller checks the user's capability first.
     *
     * @param string $path with its query, if any, already encoded
     * @param array<string, mixed>|null $body sent as a JSON object
     * @param array<string, string> $headers such as Idempotency-Key
     * @return array<string, mixed>|\WP_Error the decoded reply
     */
    public static function admin(string $method, string $path, ?array $body = null, array $headers = [])
    {
        $token = Token::admin();
        if (is_wp_error($token)) {
            return self::error($token->get_error_code(), $token->get_error_message());
        }
        $json = $body === null ? null : wp_json_encode((object) $body);
        $headers['Authorization'] = "Bearer $token";
        $reply = self::send($method, $path, $json, $headers, self::ADMIN_TIMEOUT);
        if ($method !== 'GET') {
            FreshMeta::expire(); // also after an error: a write whose reply was lost may have committed
        }
        return $reply;
    }

    /**
     * Sends one request as it is given, and decodes the reply.
     *
     * @param array<string, string> $headers
     * @return array<string, mixed>|\WP_Error
     */
    public static function send(string $method, string $path, ?string $json, array $headers, float $timeout)
    {
        $url = Config::url($path);
        // A proxy for the site's outbound traffic cannot reach the sidecar, and must not see its tokens.
        $direct = static fn ($useProxy, $target) => $target === $url ? false : $useProxy;
        add_filter('pre_http_send_through_proxy', $direct, 10, 2);
        // Not wp_safe_remote_request, which refuses loopback addresses.
        $response = wp_remote_request($url, [
            'method' => $method,
            'headers' => $headers + ($json === null ? [] : ['Content-Type' => 'application/json']),
            'body' => $json,
            'data_format' => 'body',
            'timeout' => $timeout,
            'redirection' => 0,
        ]);
        remove_filter('pre_http_send_through_proxy', $direct);
        return is_wp_error($response) ? self::unreachable($response) : self::decode($response);
    }

    /**
     * @param array<string, mixed> $response
     * @return array<string, mixed>|\WP_Error
     */
    private static function decode(array $response)
    {
        $status = (int) wp_remote_retrieve_response_code($response);
        $reply = $status === 204 ? [] : json_decode(wp_remote_retrieve_body($response), true);
        if (is_array($reply) && $status >= 200 && $status < 300) {
            return $reply;
        }
        if (is_string($reply['code'] ?? null) && is_string($reply['detail'] ?? null)) {
            return self::error($reply['code'], $reply['detail'], $status);
        }
        /* translators: 1: a URL, 2: an HTTP status code */
        $message = __('%1$s answered %2$d, but not as wptally does. Is it running there?', 'wptally');
        return self::error('bad_reply', sprintf($message, Config::url(), $status), $status);
    }

    private static function unreachable(\WP_Error $cause): \WP_Error
    {
        $why = $cause->get_error_message();
        if ((new \WP_Http())->block_request(Config::url())) {
            $why = __('WP_HTTP_BLOCK_EXTERNAL is on, so add its host to WP_ACCESSIBLE_HOSTS.', 'wptally');
        }
        /* translators: 1: a URL, 2: the reason */
        $message = __('wptally cannot be reached at %1$s: %2$s', 'wptally');
        return self::error('unreachable', sprintf($message, Config::url(), $why));
    }

    private static function error(string $code, string $message, int $status = 0): \WP_Error
    {
        return new \WP_Error($code, $message, ['status' => $status]);
    }
}
