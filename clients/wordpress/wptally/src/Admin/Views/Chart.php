<?php

namespace WPTally\Admin\Views;

use WPTally\Admin\{Api, Html, Show};

/** Views and likes by day, as bars in plain HTML. Each has its own scale, or likes would be too small to see. */
final class Chart
{
    /** @param string $path a history route */
    public static function card(string $path): Html
    {
        $days = Api::get($path)['days'];
        $labels = array_map(static fn (array $day): string => self::label($day['day']), $days);
        $ticks = [$labels[0], $labels[intdiv(count($labels), 2)], end($labels)];
        return Show::card(
            'chart',
            /* translators: %d: a number of days */
            sprintf(_n('Last %d day', 'Last %d days', count($days), 'wptally'), count($days)),
            self::series('views', __('Views', 'wptally'), array_column($days, 'views'), $labels),
            self::series('likes', __('Likes', 'wptally'), array_column($days, 'likes'), $labels),
            Html::tag('div.wptally-ticks', ['aria-hidden' => 'true'], array_map(
                static fn (string $tick): Html => Html::tag('span', $tick),
                $ticks
            ))
        );
    }

    /**
     * @param int[] $counts
     * @param string[] $labels
     */
    private static function series(string $name, string $title, array $counts, array $labels): Html
    {
        $ceiling = self::roundUp(max($counts));
        $bar = static fn (int $count, string $label): Html => Html::tag(
            'li',
            ['style' => sprintf('--share: %.1F%%', 100 * max(0, $count) / $ceiling)],
            Html::tag('span', "$label: ", Html::tag('strong', Show::number($count)))
        );
        return Html::tag(
            "div.wptally-series.wptally-series-$name",
            Html::tag('h3', $title, Html::tag('strong', Show::number(array_sum($counts)))),
            Html::tag('ol', ['data-ceiling' => Show::number($ceiling)], array_map($bar, $counts, $labels))
        );
    }

    /** A round number for the top of the scale, such as 450 for 437. */
    private static function roundUp(int $highest): int
    {
        $step = max(5, intdiv(10 ** (strlen((string) $highest) - 1), 2));
        return max(1, intdiv($highest + $step - 1, $step)) * $step;
    }

    private static function label(string $day): string
    {
        /* translators: a day on a chart; see https://www.php.net/manual/datetime.format.php */
        return wp_date(__('M j', 'wptally'), strtotime("$day UTC"), new \DateTimeZone('UTC'));
    }
}
