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
        add_action('admin_init', [self::class, 'onAdminPage']);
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
            $token = Token::session((int) $userId, (int) $expiresAt, (string) $session);
            self::set($token, $keepUntil ? (int) $expiresAt : 0);
        }
    }

    public static function onAdminPage(): void
    {
        if (wp_parse_auth_cookie('', 'logged_in')) {
            self::renew($_COOKIE[self::NAME] ?? null);
        }
    }

    /**
     * Sets the cookie for the present login, role, secret, site and path.
     *
     * @param mixed $sent the browser's cookie, which is left alone if it is current. Leave it out to set the cookie in
     *     any case: one with an old path may reach WordPress and not the sidecar.
     * @return string|\WP_Error|null the token, or null for a guest
     */
    public static function renew($sent = null)
    {
        $userId = get_current_user_id();
        $login = wp_parse_auth_cookie('', 'logged_in') ?: [];
        // Single sign-on can know a user who has no such cookie.
        $hasCookie = $login && $userId && wp_validate_auth_cookie('', 'logged_in') === $userId;
        $expiresAt = $hasCookie ? (int) $login['expiration'] : PHP_INT_MAX;
        // WordPress lets a POST through for an hour after the login has expired.
        if (!$userId || $expiresAt <= time()) {
            return null;
        }
        $token = Token::session($userId, $expiresAt, $hasCookie ? $login['token'] : '');
        if ($token === $sent) {
            return $token;
        }
        // The token names the password that is stored now, which may have changed since this request began.
        wp_cache_delete($userId, 'users');
        if ($hasCookie && wp_validate_auth_cookie('', 'logged_in') !== $userId) {
            return null;
        }
        // Nothing records "Remember Me", but only such a login lasts longer than this.
        $shortLogin = apply_filters('auth_cookie_expiration', 2 * DAY_IN_SECONDS, $userId, false);
        self::set($token, $hasCookie && $expiresAt - time() > $shortLogin ? $expiresAt : 0);
        return $token;
    }

    /** @param string $seen the sidecar's hash of the login cookies that it need not ask about again */
    public static function setGuest(string $seen): void
    {
        self::set("guest.$seen", 0);
    }

    public static function clear(): void
    {
        self::set('', 1);
        // One that was set before the sidecar had its present path would take over.
        $other = $_COOKIE[self::NAME] ?? null;
        if (!Config::usesRelay() && is_string($other) && Token::namesThisSite($other)) {
            foreach (array_diff(array_unique(['/', COOKIEPATH]), [self::path(), '']) as $formerPath) {
                self::set('', 1, $formerPath);
            }
        }
    }

    /**
     * Installs that share a host name have a public path each. Only the one with the default path uses "/". With the
     * relay, the cookie goes wherever WordPress's own does. A network's sites all have the same path.
     */
    private static function path(): string
    {
        $path = (string) wp_parse_url(Config::networkPublicUrl() . '/', PHP_URL_PATH);
        if (Config::usesRelay() && COOKIEPATH && strpos($path, COOKIEPATH) === 0) {
            return COOKIEPATH;
        }
        return $path === Config::DEFAULT_PUBLIC_URL . '/' ? '/' : $path;
    }

    /** @param string|\WP_Error $token an error while the secret is not set up */
    private static function set($token, int $keepUntil, ?string $path = null): void
    {
        if (is_wp_error($token) || headers_sent()) {
            return;
        }
        setcookie(self::NAME, $token, [
            'expires' => $keepUntil,
            'path' => $path ?? self::path(),
            'domain' => (string) COOKIE_DOMAIN,
            'secure' => is_ssl(),
            'httponly' => true,
            'samesite' => 'Lax',
        ]);
    }
}
