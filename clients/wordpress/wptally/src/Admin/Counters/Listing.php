<?php

namespace WPTally\Admin\Counters;

use WPTally\Admin\{Api, Export, Html, Menu, Screen, Show, Table};

/** Every counter, with disabling and enabling. */
final class Listing extends Screen
{
    protected function heading(): string
    {
        return __('Counters', 'wptally');
    }

    protected function actions(): array
    {
        return [
            self::action(Menu::url('counters', ['view' => 'edit']), __('New Counter', 'wptally')),
            Export::button('issues', __('Export Issues', 'wptally')),
        ];
    }

    protected function content(): Html
    {
        $page = Api::get('/v1/admin/counters', ['cursor' => $this->query->raw('cursor')]);
        $columns = [
            'name' => __('Name', 'wptally'),
            'key' => __('ID', 'wptally'),
            'state' => __('Status', 'wptally'),
            'current' => __('Current', 'wptally'),
            'digits' => __('Digits', 'wptally'),
            'cooldown' => __('Cooldown', 'wptally'),
        ];
        $rows = array_map([self::class, 'row'], $page['counters']);
        return Html::join(
            array_map([Counter::class, 'stoppedNotices'], $page['counters']),
            Table::draw('counters', $columns, $rows, __('No counters yet. Each campaign gets its own.', 'wptally')),
            Table::pager($page['next'])
        );
    }

    protected function save(): array
    {
        $path = Counter::path($this->posted->raw('counter'));
        $enabled = $this->posted->isOn('enabled');
        Api::send('PUT', $path, compact('enabled'));
        $message = $enabled ? __('Counter enabled.', 'wptally') : __('Counter disabled.', 'wptally');
        return [$message, Menu::url('counters')];
    }

    /**
     * @param array<string, mixed> $counter
     * @return array<string, mixed>
     */
    private static function row(array $counter): array
    {
        $key = $counter['counter_key'];
        $link = static fn (string $view, string $label): Html => Html::link(Counter::url($view, $key), $label);
        $state = [
            Counter::badge($counter['mode']),
            $counter['enabled'] ? null : [' ', Show::badge('quiet', _x('Disabled', 'counter', 'wptally'))],
            Counter::isStopped($counter) ? [' ', Show::badge('bad', _x('Stopped', 'counter', 'wptally'))] : null,
        ];
        return [
            'name' => [
                Html::tag('strong', Html::link(Counter::url('edit', $key), $counter['name'], 'row-title')),
                Html::tag('span.wptally-phone', $state),
            ],
            'key' => Html::tag('code', $key),
            'state' => $state,
            'current' => Html::tag('span.wptally-serial', $counter['formatted']),
            'digits' => $counter['digits'],
            'cooldown' => $counter['cooldown_hours']
                ? Show::hours($counter['cooldown_hours'])
                : _x('None', 'cooldown', 'wptally'),
            'actions' => [
                'edit' => $link('edit', __('Edit', 'wptally')),
                'find' => $link('find', __('Find a number', 'wptally')),
                'mode' => $link('mode', $counter['mode'] === 'live'
                    ? __('Back to test', 'wptally')
                    : __('Go live', 'wptally')),
                'switch' => $counter['enabled']
                    ? Table::button(__('Disable', 'wptally'), ['counter' => $key, 'enabled' => '0'])
                    : Table::button(__('Enable', 'wptally'), ['counter' => $key, 'enabled' => '1']),
            ],
        ];
    }
}
