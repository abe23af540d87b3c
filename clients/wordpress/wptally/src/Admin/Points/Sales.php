<?php

namespace WPTally\Admin\Points;

use WPTally\Admin\{Api, Connection, Export, Failure, Form, Html, Members, PointTypes, Show, Table};

/** Every purchase of a paid part, newest first. */
final class Sales extends Tab
{
    public const VIEW = 'sales';
    public const POSITION = 12;
    public const UNDER = 'ledger';

    public static function label(): string
    {
        return __('Sales', 'wptally');
    }

    protected function actions(): array
    {
        return [Export::button('unlocks', __('Export Sales', 'wptally'))];
    }

    protected function content(): Html
    {
        try {
            $page = Api::get('/v1/admin/unlocks', [
                'user_id' => $this->query->text('member') === '' ? null : Members::find($this->query, 'member'),
                'post_id' => $this->postId(),
                'cursor' => $this->query->text('cursor'),
            ]);
        } catch (Failure $failure) {
            return Html::join(Show::notice('error', ...Connection::explain($failure)), $this->filters($failure->field));
        }
        cache_users([...array_column($page['unlocks'], 'user_id'), ...array_column($page['unlocks'], 'author_id')]);
        _prime_post_caches(array_column($page['unlocks'], 'post_id'), false, false);
        $columns = [
            'member' => __('Buyer', 'wptally'),
            'post' => __('Post', 'wptally'),
            'price' => __('Price', 'wptally'),
            'share' => __('Author’s share', 'wptally'),
            'at' => __('Date', 'wptally'),
        ];
        $ifEmpty = __('No sales found. An author can add a paid part to a post in the editor.', 'wptally');
        return Html::join(
            $this->filters(),
            Table::draw('sales', $columns, array_map([self::class, 'row'], $page['unlocks']), $ifEmpty),
            Table::pager($page['next'])
        );
    }

    /** The post that the filter names by its id or its address. */
    private function postId(): ?int
    {
        $typed = $this->query->ascii('post');
        $id = preg_match('/^#? ?(\d{1,18})$/', $typed, $match) ? (int) $match[1] : url_to_postid($typed);
        if ($typed !== '' && !$id) {
            throw Failure::inField('post', __('Enter a post’s ID or address.', 'wptally'));
        }
        return $typed === '' ? null : $id;
    }

    private function filters(string $faultyField = ''): Html
    {
        $form = new Form($this->query, $faultyField);
        return Form::get('points', Form::hidden('view', self::VIEW), Html::tag(
            'div.wptally-filters',
            $form->search('member', __('Buyer', 'wptally')),
            $form->search('post', __('Post ID or address', 'wptally')),
            Html::tag('button.button', ['id' => 'wptally-filter'], __('Filter', 'wptally'))
        ));
    }

    /**
     * @param array<string, mixed> $sale
     * @return array<string, mixed>
     */
    private static function row(array $sale): array
    {
        $type = PointTypes::named($sale['type']);
        $refund = Html::link(Refund::url(null, ['sale' => $sale['id']]), Refund::verb($sale), 'wptally-refund');
        $state = $sale['refunded_at'] ? Show::badge('quiet', __('Refunded', 'wptally')) : null;
        return [
            'member' => [Html::tag('strong', Members::link($sale['user_id'])), ' ', $state],
            'post' => Show::post($sale['post_id']),
            'price' => $sale['source'] ? _x('Imported', 'ledger entry', 'wptally') : $type->amount($sale['price']),
            'share' => $sale['share']
                ? [$type->amount($sale['share']), Html::tag('p.description', Members::link($sale['author_id']))]
                : '—',
            'at' => Show::time($sale['at']),
        ] + ($state ? [] : ['actions' => ['refund' => $refund]]);
    }
}
