<?php

namespace WPTally\Parts;

use WPTally\Plural;
use WPTally\PointType;

/** The daily check-in: its button, the visitor's streak, and the month's calendar. */
final class CheckIn extends Part
{
    public const NAME = 'check-in';
    protected const ATTRIBUTES = ['calendar' => 'yes'];
    protected const HELPERS = ['words', 'login-link'];

    private const MOST_WEEKS = 6;

    public static function editorText(): array
    {
        return ['calendar' => __('Show the month’s calendar', 'wptally')];
    }

    protected static function settings(Attributes $given): ?array
    {
        return [
            'showsCalendar' => $given->flag('calendar'),
            'firstWeekday' => absint(get_option('start_of_week')) % 7,
            'loginUrl' => wp_login_url(),
        ];
    }

    protected static function text(array $settings): array
    {
        return [
            'button' => __('Check in', 'wptally'),
            'buttonDone' => __('Checked in today', 'wptally'),
            'mark' => _x('checked in', 'a day in the calendar', 'wptally'),
            /* translators: %s: a number of days */
            'streak' => Plural::forScript(_n_noop('%s day in a row', '%s days in a row', 'wptally')),
            'noStreak' => __('Start a streak today', 'wptally'),
            /* translators: %s: an amount, such as "5 points" */
            'paysToday' => __('Today’s check-in pays %s.', 'wptally'),
            /* translators: %s: an amount, such as "5 points" */
            'paysTomorrow' => __('Come back tomorrow for %s.', 'wptally'),
            'sending' => __('Checking in…', 'wptally'),
            /* translators: %s: an amount, such as "5 points" */
            'paid' => __('You have checked in, and got %s.', 'wptally'),
            'saved' => __('You have checked in.', 'wptally'),
            'repeated' => __('You had already checked in today.', 'wptally'),
            'guest' => __('Members can check in here each day.', 'wptally'),
            'login' => __('Log in to check in', 'wptally'),
            'check_in_off' => __('There is no daily check-in at the moment.', 'wptally'),
            'loggedOut' => __('Not saved, because you are no longer logged in.', 'wptally'),
            'failed' => __('Your check-in did not go through. Please try again.', 'wptally'),
            'unknown' => __('Your check-in may not have been saved. It is safe to try again.', 'wptally'),
            'loadFailed' => __('Your check-ins could not be loaded.', 'wptally'),
        ] + PointType::partText();
    }

    protected static function body(array $settings): string
    {
        return '<div class="tally-check-in-head"><div class="tally-check-in-facts">'
            . '<bdi class="tally-check-in-streak">···</bdi> <bdi class="tally-check-in-next"></bdi></div>'
            . '<div><button type="button" class="tally-button tally-check-in-button" disabled>'
            . esc_html($settings['text']['button']) . '</button></div></div>'
            . ($settings['showsCalendar'] ? self::calendar($settings) : '');
    }

    protected static function actions(array $settings): string
    {
        return self::loginLink($settings) . parent::actions($settings);
    }

    /**
     * An empty month, since a cached page cannot know which one it is.
     *
     * @param array<string, mixed> $settings
     */
    private static function calendar(array $settings): string
    {
        global $wp_locale;
        $headings = '';
        for ($column = 0; $column < 7; $column++) {
            $weekday = $wp_locale->get_weekday(($settings['firstWeekday'] + $column) % 7);
            $initial = $wp_locale->get_weekday_initial($weekday);
            $headings .= sprintf('<th scope="col" aria-label="%s">%s</th>', esc_attr($weekday), esc_html($initial));
        }
        $day = '<td><span class="tally-check-in-day"></span><span class="tally-check-in-mark" role="img" aria-label="'
            . esc_attr($settings['text']['mark']) . '" hidden>✓</span></td>';
        $weeks = str_repeat('<tr>' . str_repeat($day, 7) . '</tr>', self::MOST_WEEKS);
        return '<table class="tally-check-in-calendar"><caption>···</caption>'
            . "<thead><tr>$headings</tr></thead><tbody>$weeks</tbody></table>";
    }
}
