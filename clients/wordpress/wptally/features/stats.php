<?php

// Views and likes: the bar, [tally_stats], [tally_top], and their template functions.

use WPTally\StatsBar;
use WPTally\StatsPlacement;
use WPTally\TopList;

defined('ABSPATH') || exit;

StatsPlacement::register();

add_shortcode('tally_stats', static fn ($attributes): string => StatsBar::render($attributes['id'] ?? null));
add_shortcode('tally_top', static fn ($attributes): string => TopList::render((array) $attributes));

/**
 * Prints a post's views, likes and dislikes. The numbers are filled in by script, so the page may be cached.
 *
 * @param int|WP_Post|null $post by default the loop's
 */
function wptally_the_stats($post = null): void
{
    echo StatsBar::render($post);
}

/**
 * Prints a list of the most viewed or liked posts, which is also filled in by script.
 *
 * @param array<string, mixed> $options by, period, limit and category, as in [tally_top]
 */
function wptally_the_top(array $options = []): void
{
    echo TopList::render($options);
}

/**
 * A post's totals as of the last refresh. Printed in a cached page, they stay as they were.
 *
 * @param int|WP_Post|null $post by default the loop's
 * @return array{views: int, likes: int, dislikes: int}
 */
function wptally_get_stats($post = null): array
{
    $id = get_post($post)->ID ?? 0;
    $read = static fn (string $name): int => (int) get_post_meta($id, "_tally_$name", true);
    return ['views' => $read('views'), 'likes' => $read('likes'), 'dislikes' => $read('dislikes')];
}
