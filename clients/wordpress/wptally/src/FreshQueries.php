<?php

namespace WPTally;

/** Keeps lists that are ordered or filtered by a mirror out of a persistent cache, where they would never change. */
final class FreshQueries
{
    public static function register(): void
    {
        if (!wp_using_ext_object_cache()) {
            return;
        }
        foreach (['pre_get_posts' => 'post', 'pre_get_users' => 'user'] as $hook => $type) {
            add_action($hook, static function ($query) use ($type): void {
                if (self::namesMirror($type, [$query->get('meta_key'), $query->get('meta_query')])) {
                    $query->set('cache_results', false);
                }
            }, PHP_INT_MAX);
        }
    }

    /** @param mixed[] $clauses */
    private static function namesMirror(string $type, array $clauses): bool
    {
        foreach ($clauses as $part) {
            if (is_array($part) ? self::namesMirror($type, $part) : Mirrors::has($type, $part)) {
                return true;
            }
        }
        return false;
    }
}
