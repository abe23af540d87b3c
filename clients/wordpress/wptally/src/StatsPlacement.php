<?php

namespace WPTally;

use WPTally\Parts\{Page, Stats, View};

/** Has every counted post's page report its view, and adds the bar where the owner wants it. */
final class StatsPlacement
{
    public const OPTION = 'wptally_bar';
    public const POSITIONS = ['after', 'before', 'none'];

    private const DEFAULTS = ['position' => 'after', 'post_types' => ['post'], 'lists' => false];

    /** After shortcodes and blocks have rendered, so that a bar which the author placed can be seen. */
    private const PRIORITY = 20;

    public static function register(): void
    {
        add_action('wp_enqueue_scripts', [self::class, 'enqueueStyles']);
        // Not every template shows the post's text.
        add_action('wp_footer', static fn () => print(View::render()));
        foreach (['the_content', 'the_excerpt', 'render_block_core/post-excerpt'] as $filter) {
            add_filter($filter, [self::class, 'addBar'], self::PRIORITY);
        }
        // bbPress shows a topic without these filters.
        foreach (['before', 'after'] as $position) {
            add_action("bbp_template_{$position}_single_topic", static fn () => self::printTopicBar($position));
        }
    }

    /**
     * Where the bar shows by itself: one of POSITIONS, on which types, and whether also in lists of posts.
     *
     * @return array{position: string, post_types: string[], lists: bool}
     */
    public static function settings(): array
    {
        return (array) get_option(self::OPTION, []) + self::DEFAULTS;
    }

    /** A classic theme sends its head before the bar is rendered. */
    public static function enqueueStyles(): void
    {
        $post = Page::ownPost();
        if (CountedPosts::has($post) && self::wantsBar($post) && Page::runsScripts()) {
            Page::enqueueStyles(Stats::styles());
        }
    }

    /**
     * @param mixed $content a string, unless another filter has gone wrong
     * @return mixed
     */
    public static function addBar($content)
    {
        $post = get_post();
        if (!is_string($content) || !$post || !self::isPlaceFor($post) || Stats::isIn($content, $post->ID)) {
            return $content;
        }
        $bar = self::wantsBar($post) ? Stats::render([], $post->ID) : '';
        if ($bar === '') {
            // A theme that swaps the next post in takes its text, and not the footer.
            return is_singular() ? $content . View::render() : $content;
        }
        return self::settings()['position'] === 'before' ? $bar . $content : $content . $bar;
    }

    private static function printTopicBar(string $position): void
    {
        // A shortcode can also show a topic on another post's page.
        $topic = bbp_is_topic(Page::ownPostId()) ? Page::ownPost() : null;
        if ($topic && self::wantsBar($topic) && self::settings()['position'] === $position) {
            echo Stats::render([], $topic->ID);
        }
    }

    private static function wantsBar(\WP_Post $post): bool
    {
        $settings = self::settings();
        return $settings['position'] !== 'none' && in_array($post->post_type, (array) $settings['post_types'], true);
    }

    /** These filters also run for descriptions, excerpts and admin screens, where a bar would become stray text. */
    private static function isPlaceFor(\WP_Post $post): bool
    {
        if (is_admin() || is_embed() || Page::isInHeadOrExcerpt()) {
            return false;
        }
        $isContent = current_filter() === 'the_content';
        if ($isContent && !PostText::isBeingFiltered()) {
            return false;
        }
        if (is_singular()) {
            // A classic theme may also filter the text outside its loop. A block theme may have no loop.
            return $isContent && (in_the_loop() || wp_is_block_theme()) && $post->ID === Page::ownPostId();
        }
        return self::settings()['lists'] && (is_home() || is_archive() || is_search());
    }
}
