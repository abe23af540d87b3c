<?php

namespace WPTally;

/**
 * Keeps the `wptally_session` cookie in step with the WordPress login. It is never set on a
 * front-end page, where a page cache could store it for the next visitor.
 */
final class SessionCookie
{
    private const NAME = 'wptally_session';

    public static function register(): void
    {
        add_action('set_logged_in_cookie', [self::class, 'onLogin'], 10, 6);
        add_action('admin_init', [self::class, 'renew']);
        add_action('clear_auth_cookie', [self::class, 'clear']);
    }

    /**
     * @param string $cookie
     * @param int $keepUntil 0 when the login ends with the browser
     * @param int $expiresAt
     * @param int $userId
     * @param string $scheme
     * @param string $session
     */
    public static function onLogin($cookie, $keepUntil, $expiresAt, $userId, $scheme = 'logged_in', $session = ''): void
    {
        // WordPress asks this only after the hook has run.
        if (apply_filters('send_auth_cookies', true, $keepUntil, $expiresAt, $userId, $scheme, $session)) {
            self::set(Token::session((int) $userId, (int) $expiresAt), $keepUntil ? (int) $expiresAt : 0);
        }
    }

    /** Replaces a cookie that is missing, or was made for another login, role, secret or site. */
    public static function renew(): void
    {
        $login = wp_parse_auth_cookie('', 'logged_in');
        $userId = get_current_user_id();
        if (!$login || !$userId) {
            return;
        }
        $expiresAt = (int) $login['expiration'];
        $token = Token::session($userId, $expiresAt);
        if ($token === ($_COOKIE[self::NAME] ?? null)) {
            return;
        }
        // Nothing records "Remember Me", but only such a login outlasts an ordinary one.
        $ordinary = apply_filters('auth_cookie_expiration', 2 * DAY_IN_SECONDS, $userId, false);
        self::set($token, $expiresAt - time() > $ordinary ? $expiresAt : 0);
    }

    public static function clear(): void
    {
        self::set('', 1);
    }

    /** @param string|\WP_Error $token an error while the secret is not set up */
    private static function set($token, int $keepUntil): void
    {
        if (is_wp_error($token) || headers_sent()) {
            return;
        }
        setcookie(self::NAME, $token, [
            'expires' => $keepUntil,
            'path' => '/', // both wp-admin and the sidecar's public path must receive it
            'domain' => (string) COOKIE_DOMAIN,
            'secure' => is_ssl(),
            'httponly' => true,
            'samesite' => 'Lax',
        ]);
    }
}
