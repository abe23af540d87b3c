<?php

// What a careful developer would write without wptally. Like the sidecar, it loses no count under load.

add_action('wp_ajax_nopriv_bench_view', static function (): void {
    global $wpdb;
    $post = (int) $_GET['post'];
    $seen = 'viewed_' . md5($post . $_SERVER['HTTP_X_FORWARDED_FOR']);
    $counted = get_transient($seen) === false;
    if ($counted) {
        set_transient($seen, 1, 12 * HOUR_IN_SECONDS);
        $wpdb->query($wpdb->prepare(
            "UPDATE $wpdb->postmeta SET meta_value = meta_value + 1 WHERE post_id = %d AND meta_key = 'views'",
            $post
        ));
    }
    wp_send_json(['counted' => $counted]);
});

add_action('wp_ajax_nopriv_bench_stats', static function (): void {
    global $wpdb;
    $posts = implode(',', wp_parse_id_list($_GET['posts']));
    wp_send_json(['posts' => $wpdb->get_results(
        "SELECT post_id, meta_value AS views FROM $wpdb->postmeta WHERE post_id IN ($posts) AND meta_key = 'views'"
    )]);
});

add_action('wp_ajax_nopriv_bench_conditions', static function (): void {
    wp_send_json(['opcache' => function_exists('opcache_get_status') && opcache_get_status(false) !== false]);
});
