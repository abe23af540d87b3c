<?php

namespace WPTally\Admin\Polls;

use WPTally\Admin\{Api, Export, Form, Html, Menu, Screen, Show, Table};
use WPTally\Polls\{BuiltInPoll, Words};

/** The polls, newest first, with search, closing and reopening. */
final class Listing extends Screen
{
    private const PAGE_SIZE = 20;

    protected function heading(): string
    {
        return __('Polls', 'wptally');
    }

    protected function actions(): array
    {
        return [
            self::action(Menu::url('polls', ['view' => 'edit']), __('New Poll', 'wptally')),
            Export::button('votes', __('Export All Votes', 'wptally')),
        ];
    }

    protected function content(): Html
    {
        $columns = [
            'question' => __('Question', 'wptally'),
            'state' => __('Status', 'wptally'),
            'total' => __('Votes', 'wptally'),
            'results' => __('Results', 'wptally'),
        ];
        $page = Api::get('/v1/admin/polls', [
            'order' => 'newest',
            'search' => $this->query->text('s'),
            'cursor' => $this->query->text('cursor'),
            'limit' => self::PAGE_SIZE,
        ]);
        $rows = array_map([self::class, 'row'], array_map([Poll::class, 'translated'], $page['polls']));
        return Html::join(
            $this->searchForm(),
            Table::draw('polls', $columns, $rows, __('No polls found.', 'wptally')),
            Table::pager($page['next'])
        );
    }

    private function searchForm(): Html
    {
        $label = __('Search polls', 'wptally');
        return Form::get('polls', Html::tag(
            'div.wptally-filters',
            (new Form($this->query))->input('s', ['type' => 'search', 'class' => '', 'aria-label' => $label]),
            Html::tag('button.button', $label)
        ));
    }

    protected function save(): ?array
    {
        $path = Poll::path($this->posted->raw('poll'));
        $requests = [
            'close' => [['open' => false], __('Poll closed.', 'wptally')],
            'reopen' => [['open' => true], __('Poll reopened.', 'wptally')],
            'extend' => [['open' => true, 'closes_at' => null], __('Poll reopened.', 'wptally')],
        ];
        if (!isset($requests[$this->posted->raw('do')])) {
            return null;
        }
        [$body, $message] = $requests[$this->posted->raw('do')];
        Api::send('PUT', $path, $body);
        $place = array_filter(['s' => $this->query->text('s'), 'cursor' => $this->query->text('cursor')], 'strlen');
        return [$message, Menu::url('polls', $place)];
    }

    /**
     * @param array<string, mixed> $poll
     * @return array<string, mixed>
     */
    private static function row(array $poll): array
    {
        $key = $poll['poll'];
        $url = static fn (string $view): string => Menu::url('polls', ['view' => $view, 'poll' => $key]);
        $button = static fn (string $do, string $label): Html => Table::button($label, ['do' => $do, 'poll' => $key]);
        $hasExpired = $poll['closes_at'] && strtotime($poll['closes_at']) <= time();
        $isDeletable = !$poll['total'] && $key !== BuiltInPoll::KEY;
        return [
            'question' => [
                Html::tag('strong', Html::link($url('edit'), $poll['question'], 'row-title')),
                Html::tag('p', Html::tag('code', "[tally_poll poll=\"$key\"]")),
                Html::tag('p.description', Words::scopes()[$poll['scope']], ' · ', Words::voters()[$poll['voters']]),
            ],
            'state' => self::state($poll),
            'total' => Show::number($poll['total']),
            'results' => $poll['total'] ? Poll::bars($poll['options'], $poll) : __('No votes yet', 'wptally'),
            'actions' => array_filter([
                'edit' => Html::link($url('edit'), __('Edit', 'wptally')),
                'results' => Html::link(
                    $url('results'),
                    $poll['scope'] === 'site' ? __('Results', 'wptally') : __('Results by post', 'wptally')
                ),
                'switch' => $poll['state'] !== 'closed'
                    ? $button('close', _x('Close', 'poll', 'wptally'))
                    : $button($hasExpired ? 'extend' : 'reopen', __('Reopen', 'wptally')),
                'delete' => $isDeletable ? Html::link($url('delete'), __('Delete', 'wptally')) : null,
            ]),
        ];
    }

    /** @param array<string, mixed> $poll */
    private static function state(array $poll): Html
    {
        if ($poll['state'] === 'scheduled') {
            /* translators: %s: a date and time */
            $from = Html::format(__('Opens %s', 'wptally'), Show::time($poll['opens_at']));
            $badge = Show::badge('quiet', _x('Scheduled', 'poll', 'wptally'));
            return Html::join($badge, Html::tag('p.description', $from));
        }
        if ($poll['state'] === 'closed') {
            return Show::badge('quiet', _x('Closed', 'poll', 'wptally'));
        }
        $until = $poll['closes_at']
            /* translators: %s: a date and time */
            ? Html::tag('p.description', Html::format(__('Until %s', 'wptally'), Show::time($poll['closes_at'])))
            : null;
        return Html::join(Show::badge('good', _x('Open', 'poll', 'wptally')), $until);
    }
}
