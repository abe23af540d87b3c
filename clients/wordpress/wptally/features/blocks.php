<?php

// A block for each shortcode.

namespace WPTally;

defined('ABSPATH') || exit;

add_action('init', [Blocks\Types::class, 'register']);
add_action('enqueue_block_editor_assets', [Blocks\Editor::class, 'enqueue']);
add_action('rest_api_init', [Blocks\Choices::class, 'addRoutes']);
add_filter('block_categories_all', [Blocks\Types::class, 'addCategory']);
