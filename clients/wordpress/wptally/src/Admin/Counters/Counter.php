<?php

namespace WPTally\Admin\Counters;

use WPTally\Admin\{Failure, Html, Menu, Show};

/** What the counter screens share. */
final class Counter
{
    public static function path(string $key): string
    {
        if (!preg_match('/^[a-z0-9][a-z0-9_-]{0,63}$/Di', $key)) {
            $message = __('A counter’s ID is up to 64 of a–z and 0–9, and of - and _ after the first.', 'wptally');
            throw Failure::inField('key', $message);
        }
        return "/v1/admin/counters/$key";
    }

    /** @param array<string, int|string> $query */
    public static function url(string $view, string $key, array $query = []): string
    {
        return Menu::url('counters', ['view' => $view, 'counter' => $key] + $query);
    }

    public static function badge(string $mode): Html
    {
        return $mode === 'live'
            ? Show::badge('good', _x('LIVE', 'counter', 'wptally'))
            : Show::badge('warning', _x('TEST', 'counter', 'wptally'));
    }

    /**
     * A live number as visitors get it.
     *
     * @param array<string, mixed> $counter
     */
    public static function format(array $counter, int $number): string
    {
        return $counter['shown_prefix'] . zeroise($number, $counter['digits']);
    }

    /** @param array<string, mixed> $counter */
    public static function nextLive(array $counter): string
    {
        return self::format($counter, $counter['live_current'] + 1);
    }

    public static function serial(string $formatted): Html
    {
        return Html::tag('strong.wptally-serial', ['dir' => 'auto'], $formatted);
    }

    /**
     * Names the year that a yearly counter is shown in, as a query or a change. It is empty for any other counter.
     *
     * @param array<string, mixed> $counter
     * @return array{year?: int}
     */
    public static function year(array $counter): array
    {
        return wp_array_slice_assoc($counter, ['year']);
    }

    /** @param array<string, mixed> $counter */
    public static function isStopped(array $counter): bool
    {
        return isset($counter['raise_to']) || isset($counter['reset_to']);
    }

    /**
     * @param array<string, mixed> $counter
     * @return Html[] one if the counter has stopped, and one for each of its other years that is behind
     */
    public static function stoppedNotices(array $counter): array
    {
        $notices = isset($counter['reset_to']) ? [self::lostResetNotice($counter)] : [];
        foreach ($counter['years'] ?? [$counter] as $series) {
            if ($series['raise_to'] !== null) {
                $notices[] = self::stoppedNotice($counter, $series);
            }
        }
        return $notices;
    }

    /** @param array<string, mixed> $counter */
    private static function lostResetNotice(array $counter): Html
    {
        /* translators: %s: a counter's name */
        $why = __('“%s” has stopped: a restored backup has undone a change of “Start again from 1”.', 'wptally');
        $link = Html::link(self::url('edit', $counter['counter_key']), __('Make that change again', 'wptally'));
        return Show::notice('warning', sprintf($why, $counter['name']), $link);
    }

    /**
     * @param array<string, mixed> $counter
     * @param array<string, mixed> $series the counter itself, or one of its years
     */
    private static function stoppedNotice(array $counter, array $series): Html
    {
        [$why, $action] = self::year($series) === self::year($counter) ? [
            /* translators: 1: a counter's name, 2: a number, 3: a higher number */
            __('“%1$s” has stopped: it is at %2$s, but %3$s was issued. Was a backup restored?', 'wptally'),
            __('Raise the counter to carry on', 'wptally'),
        ] : [
            /* translators: 1: a counter's name, 2: a number, 3: a higher number, 4: a year */
            __('In %4$s, “%1$s” is at %2$s, but %3$s was issued. Was a backup restored?', 'wptally'),
            __('Raise that year, to record the lost numbers', 'wptally'),
        ];
        [$current, $issued] = [Show::number($series['live_current']), Show::number($series['raise_to'])];
        return Show::notice(
            'warning',
            sprintf($why, $counter['name'], $current, $issued, $series['year'] ?? ''),
            Html::link(self::url('raise', $counter['counter_key'], self::year($series)), $action)
        );
    }
}
