<?php

namespace WPTally;

/**
 * Remembers the lists that this request has fetched, so that reading one item's mirror can read its
 * neighbours' too. It holds the queries themselves, because get_posts() suppresses every filter on results.
 */
final class RecentLists
{
    private const LIMIT = 50;

    /** @var array<array{string, callable(): mixed}> the type of the items and a way to get them, newest first */
    private static array $lists = [];

    public static function register(): void
    {
        add_action('pre_get_posts', static fn ($query) => self::add('post', static fn () => $query->posts));
        add_action('pre_get_comments', static fn ($query) => self::add('comment', static fn () => $query->comments));
        add_action('pre_get_users', static fn ($query) => self::add('user', static fn () => $query->get_results()));
        foreach (Mirrors::TYPES as $type) {
            add_filter("update_{$type}_metadata_cache", static function ($check, $ids) use ($type) {
                if (count($ids) > 1) {
                    self::add($type, static fn () => $ids);
                }
                return $check;
            }, 10, 2);
        }
    }

    /**
     * The ids of that type in the recent lists. Users include the authors of posts and comments.
     *
     * @return iterable<int>
     */
    public static function ids(string $type): iterable
    {
        foreach (self::$lists as [$listType, $fetch]) {
            $items = $fetch();
            foreach (is_array($items) ? $items : [] as $item) {
                if ($listType === $type) {
                    yield (int) (is_object($item) ? $item->comment_ID ?? $item->ID ?? 0 : $item);
                } elseif ($type === 'user' && $item instanceof \WP_Post) {
                    yield (int) $item->post_author;
                } elseif ($type === 'user' && $item instanceof \WP_Comment) {
                    yield (int) $item->user_id;
                }
            }
        }
    }

    public static function clear(): void
    {
        self::$lists = [];
    }

    private static function add(string $type, callable $fetch): void
    {
        self::$lists = array_slice([[$type, $fetch], ...self::$lists], 0, self::LIMIT);
    }
}
