<?php

// Empties nginx's page cache when content changes, as a caching plugin would. A changing count never does.

foreach (['clean_post_cache', 'clean_comment_cache', 'switch_theme'] as $change) {
    add_action($change, static function (): void {
        foreach (glob(dirname(ABSPATH) . '/page-cache/*') as $page) {
            wp_delete_file($page);
        }
    });
}
