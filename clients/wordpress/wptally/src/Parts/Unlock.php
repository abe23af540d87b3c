<?php

namespace WPTally\Parts;

use WPTally\PointType;
use WPTally\Unlocks\{PaidPart, Rendering, Routes};

/** The teaser of a post's paid part. Its script sells the part, and puts it into the page for whoever may read it. */
final class Unlock extends Part
{
    public const NAME = 'unlock';
    protected const ATTRIBUTES = ['post' => ''];
    protected const HELPERS = ['words', 'login-link'];

    /** A template may have it for every post, so a post without a paid part is no mistake unless it is named. */
    public static function render(array $attributes = [], int $postId = 0): string
    {
        if (empty($attributes['post'])) {
            $attributes['post'] = $postId ?: CurrentPost::id();
            if (!PaidPart::exists($attributes['post'])) {
                return '';
            }
        }
        return parent::render($attributes, $postId);
    }

    public static function editorText(): array
    {
        return [
            'title' => __('Paid part', 'wptally'),
            'price' => __('Price', 'wptally'),
            'help' => __('Only buyers, the author and editors can read what is in this box.', 'wptally'),
            'noPrice' => __('Without a price it stays locked, and nobody can buy it.', 'wptally'),
            'badPrice' => __('To save the post, enter a whole number up to 1,000,000,000.', 'wptally'),
            'anyPost' => __('A post that has a paid part shows its price and a button here.', 'wptally'),
            'none' => __('Members can pay points to read more of this post.', 'wptally'),
            'exists' => __('This post has a paid part. To remove it, delete all that is inside its block.', 'wptally'),
            'add' => __('Add a paid part', 'wptally'),
            'edit' => __('Edit the paid part', 'wptally'),
        ];
    }

    /** Any post can be sold, also one of a type whose views are not counted. */
    protected static function settings(Attributes $given): ?array
    {
        $id = (int) $given->text('post');
        if ($id <= 0 || !PaidPart::exists($id)) {
            /* translators: %s: what a shortcode gives as a post's id */
            $message = __('No post with a paid part has the id “%s”.', 'wptally');
            $given->addMistake(sprintf($message, $given->text('post')));
            return null;
        }
        // Inside a paid part, it would load that part again without end.
        if (Rendering::isActive() || post_password_required($id)) {
            return null;
        }
        return ['post' => $id, 'loginUrl' => wp_login_url(), 'contentUrl' => Routes::pageUrl($id)];
    }

    protected static function text(array $settings): array
    {
        return [
            'teaser' => __('This post has a paid part.', 'wptally'),
            /* translators: %s: a price, such as "30 points" */
            'price' => __('Price: %s', 'wptally'),
            /* translators: %s: a price, such as "30 points" */
            'buy' => __('Unlock for %s', 'wptally'),
            'login' => __('Log in to unlock', 'wptally'),
            /* translators: %s: an amount, such as "30 points" */
            'balance' => __('You have %s.', 'wptally'),
            /* translators: %s: an amount, such as "30 points" */
            'lowBalance' => __('You have %s, which is not enough.', 'wptally'),
            'buying' => __('Unlocking…', 'wptally'),
            'bought' => __('Unlocked. You can read it here at any time.', 'wptally'),
            /* translators: %s: a price, such as "30 points" */
            'free' => __('You can read this as its author or an editor. Others pay %s.', 'wptally'),
            'freeNotForSale' => __('You can read this as its author or an editor. It is not for sale now.', 'wptally'),
            'notForSale' => __('It is not for sale now.', 'wptally'),
            'nothing_to_unlock' => __('This paid part is not available.', 'wptally'),
            'locked' => __('This paid part is not available.', 'wptally'),
            'insufficient_points' => __('Your balance is too low to unlock this.', 'wptally'),
            'price_changed' => __('The price has changed, so nothing was charged. Check the new price.', 'wptally'),
            'unauthorized' => __('Nothing was charged, because you are no longer logged in.', 'wptally'),
            'failed' => __('It is not unlocked yet. Please try again. You will not pay twice.', 'wptally'),
            'unknown' => __('This may have been unlocked. Try again to check. You will not pay twice.', 'wptally'),
            'loadFailed' => __('The paid part could not be loaded.', 'wptally'),
            'notLoaded' => __('You have unlocked this, but it could not be loaded.', 'wptally'),
        ] + PointType::partText();
    }

    protected static function body(array $settings): string
    {
        return sprintf(
            '<div class="tally-unlock-offer"><div class="tally-unlock-teaser">%s</div>'
            . '<div class="tally-unlock-action"><span class="tally-unlock-price" hidden></span>'
            . '<button type="button" class="tally-button tally-unlock-buy" disabled>···</button>'
            . '%s<span class="tally-unlock-balance"></span></div></div>',
            esc_html($settings['text']['teaser']),
            self::loginLink($settings)
        );
    }
}
