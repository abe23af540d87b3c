<?php

namespace WPTally;

/** Mints the HS256 tokens by which the sidecar knows who is calling. */
final class Token
{
    /** Long enough for clocks that differ as much as webhooks allow. */
    private const ADMIN_LIFETIME = 5 * MINUTE_IN_SECONDS;

    /**
     * A token for PHP's own calls, in the current user's name. Never give it to a browser.
     *
     * @return string|\WP_Error
     */
    public static function admin()
    {
        return self::mint(get_current_user_id(), 'admin', time() + self::ADMIN_LIFETIME);
    }

    /**
     * A token for a user's browser. The same user, role, expiry, secret and site give the same token.
     *
     * @return string|\WP_Error
     */
    public static function session(int $userId, int $expiresAt)
    {
        return self::mint($userId, user_can($userId, 'edit_others_posts') ? 'staff' : 'member', $expiresAt);
    }

    /** @return string|\WP_Error */
    private static function mint(int $userId, string $role, int $expiresAt)
    {
        $keys = Config::keys();
        if (is_wp_error($keys)) {
            return $keys;
        }
        $claims = ['iss' => Config::site(), 'sub' => (string) $userId, 'role' => $role, 'exp' => $expiresAt];
        $signed = self::encode('{"alg":"HS256","typ":"JWT"}') . '.' . self::encode(wp_json_encode($claims));
        $key = hash_hmac('sha256', 'wptally token', $keys[0], true);
        return $signed . '.' . self::encode(hash_hmac('sha256', $signed, $key, true));
    }

    private static function encode(string $bytes): string
    {
        return rtrim(strtr(base64_encode($bytes), '+/', '-_'), '=');
    }
}
