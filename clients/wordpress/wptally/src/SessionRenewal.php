<?php

namespace WPTally;

/**
 * Answers a page's script when the sidecar cannot tell who is logged in. It is a POST, which no page cache stores, to
 * the home page, because some sites keep members out of wp-admin or out of the REST API.
 */
final class SessionRenewal
{
    private const PARAMETER = 'wptally-renew';

    public static function register(): void
    {
        // A page of another site cannot send this header.
        $isRenewal = isset($_GET[self::PARAMETER], $_SERVER['HTTP_TALLY_RENEW']);
        if ($isRenewal && $_SERVER['REQUEST_METHOD'] === 'POST') {
            add_action('init', [self::class, 'answer'], 0); // before a plugin can send a guest to the login
        }
    }

    public static function url(): string
    {
        return Config::homePath() . '?' . self::PARAMETER . '=1';
    }

    public static function answer(): void
    {
        nocache_headers();
        $token = SessionCookie::renew();
        if (is_wp_error($token)) {
            wp_send_json(['code' => $token->get_error_code()], 500);
        } elseif ($token === null) {
            SessionCookie::setGuest(substr(sanitize_key($_GET['seen'] ?? ''), 0, 64));
            wp_send_json(['user_id' => 0]);
        } elseif (self::sidecarIsOnAnotherHost()) {
            wp_send_json(['user_id' => get_current_user_id(), 'token' => $token]);
        } else {
            wp_send_json(['user_id' => get_current_user_id()]);
        }
    }

    /** Then the cookie does not reach it, and the script must hold the token. */
    private static function sidecarIsOnAnotherHost(): bool
    {
        $host = (string) wp_parse_url(Config::publicUrl(), PHP_URL_HOST);
        return $host !== '' && strcasecmp($host, (string) wp_parse_url(home_url(), PHP_URL_HOST)) !== 0;
    }
}
