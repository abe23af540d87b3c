<?php

namespace WPTally\Admin\Points;

use WPTally\Admin\{Api, Connection, Export, Failure, Form, Html, Members, Show, Table};
use WPTally\Database;

/** One member's history in myCred or GamiPress, as `wptally import --all` brought it. */
final class OldLog extends Tab
{
    public const VIEW = 'old-log';
    public const POSITION = 16;
    public const UNDER = 'ledger';
    protected const PER_TYPE = true;

    /** It is listed only on a site that has such a log. */
    public static function label(): ?string
    {
        static $exists;
        $exists ??= (bool) Database::ignoringErrors(
            static fn (\wpdb $wpdb) => $wpdb->get_var('SELECT 1 FROM ' . Database::prefix() . 'tally_old_log LIMIT 1')
        );
        return $exists ? __('Old Log', 'wptally') : null;
    }

    protected function actions(): array
    {
        return [Export::button('old_log', __('Export Old Log', 'wptally'))];
    }

    protected function content(): Html
    {
        if ($this->query->text('member') === '') {
            return $this->search();
        }
        try {
            $userId = Members::find($this->query, 'member');
            $page = Api::get("/v1/admin/users/$userId/old-log", [
                'type' => $this->pointType()->key,
                'cursor' => $this->query->text('cursor'),
            ]);
        } catch (Failure $failure) {
            return Html::join(Show::notice('error', ...Connection::explain($failure)), $this->search($failure->field));
        }
        $columns = [
            'reason' => __('For', 'wptally'),
            'delta' => $this->pointType()->title(),
            'at' => __('Date', 'wptally'),
        ];
        $rows = array_map([self::class, 'row'], $page['entries']);
        return Html::join(
            $this->search(),
            Html::tag('h2', Members::name($userId)),
            Table::draw('old-log', $columns, $rows, __('No entries found.', 'wptally')),
            Table::pager($page['next'])
        );
    }

    private function search(string $faultyField = ''): Html
    {
        $purpose = __('A member’s history in the plugin that you used before. It changes no balance.', 'wptally');
        return Html::join(
            Html::tag('div', ['style' => 'clear: both'], Show::paragraphs($purpose)),
            Form::get('points', Html::tag(
                'div.wptally-filters',
                Form::hidden('view', self::VIEW),
                Form::hidden('type', $this->pointType()->key),
                (new Form($this->query, $faultyField))->search('member', __('Member', 'wptally')),
                Html::tag('button.button', __('Show', 'wptally'))
            ))
        );
    }

    /**
     * @param array<string, mixed> $entry
     * @return array<string, mixed>
     */
    private static function row(array $entry): array
    {
        $delta = Show::change($entry['delta']);
        return [
            'reason' => [
                $entry['text'] === '' ? '—' : $entry['text'],
                Html::tag('span.wptally-phone', $delta),
                $entry['post_id'] ? Html::tag('p.description', Show::post($entry['post_id'])) : null,
            ],
            'delta' => $delta,
            'at' => Show::time($entry['at']),
        ];
    }
}
