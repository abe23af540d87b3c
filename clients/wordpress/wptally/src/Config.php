<?php

namespace WPTally;

/** What wp-config.php says about the sidecar, and what this site calls itself. */
final class Config
{
    public const DEFAULT_PUBLIC_URL = '/tally';

    /** The URL by which PHP reaches a path of the current site on the sidecar, over socket() if there is one. */
    public static function url(string $path = ''): string
    {
        return (self::socket() === null ? self::networkUrl() : 'http://localhost') . self::sitePrefix() . $path;
    }

    /** The path of the sidecar's Unix socket, or null if it listens on a port. */
    public static function socket(): ?string
    {
        return strpos(self::networkUrl(), 'unix:') === 0 ? substr(self::networkUrl(), strlen('unix:')) : null;
    }

    /** Where the sidecar is, as a URL or as unix:/path. It is the same on every site of a network. */
    public static function networkUrl(): string
    {
        return self::baseUrl('WPTALLY_URL', 'http://127.0.0.1:8787');
    }

    /** How browsers reach a path of the current site on the sidecar. */
    public static function publicUrl(string $path = ''): string
    {
        return self::networkPublicUrl() . self::sitePrefix() . $path;
    }

    /** How browsers reach the sidecar. It is the same on every site of a network. */
    public static function networkPublicUrl(): string
    {
        return self::usesRelay() ? Relay::baseUrl() : self::baseUrl('WPTALLY_PUBLIC_URL', self::DEFAULT_PUBLIC_URL);
    }

    /** Whether browsers go through the plugin's relay.php, and not through a proxy in the web server. */
    public static function usesRelay(): bool
    {
        return self::setting('WPTALLY_PUBLIC_URL') === ''
            && filter_var(self::setting('WPTALLY_RELAY'), FILTER_VALIDATE_BOOLEAN);
    }

    /**
     * What a browser keeps the current site's unanswered requests under. It is the proxy's address, also while the
     * relay stands in for the one that setup suggests, so that the switch loses none.
     */
    public static function storageName(): string
    {
        $proxy = self::usesRelay() ? network_home_url(self::DEFAULT_PUBLIC_URL, 'relative') : self::networkPublicUrl();
        return $proxy . self::sitePrefix() . '/v1';
    }

    /** The path of the home page. A request to it goes to the host whose cookies the page has. */
    public static function homePath(): string
    {
        return trailingslashit((string) wp_parse_url(get_option('home'), PHP_URL_PATH));
    }

    /** What goes before a route to make it the current site's. */
    private static function sitePrefix(): string
    {
        return is_main_site() ? '' : '/sites/' . get_current_blog_id();
    }

    /**
     * The secrets' decoded bytes, newest first.
     *
     * @return string[]|\WP_Error `no_secret` or `bad_secret`
     */
    public static function keys()
    {
        $secrets = preg_split('/[\s,]+/', self::setting('WPTALLY_SECRET'), -1, PREG_SPLIT_NO_EMPTY);
        if (!$secrets) {
            return new \WP_Error('no_secret', __('WPTALLY_SECRET is not defined in wp-config.php.', 'wptally'));
        }
        $keys = [];
        foreach ($secrets as $secret) {
            $key = strpos($secret, 'whsec_') === 0 ? (string) base64_decode(substr($secret, 6), true) : '';
            if (strlen($key) < 24 || strlen($key) > 64) {
                return new \WP_Error(
                    'bad_secret',
                    __('WPTALLY_SECRET in wp-config.php is not a secret printed by "wptally secret".', 'wptally')
                );
            }
            $keys[] = $key;
        }
        return $keys;
    }

    /**
     * The name by which the sidecar tells this site, or its network, from a staging copy. It is read from the
     * main site's table, as the sidecar reads it: WP_HOME, filters and caches all change get_option('home').
     */
    public static function site(): string
    {
        global $wpdb;
        $options = Database::networkPrefix() . 'options';
        $row = $wpdb->get_row("SELECT DATABASE(), option_value FROM $options WHERE option_name = 'home'", ARRAY_N);
        // Never empty, because the sidecar lets a caller through that names no site.
        return implode(' ', $row ?? [DB_NAME, 'unknown']);
    }

    private static function baseUrl(string $name, string $default): string
    {
        return rtrim(self::setting($name) ?: $default, '/');
    }

    private static function setting(string $name): string
    {
        return defined($name) ? trim((string) constant($name)) : '';
    }
}
