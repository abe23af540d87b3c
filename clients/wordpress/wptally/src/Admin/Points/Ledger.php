<?php

namespace WPTally\Admin\Points;

use WPTally\Admin\{Api, Connection, Export, Failure, Form, Html, Members, PointTypes, Show, Table};
use WPTally\PointType;

/** Every entry, newest first, with search and filters. */
final class Ledger extends Tab
{
    public const VIEW = 'ledger';
    public const POSITION = 10;
    protected const PER_TYPE = true;

    public static function label(): string
    {
        return __('Ledger', 'wptally');
    }

    protected static function subLabel(): string
    {
        return __('Entries', 'wptally');
    }

    protected function actions(): array
    {
        return [...parent::actions(), Export::button('check_ins', __('Export Check-ins', 'wptally'))];
    }

    protected function content(): Html
    {
        $type = $this->pointType();
        try {
            $userId = $this->memberId();
            $page = Api::get('/v1/admin/ledger', [
                'type' => $type->key,
                'user_id' => $userId,
                'search' => $this->query->text('s'),
                'kind' => $this->query->text('kind'),
                'object' => $this->query->text('object'),
                'from' => $this->query->ascii('from'),
                'to' => $this->query->ascii('to'),
                'cursor' => $this->query->text('cursor'),
            ]);
        } catch (Failure $failure) {
            return Html::join(Show::notice('error', ...Connection::explain($failure)), $this->filters($failure->field));
        }
        $entries = $page['entries'];
        cache_users(array_filter([...array_column($entries, 'user_id'), ...array_column($entries, 'other_user_id')]));
        $columns = [
            'member' => __('Member', 'wptally'),
            'delta' => $type->title(),
            'balance' => __('Balance', 'wptally'),
            'kind' => __('Kind', 'wptally'),
            'reason' => __('For', 'wptally'),
            'at' => __('Date', 'wptally'),
        ];
        $rows = array_map([self::class, 'row'], $entries);
        return Html::join(
            $userId && Members::exists($userId) ? self::balance($userId, $type) : null,
            $this->filters(),
            Table::draw('ledger', $columns, $rows, __('No entries found.', 'wptally')),
            Table::pager($page['next'])
        );
    }

    private function memberId(): ?int
    {
        // A deleted user's entries stay, so an id needs no user.
        if (preg_match('/^#([1-9]\d{0,17})$/', $this->query->ascii('member'), $id)) {
            return (int) $id[1];
        }
        return $this->query->text('member') === '' ? null : Members::find($this->query, 'member');
    }

    private static function balance(int $userId, PointType $type): Html
    {
        $balance = Api::get("/v1/admin/users/$userId/ledger", ['type' => $type->key, 'limit' => 1])['balance'];
        $amount = Html::tag('strong', $type->amount($balance));
        /* translators: 1: a member's name, 2: an amount, such as "5 points" */
        $sentence = Html::format(__('%1$s has %2$s.', 'wptally'), Members::name($userId), $amount);
        $adjustUrl = Adjust::url($type, ['member' => "#$userId"]);
        return Html::tag(
            'p.wptally-balance',
            Html::tag('span', $sentence),
            Html::link($adjustUrl, __('Adjust', 'wptally'), 'button')
        );
    }

    private function filters(string $faultyField = ''): Html
    {
        $form = new Form($this->query, $faultyField);
        $day = static fn (string $name, string $label): Html
            => Html::tag('label', "$label ", $form->input($name, ['type' => 'date', 'class' => '']));
        return Form::get('points', Html::tag(
            'div.wptally-filters',
            $this->query->key('type') === '' ? null : Form::hidden('type', $this->query->key('type')),
            $form->search('s', __('Name, title or reason', 'wptally')),
            $form->search('member', __('Member', 'wptally')),
            $form->select('kind', __('Kind', 'wptally'), ['' => __('All kinds', 'wptally')] + self::kinds()),
            $form->select('object', __('For', 'wptally'), [
                '' => __('For anything', 'wptally'),
                'post' => __('For posts', 'wptally'),
                'comment' => __('For comments', 'wptally'),
            ]),
            $day('from', _x('From', 'date', 'wptally')),
            $day('to', _x('To', 'date', 'wptally')),
            Html::tag('button.button', ['id' => 'wptally-filter'], __('Filter', 'wptally'))
        ));
    }

    /**
     * @param array<string, mixed> $entry
     * @return array<string, mixed>
     */
    private static function row(array $entry): array
    {
        $delta = Show::change($entry['delta']);
        $member = Html::tag('strong', Members::link($entry['user_id'], PointTypes::named($entry['type'])));
        return [
            'member' => [$member, Html::tag('span.wptally-phone', $delta)],
            'delta' => $delta,
            'balance' => Show::number($entry['balance']),
            'kind' => Entry::kind($entry),
            'reason' => Entry::purpose($entry),
            'at' => Show::time($entry['at']),
        ];
    }

    /** @return array<string, string> */
    public static function kinds(): array
    {
        return [
            'credit' => _x('Earned', 'ledger entry', 'wptally'),
            'reversal' => _x('Taken back', 'ledger entry', 'wptally'),
            'restoration' => _x('Restored', 'ledger entry', 'wptally'),
            'adjustment' => _x('Adjustment', 'ledger entry', 'wptally'),
            'outside' => _x('Outside change', 'ledger entry', 'wptally'),
            'opening' => _x('Opening balance', 'ledger entry', 'wptally'),
            'import' => _x('Imported', 'ledger entry', 'wptally'),
            'unlock' => _x('Unlock', 'ledger entry', 'wptally'),
            'sale' => _x('Sale', 'ledger entry', 'wptally'),
            'transfer' => _x('Transfer', 'ledger entry', 'wptally'),
        ];
    }
}
