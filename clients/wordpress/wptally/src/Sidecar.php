<?php

namespace WPTally;

/**
 * Calls the sidecar. Every failure is a WP_Error whose message says why and whose data is
 * - `status`: the HTTP status, or 0 when there was no reply;
 * - `may_have_run`: false if the request is certain to have changed nothing;
 * - `field`: the JSON field at fault, or ''.
 * Its code is the sidecar's own (`wrong_site`, `insufficient_points`, ...) or one of `no_secret`, `bad_secret`,
 * `unreachable`, `bad_reply`.
 */
final class Sidecar
{
    private const ADMIN_TIMEOUT = 10;
    private const PROBE_TIMEOUT = 5;

    /** How cURL and PHP's streams say that no connection was made. WordPress passes on only their words. */
    private const NOT_CONNECTED = '/^cURL error [67]:|unable to connect to/i';

    /**
     * Calls a route with an admin token. The caller checks the user's capability first.
     *
     * @param string $path with its query, if any, already encoded
     * @param array<string, mixed>|null $body sent as a JSON object
     * @param array<string, string> $headers such as Idempotency-Key
     * @param bool $forAnyUser as for Token::admin()
     * @return array<string, mixed>|\WP_Error the decoded reply
     */
    public static function admin(
        string $method,
        string $path,
        ?array $body = null,
        array $headers = [],
        bool $forAnyUser = false
    ) {
        $authorization = self::authorization($forAnyUser);
        if (is_wp_error($authorization)) {
            return $authorization;
        }
        $json = $body === null ? null : wp_json_encode((object) $body);
        $reply = self::send($method, $path, $json, $authorization + $headers, self::ADMIN_TIMEOUT);
        if ($method !== 'GET') {
            FreshMeta::expire(); // also after an error: a write whose reply was lost may have committed
        }
        return $reply;
    }

    /**
     * admin() for the site's own code, which may name any user of a network, whoever is logged in.
     *
     * @param array<string, mixed>|null $body
     * @param array<string, string> $headers
     * @return array<string, mixed>|\WP_Error
     */
    public static function aboutAnyUser(string $method, string $path, ?array $body = null, array $headers = [])
    {
        return self::admin($method, $path, $body, $headers, true);
    }

    /**
     * Sends one request as it is given, and decodes the reply.
     *
     * @param array<string, string> $headers
     * @return array<string, mixed>|\WP_Error
     */
    public static function send(string $method, string $path, ?string $json, array $headers, float $timeout)
    {
        return self::request(Config::url(), $path, [
            'method' => $method,
            'headers' => $headers + ($json === null ? [] : ['Content-Type' => 'application/json']),
            'body' => $json,
            'timeout' => $timeout,
        ], Config::socket());
    }

    /**
     * Asks which wptally answers at an address, if any. It sends no token there.
     *
     * @return array{id: string, address_forwarded: bool}|\WP_Error
     */
    public static function pingAt(string $base)
    {
        $reply = self::request($base, '/v1/ping', ['timeout' => self::PROBE_TIMEOUT]);
        return is_wp_error($reply) || isset($reply['id']) ? $reply : self::unexpectedReply($base, 200);
    }

    /**
     * Fetches a large reply into a temporary file, which is deleted when the request ends. This uses cURL itself,
     * because WordPress's client notices neither a full disk nor, without cURL, a reply that breaks off.
     *
     * @return resource|\WP_Error the whole reply, ready to be read
     */
    public static function download(string $path)
    {
        $headers = self::authorization();
        if (is_wp_error($headers)) {
            return $headers;
        }
        $file = function_exists('curl_exec') ? tmpfile() : false;
        if (!$file) {
            $message = __('PHP needs the cURL extension and a temporary folder for this.', 'wptally');
            return self::error('cannot_download', $message);
        }
        $curl = curl_init(Config::url($path));
        curl_setopt_array($curl, [
            CURLOPT_HTTPHEADER => ["Authorization: {$headers['Authorization']}"],
            CURLOPT_FILE => $file,
            CURLOPT_NOPROXY => '*',
            CURLOPT_CONNECTTIMEOUT => self::ADMIN_TIMEOUT,
            CURLOPT_LOW_SPEED_LIMIT => 1,
            CURLOPT_LOW_SPEED_TIME => MINUTE_IN_SECONDS,
            CURLOPT_TIMEOUT => HOUR_IN_SECONDS,
        ] + (Config::socket() === null ? [] : [CURLOPT_UNIX_SOCKET_PATH => Config::socket()]));
        $isComplete = curl_exec($curl) && rewind($file);
        $status = curl_getinfo($curl, CURLINFO_RESPONSE_CODE);
        if (!$isComplete) {
            /* translators: %s: the reason */
            $brokeOff = sprintf(__('The reply from wptally broke off: %s', 'wptally'), curl_error($curl));
            return $status
                ? self::error('bad_reply', $brokeOff)
                : self::unreachable(Config::networkUrl(), curl_error($curl));
        }
        if ($status === 200 && strpos((string) curl_getinfo($curl, CURLINFO_CONTENT_TYPE), 'text/csv') === 0) {
            return $file;
        }
        $reply = json_decode((string) fread($file, 64 * KB_IN_BYTES), true);
        return self::problem(Config::networkUrl(), $status, $reply);
    }

    /** @return array{Authorization: string}|\WP_Error */
    private static function authorization(bool $forAnyUser = false)
    {
        $token = Token::admin($forAnyUser);
        return is_wp_error($token)
            ? self::error($token->get_error_code(), $token->get_error_message())
            : ['Authorization' => "Bearer $token"];
    }

    /**
     * @param array<string, mixed> $options as wp_remote_request() takes them
     * @return array<string, mixed>|\WP_Error
     */
    private static function request(string $base, string $path, array $options, ?string $socket = null)
    {
        $url = $base . $path;
        $address = $socket === null ? $base : "unix:$socket";
        if ($socket !== null && !(function_exists('curl_init') && function_exists('curl_exec'))) {
            // WordPress's other transport would take the request to the web server on localhost.
            return self::error('unreachable', __('PHP needs the cURL extension to reach a Unix socket.', 'wptally'));
        }
        $overSocket = static function ($curl, $request, $target) use ($url, $socket): void {
            if ($socket !== null && $target === $url) {
                curl_setopt($curl, CURLOPT_UNIX_SOCKET_PATH, $socket);
            }
        };
        add_action('http_api_curl', $overSocket, 10, 3);
        // A proxy for the site's outbound traffic cannot reach the sidecar, and must not see its tokens.
        $direct = static fn ($useProxy, $target) => $target === $url ? false : $useProxy;
        add_filter('pre_http_send_through_proxy', $direct, 10, 2);
        // Not wp_safe_remote_request, which refuses loopback addresses.
        $response = wp_remote_request($url, $options + ['data_format' => 'body', 'redirection' => 0]);
        remove_filter('pre_http_send_through_proxy', $direct);
        remove_action('http_api_curl', $overSocket);
        if (is_wp_error($response)) {
            return self::unreachable($address, $response->get_error_message());
        }
        $status = (int) wp_remote_retrieve_response_code($response);
        $reply = $status === 204 ? [] : json_decode(wp_remote_retrieve_body($response), true);
        return is_array($reply) && $status >= 200 && $status < 300 ? $reply : self::problem($address, $status, $reply);
    }

    /** @param mixed $reply */
    private static function problem(string $base, int $status, $reply): \WP_Error
    {
        if (!is_string($reply['code'] ?? null) || !is_string($reply['detail'] ?? null)) {
            return self::unexpectedReply($base, $status);
        }
        $data = ['status' => $status, 'may_have_run' => $status >= 500, 'field' => $reply['field'] ?? ''];
        return self::error($reply['code'], $reply['detail'], $data);
    }

    private static function unexpectedReply(string $base, int $status): \WP_Error
    {
        /* translators: 1: a URL, 2: an HTTP status code */
        $message = __('%1$s answered %2$d, but not as wptally does. Is it running there?', 'wptally');
        return self::error('bad_reply', sprintf($message, $base, $status), compact('status') + [
            'may_have_run' => true, // a proxy answers 502 also when the reply to it was cut
        ]);
    }

    private static function unreachable(string $base, string $why): \WP_Error
    {
        $isBlocked = strpos($base, 'unix:') !== 0 && (new \WP_Http())->block_request($base);
        $data = ['may_have_run' => !$isBlocked && !preg_match(self::NOT_CONNECTED, $why)];
        if ($isBlocked) {
            $why = __('WP_HTTP_BLOCK_EXTERNAL is on, so add its host to WP_ACCESSIBLE_HOSTS.', 'wptally');
        }
        /* translators: 1: a URL, 2: the reason */
        $message = __('wptally cannot be reached at %1$s: %2$s', 'wptally');
        return self::error('unreachable', sprintf($message, $base, $why), $data);
    }

    /** @param array<string, mixed> $data */
    private static function error(string $code, string $message, array $data = []): \WP_Error
    {
        return new \WP_Error($code, $message, $data + ['status' => 0, 'may_have_run' => false, 'field' => '']);
    }
}
