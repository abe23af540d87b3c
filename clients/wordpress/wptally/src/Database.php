<?php

namespace WPTally;

/** What the plugin's own queries share, and what the sidecar must know about WordPress's connection. */
final class Database
{
    private const REPORT_OPTION = 'wptally_database';

    /** The table prefix of the current site. Each site of a network has its own tables. */
    public static function prefix(): string
    {
        global $wpdb;
        return $wpdb->prefix;
    }

    /** The table prefix of the main site, whose tables also hold what all sites of a network share. */
    public static function networkPrefix(): string
    {
        global $wpdb;
        return $wpdb->get_blog_prefix(get_main_site_id());
    }

    /**
     * Runs a query on the sidecar's tables and hides its error: they are missing until the sidecar's first start.
     *
     * @template T
     * @param callable(\wpdb): T $query
     * @return T
     */
    public static function ignoringErrors(callable $query)
    {
        global $wpdb;
        $wasSuppressed = $wpdb->suppress_errors();
        $result = $query($wpdb);
        $wpdb->suppress_errors($wasSuppressed);
        $wpdb->last_error = ''; // The code that fired the current hook may read it next.
        return $result;
    }

    /**
     * Reads an option that is saved with autoload. Until it is saved, get_option() would cost every page a query.
     *
     * @return mixed null if it was never saved
     */
    public static function autoloadedOption(string $name)
    {
        return isset(wp_load_alloptions()[$name]) ? get_option($name) : null;
    }

    /** Whether one of the sidecar's tables has this many rows. A table that cannot be read counts as full. */
    public static function isFull(string $table, int $maxRows): bool
    {
        $lastRow = 'SELECT 1 FROM ' . self::prefix() . "$table LIMIT 1 OFFSET " . ($maxRows - 1);
        return self::ignoringErrors(static fn (\wpdb $wpdb) => $wpdb->query($lastRow)) !== 0;
    }

    /** Stores the report that the sidecar reads. The option is autoloaded, so an unchanged report costs no query. */
    public static function saveReport(): void
    {
        $report = json_encode([
            'user_table' => self::customTable('users'),
            'user_meta_table' => self::customTable('usermeta'),
            'network' => is_multisite(),
            // How this arrives shows the connection's character set. Nearly every character set has a degree sign.
            'sample' => preg_match('/^utf-?8$/i', get_option('blog_charset')) ? '°' : '',
        ], JSON_UNESCAPED_UNICODE);
        if (get_option(self::REPORT_OPTION) !== $report) {
            update_option(self::REPORT_OPTION, $report, true);
        }
    }

    /** The name that CUSTOM_USER_TABLE or CUSTOM_USER_META_TABLE gives a table, or '' if it has its usual name. */
    private static function customTable(string $table): string
    {
        global $wpdb;
        return $wpdb->$table === $wpdb->base_prefix . $table ? '' : $wpdb->$table;
    }
}
