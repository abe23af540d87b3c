<?php

// [tally_poll poll="difficulty" post="12"]. Without attributes it is the difficulty of the current post.

namespace WPTally;

defined('ABSPATH') || exit;

add_shortcode('tally_poll', static function ($attributes): string {
    $attributes = shortcode_atts(['poll' => '', 'post' => 0], $attributes, 'tally_poll');
    return Poll::render((string) $attributes['poll'], (int) $attributes['post']);
});
