<?php

namespace WPTally;

use WPTally\Network\Sites;

/** Creates and reads the HS256 tokens by which the sidecar knows who is calling. */
final class Token
{
    public const STAFF_CAPABILITY = 'edit_others_posts';
    public const NETWORK_CAPABILITY = 'manage_network';

    /** Long enough for clocks that differ as much as webhooks allow. */
    private const SHORT_LIFETIME = 5 * MINUTE_IN_SECONDS;

    /**
     * A token for PHP's own calls, in the current user's name. Never give it to a browser.
     *
     * @param bool $forAnyUser whether it reaches all users of a network, as a super admin's does anyway
     * @return string|\WP_Error
     */
    public static function admin(bool $forAnyUser = false)
    {
        $userId = get_current_user_id();
        $session = $userId ? wp_get_session_token() : '';
        $login = $session === '' ? null : LoginState::claims($userId, $session);
        // A staging copy can have the live site's name, but its logins are not in the live database.
        $proof = is_array($login) && $login['sid_in_meta'] ? ['sid' => $login['sid'], 'sid_in_meta' => true] : [];
        $reachesNetwork = is_multisite() && ($forAnyUser || user_can($userId, self::NETWORK_CAPABILITY));
        $network = $reachesNetwork ? ['network_admin' => true] : [];
        return self::create($userId, 'admin', time() + self::SHORT_LIFETIME, $proof + $network);
    }

    /**
     * A token for a user's browser, which ends with the WordPress login.
     *
     * @param string $session the token in WordPress's login cookie, or '' if the user is known some other way
     * @return string|\WP_Error
     */
    public static function session(int $userId, int $expiresAt, string $session)
    {
        $login = LoginState::claims($userId, $session);
        if (is_wp_error($login)) {
            return $login;
        }
        if (!$login['sid_in_meta']) {
            // The sidecar cannot see this session end, so the browser must ask WordPress again soon.
            $expiresAt = min($expiresAt, time() + self::SHORT_LIFETIME);
        }
        $role = user_can($userId, self::STAFF_CAPABILITY) ? 'staff' : 'member';
        return self::create($userId, $role, $expiresAt, $login);
    }

    /**
     * A token for an app. It is a member's, whatever the user's role.
     *
     * @param string $session as for session()
     * @return string|\WP_Error
     */
    public static function member(int $userId, int $expiresAt, string $session)
    {
        $login = LoginState::claims($userId, $session);
        if (is_wp_error($login)) {
            return $login;
        }
        if ($session !== '' && !$login['sid_in_meta']) {
            $expiresAt = min($expiresAt, time() + self::SHORT_LIFETIME);
        }
        return self::create($userId, 'member', $expiresAt, $login);
    }

    /** Whether a token names this site. Its signature is not checked. */
    public static function namesThisSite(string $token): bool
    {
        return (self::claims($token)['iss'] ?? null) === Config::site();
    }

    /** Whether one of the secrets has signed a token. */
    public static function isSigned(string $token): bool
    {
        $parts = explode('.', $token);
        $keys = Config::keys();
        if (count($parts) !== 3 || is_wp_error($keys) || (self::decode($parts[0])['alg'] ?? null) !== 'HS256') {
            return false;
        }
        $hasSigned = static fn (string $key): bool => hash_equals(self::sign("$parts[0].$parts[1]", $key), $parts[2]);
        return (bool) array_filter($keys, $hasSigned);
    }

    /** @return array<string, mixed> what a token says. Its signature is not checked. */
    public static function claims(string $token): array
    {
        return self::decode(explode('.', $token)[1] ?? '');
    }

    /**
     * @param array<string, string|bool> $login
     * @return string|\WP_Error
     */
    private static function create(int $userId, string $role, int $expiresAt, array $login = [])
    {
        $keys = Config::keys();
        if (is_wp_error($keys)) {
            return $keys;
        }
        $claims = ['iss' => Config::site(), 'sub' => (string) $userId, 'role' => $role, 'exp' => $expiresAt]
            + Sites::claim() + $login;
        $signed = self::encode('{"alg":"HS256","typ":"JWT"}') . '.' . self::encode(wp_json_encode($claims));
        return $signed . '.' . self::sign($signed, $keys[0]);
    }

    private static function sign(string $text, string $secret): string
    {
        $key = hash_hmac('sha256', 'wptally token', $secret, true);
        return self::encode(hash_hmac('sha256', $text, $key, true));
    }

    /** @return array<string, mixed> */
    private static function decode(string $part): array
    {
        return (array) json_decode(base64_decode(strtr($part, '-_', '+/')), true);
    }

    private static function encode(string $bytes): string
    {
        return rtrim(strtr(base64_encode($bytes), '+/', '-_'), '=');
    }
}
