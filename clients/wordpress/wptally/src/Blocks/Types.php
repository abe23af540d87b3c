<?php

namespace WPTally\Blocks;

use WPTally\{CounterWindow, Leaderboard, MyPoints, Poll, StatsBar, TopList};

use const WPTally\PLUGIN_FILE;

/** Registers the folders in blocks/. A block saves only its attributes, and renders as its shortcode does. */
final class Types
{
    public static function register(): void
    {
        $renderers = [
            'stats' => static fn (array $given, int $post): string => StatsBar::render($post ?: null),
            'top' => [TopList::class, 'render'],
            'poll' => static fn (array $given, int $post): string => Poll::render($given['poll'], $post),
            'counter' => [self::class, 'counter'],
            'leaderboard' => [Leaderboard::class, 'render'],
            'my-points' => [MyPoints::class, 'render'],
        ];
        foreach ($renderers as $name => $render) {
            $wrapped = static function (array $attributes, string $content, \WP_Block $block) use ($render): string {
                $markup = $render($attributes, (int) ($block->context['postId'] ?? 0));
                return $markup === '' ? '' : '<div ' . get_block_wrapper_attributes() . ">$markup</div>";
            };
            register_block_type(dirname(PLUGIN_FILE) . "/blocks/$name", ['render_callback' => $wrapped]);
        }
    }

    /**
     * @param array<array<string, mixed>> $categories
     * @return array<array<string, mixed>>
     */
    public static function addCategory(array $categories): array
    {
        $categories[] = ['slug' => 'wptally', 'title' => __('Tally', 'wptally')];
        return $categories;
    }

    /** @param array{counter: string, button: bool, label: string, digits: int} $given */
    private static function counter(array $given): string
    {
        $button = $given['button'] && trim($given['label']) !== '' ? $given['label'] : (bool) $given['button'];
        return CounterWindow::render($given['counter'], $button, (int) $given['digits']);
    }
}
