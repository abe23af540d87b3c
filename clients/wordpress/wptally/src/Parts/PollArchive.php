<?php

namespace WPTally\Parts;

/** The site-wide polls with their results, newest first. */
final class PollArchive extends Part
{
    public const NAME = 'poll-archive';
    protected const ATTRIBUTES = ['limit' => 10];
    protected const HELPERS = ['rows', 'poll-view'];

    private const MAX_POLLS = 100;

    public static function styles(): array
    {
        return ['base', Poll::NAME, self::NAME];
    }

    protected static function settings(Attributes $given): ?array
    {
        return ['limit' => $given->number('limit', self::MAX_POLLS)];
    }

    protected static function text(array $settings): array
    {
        return [
            'empty' => __('No votes yet', 'wptally'),
            'none' => __('No polls yet.', 'wptally'),
            'more' => __('Show older polls', 'wptally'),
            'loadFailed' => __('The polls could not be loaded.', 'wptally'),
        ] + Poll::resultText();
    }

    protected static function body(array $settings): string
    {
        return '<div class="tally-poll-archive-list" role="list"><div class="tally-poll-archive-item" role="listitem">'
            . '<div class="tally-poll-archive-title"><bdi class="tally-poll-question">···</bdi></div>'
            . '<div class="tally-poll-options" role="list"><div class="tally-poll-archive-option" role="listitem">'
            . '<span class="tally-poll-bar" hidden></span>'
            . '<span class="tally-poll-choice"><bdi class="tally-poll-label">···</bdi></span>'
            . '<span class="tally-poll-percent" hidden></span></div></div>'
            . '<div class="tally-poll-archive-facts"></div></div></div>';
    }

    protected static function actions(array $settings): string
    {
        return self::hiddenButton('tally-poll-archive-more', $settings['text']['more']) . parent::actions($settings);
    }
}
