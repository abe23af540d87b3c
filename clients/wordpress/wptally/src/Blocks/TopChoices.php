<?php

namespace WPTally\Blocks;

use WPTally\CountedPosts;
use WPTally\Parts\{Page, TopFilter};

/** What the Top Posts block can filter by. WordPress's own routes leave out whatever does not set `show_in_rest`. */
final class TopChoices
{
    /** The most terms or authors in one reply. The editor finds the others by searching. */
    private const MAX_CHOICES = 100;

    public static function addRoutes(): void
    {
        $text = ['type' => 'string', 'default' => ''];
        foreach (['filters', 'terms', 'authors'] as $list) {
            register_rest_route('wptally/v1', "/top/$list", [
                'methods' => 'GET',
                'callback' => [self::class, $list],
                'permission_callback' => [Page::class, 'userCanEdit'],
                'args' => ['taxonomy' => $text, 'search' => $text, 'chosen' => $text],
            ]);
        }
    }

    /** @return array<string, array<array{value: string, label: string}>> */
    public static function filters(): array
    {
        $types = array_filter(array_map('get_post_type_object', CountedPosts::types()));
        $taxonomies = array_filter(get_object_taxonomies(CountedPosts::types(), 'objects'), 'is_taxonomy_viewable');
        unset($taxonomies['language']); // It has a control of its own.
        return [
            'types' => self::choices(array_column($types, 'label', 'name')),
            'taxonomies' => self::choices(array_column($taxonomies, 'label', 'name')),
            'languages' => self::choices(TopFilter::languages()),
        ];
    }

    /** @return array<array{value: string, label: string}> */
    public static function terms(\WP_REST_Request $request): array
    {
        if (!is_taxonomy_viewable($request['taxonomy'])) {
            return [];
        }
        $find = static fn (array $which): array => get_terms($which + [
            'taxonomy' => $request['taxonomy'],
            'fields' => 'id=>name',
            'hide_empty' => false,
            'number' => self::MAX_CHOICES,
            'lang' => '', // all of Polylang's languages
        ]);
        return self::search($request, $find, $request['search']);
    }

    /** @return array<array{value: string, label: string}> only those who have published, whose names are public */
    public static function authors(\WP_REST_Request $request): array
    {
        $find = static fn (array $which): array => array_column(get_users($which + [
            'has_published_posts' => CountedPosts::types(),
            'search_columns' => ['display_name'],
            'fields' => ['ID', 'display_name'],
            'orderby' => 'display_name',
            'number' => self::MAX_CHOICES,
        ]), 'display_name', 'ID');
        return self::search($request, $find, "*{$request['search']}*");
    }

    /**
     * What matches, and what the block has already.
     *
     * @param callable(array<string, mixed>): array<int, string> $find
     * @return array<array{value: string, label: string}>
     */
    private static function search(\WP_REST_Request $request, callable $find, string $pattern): array
    {
        $chosen = (int) $request['chosen'] ? $find(['include' => [(int) $request['chosen']]]) : [];
        return self::choices($chosen + $find($request['search'] === '' ? [] : ['search' => $pattern]));
    }

    /**
     * @param array<int|string, string> $labels
     * @return array<array{value: string, label: string}>
     */
    private static function choices(array $labels): array
    {
        $choice = static fn ($value, string $label): array => [
            'value' => (string) $value,
            'label' => html_entity_decode($label, ENT_QUOTES | ENT_HTML5),
        ];
        return array_map($choice, array_keys($labels), $labels);
    }
}
