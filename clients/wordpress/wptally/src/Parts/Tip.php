<?php

namespace WPTally\Parts;

use WPTally\Admin\Limits;
use WPTally\Config;
use WPTally\PointType;
use WPTally\TipButton;

/** The button by which a member sends points to a post's author. The sidecar looks the author up. */
final class Tip extends Part
{
    public const NAME = 'tip';
    protected const ATTRIBUTES = ['id' => '', 'type' => PointType::BUILT_IN, 'amounts' => '', 'label' => ''];
    protected const HELPERS = ['login-link', 'words', 'issue-ids', 'tip-sender'];

    public static function editorText(): array
    {
        return [
            'amounts' => __('Amounts to choose from', 'wptally'),
            'amountsHelp' => __('Such as 5, 10, 50. Leave it empty to use the site’s amounts.', 'wptally'),
            'label' => __('Text of the button', 'wptally'),
        ];
    }

    protected static function settings(Attributes $given): ?array
    {
        $amounts = TipButton::parseAmounts($given->text('amounts'));
        if (!$amounts && $given->text('amounts') !== '') {
            $given->addMistake(TipButton::amountsMistake('amounts'));
        }
        [$postId, $type] = [$given->post('id'), $given->pointType()];
        if (!$postId || $type === null) {
            return null;
        }
        return [
            'post' => $postId,
            'type' => $type,
            'amounts' => $amounts ?? TipButton::settings()['amounts'],
            'label' => wp_specialchars_decode($given->text('label'), ENT_QUOTES),
            'loginUrl' => wp_login_url(),
            'storageName' => Config::storageName(),
        ];
    }

    protected static function text(array $settings): array
    {
        return [
            'button' => $settings['label'] !== '' ? $settings['label'] : __('Tip the author', 'wptally'),
            'login' => __('Log in to tip the author', 'wptally'),
            'amount' => __('Amount', 'wptally'),
            'message' => __('Message to the author (optional)', 'wptally'),
            'next' => __('Continue', 'wptally'),
            'send' => __('Send', 'wptally'),
            'cancel' => __('Cancel', 'wptally'),
            /* translators: %s: an amount, such as "5 points" */
            'balance' => __('You have %s.', 'wptally'),
            /* translators: 1, 2: amounts, such as "5 points" */
            'balanceAndCap' => __('You have %1$s, and may still send %2$s today.', 'wptally'),
            /* translators: %s: an amount, such as "5 points" */
            'question' => __('Send %s to the author? A tip cannot be taken back.', 'wptally'),
            'sending' => __('Sending…', 'wptally'),
            /* translators: %s: an amount, such as "5 points" */
            'sent' => __('Thank you! You sent %s to the author.', 'wptally'),
            /* translators: %s: an amount, such as "5 points" */
            'sentEarlier' => __('Your earlier tip of %s did arrive. Nothing more was sent.', 'wptally'),
            'failed' => __('Your tip has not arrived. You can send it again: it will count only once.', 'wptally'),
            'unknown' => __('Your tip may have arrived. You can send it again: it will count only once.', 'wptally'),
            'badAmount' => __('Enter a whole number above 0.', 'wptally'),
            'insufficient_points' => __('That is more than you have.', 'wptally'),
            'transfer_limit' => __('That is more than you may still send today.', 'wptally'),
            'transfers_off' => __('Tips are turned off.', 'wptally'),
            'user_not_found' => __('The author cannot receive tips.', 'wptally'),
            'post_not_found' => __('This post cannot receive tips.', 'wptally'),
            'refused' => __('This tip could not be sent.', 'wptally'),
            'unauthorized' => __('You are logged out. Reload the page and log in.', 'wptally'),
            'loadFailed' => __('The tip button could not be loaded.', 'wptally'),
        ] + PointType::partText();
    }

    protected static function body(array $settings): string
    {
        $text = array_map('esc_html', array_filter($settings['text'], 'is_string'));
        $button = static fn (string $class, string $label, string $more = ''): string
            => "<button type=\"button\" class=\"tally-button tally-tip-$class\"$more>$label</button>";
        $choices = '';
        foreach ($settings['amounts'] as $amount) {
            $more = sprintf(' value="%d" aria-pressed="false"', $amount);
            $choices .= $button('choice', esc_html(number_format_i18n($amount)), $more);
        }
        $field = static fn (string $name, string $more): string => "<label class=\"tally-tip-field\">$text[$name] "
            . "<input type=\"text\" class=\"tally-tip-$name\" autocomplete=\"off\" $more></label>";
        $cancel = $button('cancel', $text['cancel']);
        return '<div class="tally-tip-start">' . $button('open', $text['button'], ' disabled')
            . self::loginLink($settings) . '</div>'
            . "<div class=\"tally-tip-form\" role=\"group\" aria-label=\"{$text['button']}\" hidden>"
            . "<div class=\"tally-tip-balance\"></div><div class=\"tally-tip-row\">$choices</div>"
            . '<div>' . $field('amount', 'inputmode="numeric" maxlength="16"') . '</div>'
            . '<div>' . $field('message', 'maxlength="' . Limits::REASON_LENGTH . '"') . '</div>'
            . '<div class="tally-tip-row">' . $button('next', $text['next']) . "$cancel</div></div>"
            . '<div class="tally-tip-confirm" hidden><div class="tally-tip-question" tabindex="-1"></div>'
            . '<div class="tally-tip-row">' . $button('send', $text['send']) . "$cancel</div></div>";
    }
}
