<?php

namespace WPTally;

/** Which posts the sidecar counts, so that no page asks it about one that it would refuse. */
final class CountedPosts
{
    private const DEFAULT_TYPES = ['page', 'post'];

    /** @var string[]|null */
    private static ?array $types = null;

    public static function has(?\WP_Post $post): bool
    {
        return $post && is_main_site() && $post->post_status === 'publish'
            && in_array($post->post_type, self::types(), true);
    }

    /**
     * The enabled post types. They are read from the sidecar's own table, once per request, so a page neither
     * waits for the sidecar nor goes by a copy that has fallen behind.
     *
     * @return string[]
     */
    public static function types(): array
    {
        global $wpdb;
        if (self::$types === null) {
            $table = $wpdb->get_blog_prefix(get_main_site_id()) . 'tally_settings';
            $wasQuiet = $wpdb->suppress_errors(); // The table is missing until the sidecar's first start.
            $settings = $wpdb->get_var("SELECT /* wptally */ value FROM $table WHERE name = 'site'");
            $wpdb->suppress_errors($wasQuiet);
            self::$types = json_decode((string) $settings, true)['post_types'] ?? self::DEFAULT_TYPES;
        }
        return self::$types;
    }
}
