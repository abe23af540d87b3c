<?php

namespace WPTally\Admin\Points;

use WPTally\Admin\{Api, Form, Html, Members, PointTypes, Show};

/** Says what a refund will do, and asks first. */
final class Refund extends Tab
{
    public const VIEW = 'refund';
    public const UNDER = 'ledger';

    /**
     * An imported sale was not paid here, so only the right to read can be taken back.
     *
     * @param array<string, mixed> $sale
     */
    public static function verb(array $sale): string
    {
        return $sale['price'] ? _x('Refund', 'verb', 'wptally') : __('Lock again', 'wptally');
    }

    protected function actions(): array
    {
        return [];
    }

    protected function content(): Html
    {
        $sale = Api::get($this->path());
        $type = PointTypes::named($sale['type']);
        $facts = Show::facts([
            [__('Buyer', 'wptally'), Members::link($sale['user_id'])],
            [__('Post', 'wptally'), Show::post($sale['post_id'])],
            [__('Date', 'wptally'), Show::time($sale['at'])],
        ]);
        if ($sale['refunded_at']) {
            /* translators: %s: a date and a time */
            $done = sprintf(__('This was refunded on %s.', 'wptally'), Show::timeText($sale['refunded_at']));
            return Show::card('refund', __('Refunded', 'wptally'), $facts, Show::paragraphs($done));
        }
        $buyer = Members::name($sale['user_id']);
        /* translators: 1: a member's name, 2: an amount, such as "30 points" */
        $paid = __('%1$s gets %2$s back, and can no longer read the paid part.', 'wptally');
        /* translators: %s: a member's name */
        $imported = __('%s can no longer read it. It was bought in another plugin, so no points move.', 'wptally');
        /* translators: 1: a member's name, 2: an amount, such as "30 points" */
        $share = __('%1$s loses the author’s share of %2$s, even if that leaves a balance below 0.', 'wptally');
        $author = Members::name($sale['author_id']);
        return Show::card('refund', __('Take back this purchase?', 'wptally'), $facts, Form::post(
            Show::paragraphs(
                $sale['price'] ? sprintf($paid, $buyer, $type->amount($sale['price'])) : sprintf($imported, $buyer),
                $sale['share'] ? sprintf($share, $author, $type->amount($sale['share'])) : null
            ),
            Form::submit(self::verb($sale), Sales::url())
        ));
    }

    protected function save(): array
    {
        Api::send('POST', $this->path() . '/refund');
        return [__('The purchase was taken back.', 'wptally'), Sales::url()];
    }

    private function path(): string
    {
        return '/v1/admin/unlocks/' . absint($this->query->raw('sale'));
    }
}
