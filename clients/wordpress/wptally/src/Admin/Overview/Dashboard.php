<?php

namespace WPTally\Admin\Overview;

use WPTally\Admin\{Api, Connection, Html, Jobs, Members, PointTypes, Readers, Screen, Show, Views};
use WPTally\Config;
use WPTally\Webhook;

/** How the site is doing, and whether the sidecar is. */
final class Dashboard extends Screen
{
    private const TOP = 5;

    protected function heading(): string
    {
        return __('Tally', 'wptally');
    }

    protected function content(): Html
    {
        $status = Connection::status();
        $periods = self::periods();
        $period = isset($periods[$this->query->raw('period')]) ? $this->query->raw('period') : '30d';
        $top = ['period' => $period, 'limit' => self::TOP];
        $posts = static fn (string $by): Html => self::ranking(array_map(
            static fn (array $post): array => [Show::post($post['post_id']), $post['count']],
            Api::get('/v1/top', ['by' => $by] + $top)['posts']
        ));
        $type = PointTypes::chosen($this->query);
        $members = self::ranking(array_map(
            static fn (array $member): array => [Members::link($member['user_id'], $type), $member['points']],
            Api::get('/v1/leaderboard', ['type' => $type->key] + $top)['members']
        ));
        return Html::join(
            self::warnings($status),
            self::problems($status['jobs']),
            Views\Chart::card('/v1/admin/stats/history'),
            self::periodLinks($period),
            Html::tag(
                'div.wptally-cards',
                Show::card('most-viewed', __('Most viewed', 'wptally'), $posts('views')),
                Show::card('most-liked', __('Most liked', 'wptally'), $posts('likes')),
                Show::card('top-members', __('Top members', 'wptally'), PointTypes::links($type->key), $members)
            ),
            Html::tag('div.wptally-cards', self::connection($status), self::jobs($status['jobs']))
        );
    }

    /** @return array<string, string> */
    private static function periods(): array
    {
        return [
            'today' => __('Today', 'wptally'),
            '7d' => __('7 days', 'wptally'),
            '30d' => __('30 days', 'wptally'),
            'all' => __('All time', 'wptally'),
        ];
    }

    private static function periodLinks(string $chosen): Html
    {
        $links = [];
        foreach (self::periods() as $period => $label) {
            $current = $period === $chosen ? ['class' => 'current', 'aria-current' => 'page'] : [];
            $link = Html::tag('a', ['href' => esc_url_raw(add_query_arg('period', $period))] + $current, $label);
            $links[] = Html::tag('li', $links ? "\u{A0}| " : '', $link);
        }
        return Html::tag('ul.subsubsub.wptally-periods', $links);
    }

    /** @param array<array{Html, int}> $ranked best first */
    private static function ranking(array $ranked): Html
    {
        if (!$ranked) {
            return Html::tag('p.description', __('Nothing in this period yet.', 'wptally'));
        }
        return Html::tag('ol.wptally-ranking', array_map(static fn (array $item): Html => Html::tag(
            'li',
            ['style' => sprintf('--share: %.1F%%', 100 * $item[1] / max(1, $ranked[0][1]))],
            Html::tag('span', $item[0]),
            Html::tag('strong', Show::number($item[1]))
        ), $ranked));
    }

    /** @param array<string, mixed> $status */
    private static function warnings(array $status): Html
    {
        return Html::join(
            empty($status['unlisted_proxies'])
                ? null
                : self::warning(...Connection::explainProxies($status['unlisted_proxies'])),
            empty($status['notices']) ? null : self::warning(...Connection::explainNotices($status['notices']))
        );
    }

    /** @param array<string|Html> $paragraphs */
    private static function warning(string $headline, array $paragraphs): Html
    {
        return Show::notice('warning', Html::tag('strong', $headline), ...$paragraphs);
    }

    /** @param array<array<string, mixed>> $jobs */
    private static function problems(array $jobs): Html
    {
        $notices = [];
        foreach ($jobs as $job) {
            $problems = Jobs::problems($job);
            if ($problems) {
                /* translators: %s: a job's name, such as "credit" */
                $headline = sprintf(__('The “%s” job needs attention', 'wptally'), $job['job']);
                $notices[] = self::warning($headline, $problems);
            }
        }
        return Html::join($notices);
    }

    /** @param array<string, mixed> $status */
    private static function connection(array $status): Html
    {
        $failure = Webhook::lastFailure();
        /* translators: 1: such as "5 mins ago", 2: an error message */
        $failed = __('The last one failed %1$s, which the jobs make up for. %2$s', 'wptally');
        $webhook = $failure
            ? sprintf($failed, Show::ago($failure['at']), $failure['detail'])
            : __('No failure', 'wptally');
        $facts = Show::facts([
            [__('Status', 'wptally'), Show::badge('good', __('Connected', 'wptally'))],
            [__('Version', 'wptally'), $status['version']],
            [__('Address', 'wptally'), Html::tag('code', Config::networkUrl())],
            [__('Public URL', 'wptally'), Html::tag('code', Config::publicUrl())],
            [__('Webhooks', 'wptally'), $webhook],
            [__('Lists are for', 'wptally'), Readers::labels()[$status['readers'] ?? 'everyone']],
            [__('WeChat login', 'wptally'), $status['wechat_login'] ? __('On', 'wptally') : __('Off', 'wptally')],
        ]);
        $health = Html::link(admin_url('site-health.php'), __('Check the whole set-up in Site Health', 'wptally'));
        return Show::card('connection', __('Connection', 'wptally'), $facts, Show::paragraphs($health));
    }

    /** @param array<array<string, mixed>> $jobs */
    private static function jobs(array $jobs): Html
    {
        $draw = static fn (array $job): Html => Html::tag(
            'li',
            Html::tag('div', [
                Html::tag('strong', $job['job']),
                $job['schedule'] === 'off' ? null : [' ', Html::tag('code', $job['schedule'])],
                Html::tag('p.description', Jobs::purpose($job['job'])),
            ]),
            Html::tag('div', [
                Show::badge(...Jobs::state($job)),
                Html::tag('p.description', $job['last_run']
                    ? Show::ago(strtotime($job['last_run']))
                    : __('Not run yet', 'wptally')),
            ])
        );
        return Show::card('jobs', __('Jobs', 'wptally'), Html::tag('ul.wptally-jobs', array_map($draw, $jobs)));
    }
}
