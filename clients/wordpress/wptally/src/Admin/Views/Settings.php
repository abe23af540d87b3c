<?php

namespace WPTally\Admin\Views;

use WPTally\Admin\{Api, Export, Failure, Form, Html, Limits, Menu, Readers, Screen, Show};
use WPTally\StatsPlacement;
use WPTally\Visibility\{Changes, State};

/** What counts as a view, and where views and likes show. */
final class Settings extends Screen
{
    private const COUNTING = '/v1/admin/stats/settings';
    private const SITE = '/v1/admin/settings';
    private const BAR = ['views', 'like', 'dislike'];

    protected function heading(): string
    {
        return __('Views', 'wptally');
    }

    protected function actions(): array
    {
        return [Export::button('stats', __('Export Views and Likes', 'wptally'))];
    }

    protected function content(): Html
    {
        $form = $this->form(static function (): array {
            $saved = Api::get(self::COUNTING) + Api::get(self::SITE);
            $saved['bar'] = StatsPlacement::settings() + ['has' => array_keys(array_filter($saved['bar']))];
            foreach (['bot_words', 'excluded_addresses', 'allowed_origins'] as $list) {
                $saved[$list] = implode("\n", $saved[$list]);
            }
            return $saved;
        });
        return Form::post(
            Html::tag('h2', __('What is counted', 'wptally')),
            Show::paragraphs(__('Known bots, editors and a post’s own author never count as a view.', 'wptally')),
            self::counting($form),
            Html::tag('h2', __('Where it shows', 'wptally')),
            self::placement($form),
            Html::tag('h2', ['id' => 'wptally-privacy'], __('Privacy', 'wptally')),
            self::privacy($form),
            Form::submit(__('Save Changes', 'wptally'))
        );
    }

    protected function save(): array
    {
        $typed = $this->posted;
        $windowLabel = __('Count a visitor again after', 'wptally');
        $counting = [
            'window_hours' => $typed->integer('window_hours', $windowLabel, 1, Limits::WINDOW_HOURS),
            'excluded_addresses' => $typed->items('excluded_addresses', __('Addresses to leave out', 'wptally'), '\s;'),
            'bot_words' => $typed->items('bot_words', __('More bots to leave out', 'wptally')),
            'bar' => array_fill_keys(array_intersect($typed->choices('bar[has]'), self::BAR), true)
                + array_fill_keys(self::BAR, false),
        ];
        $site = [
            'post_types' => $typed->choices('post_types'),
            'allowed_origins' => $typed->items('allowed_origins', __('Other sites that may count', 'wptally'), '\s;'),
        ] + array_filter(['readers' => $typed->raw('readers')]);
        self::put(self::COUNTING, $counting);
        try {
            self::put(self::SITE, $site);
        } catch (Failure $failure) {
            $failure->outcome = $failure->mayBeSaved ? '' : __('Only “What is counted” was saved.', 'wptally');
            throw $failure;
        }
        Changes::onSetting('post_types'); // A type that is now counted needs its links.
        $position = $typed->raw('bar[position]');
        update_option(StatsPlacement::OPTION, [
            'position' => in_array($position, StatsPlacement::POSITIONS, true) ? $position : 'after',
            'post_types' => array_map('sanitize_key', $typed->choices('bar[post_types]')),
            'lists' => $typed->isOn('bar[lists]'),
        ]);
        return [__('Settings saved.', 'wptally'), Menu::url('views')];
    }

    /**
     * Saves one of the sidecar's two sets of settings, and names the item of a list that it refuses.
     *
     * @param array<string, mixed> $settings
     */
    private static function put(string $path, array $settings): void
    {
        try {
            Api::send('PUT', $path, $settings);
        } catch (Failure $failure) {
            $format = [
                /* translators: %s: what was typed */
                'excluded_addresses' => __('“%s” is not an address, or a network such as 203.0.113.0/24.', 'wptally'),
                /* translators: %s: what was typed */
                'bot_words' => __('“%s” is too short or too long to tell a bot by.', 'wptally'),
                /* translators: %s: what was typed */
                'allowed_origins' => __('“%s” is not a site’s address, such as https://app.example.com.', 'wptally'),
            ][$failure->field] ?? null;
            throw $format && preg_match('/"(.*)"/', $failure->getMessage(), $item)
                ? Failure::inField($failure->field, sprintf($format, stripslashes($item[1])))
                : $failure;
        }
    }

    private static function counting(Form $form): Html
    {
        return Form::table(
            Form::row(
                __('Count a visitor again after', 'wptally'),
                'window_hours',
                $form->hours('window_hours'),
                __('Until then, coming back to the same post adds no view.', 'wptally')
            ),
            Form::row(
                __('Addresses to leave out', 'wptally'),
                'excluded_addresses',
                $form->textarea('excluded_addresses'),
                __('One per line: an address, or a network such as 203.0.113.0/24.', 'wptally')
            ),
            Form::row(
                __('More bots to leave out', 'wptally'),
                'bot_words',
                $form->textarea('bot_words'),
                __('One per line: a word from the bot’s User-Agent.', 'wptally')
            ),
            Form::row(
                __('The bar has', 'wptally'),
                null,
                $form->checkboxes('bar[has]', array_combine(self::BAR, [
                    __('Views', 'wptally'),
                    __('Like', 'wptally'),
                    __('Dislike', 'wptally'),
                ])),
                __('Views are counted either way. An unticked reaction keeps its count and takes no more.', 'wptally')
            )
        );
    }

    private static function privacy(Form $form): Html
    {
        $labels = Readers::labels();
        /* translators: %s: such as "Everyone" */
        $automatic = sprintf(__('The same as WordPress (now: %s)', 'wptally'), $labels[State::load()->readers]);
        return Form::table(Form::row(
            __('Who sees titles and names', 'wptally'),
            null,
            $form->radios('readers', ['auto' => $automatic] + $labels),
            __('In top posts, the leaderboard and polls. A WeChat login does not count as a member here.', 'wptally')
        ));
    }

    private static function placement(Form $form): Html
    {
        return Form::table(
            Form::row(
                __('Post types', 'wptally'),
                null,
                $form->checkboxes('post_types', Show::postTypes()),
                __('These have views, likes and polls. A type that you untick keeps its counts.', 'wptally')
            ),
            Form::row(__('The bar of views and likes', 'wptally'), null, $form->radios('bar[position]', [
                'after' => __('Below the content', 'wptally'),
                'before' => __('Above the content', 'wptally'),
                'none' => __('Only where you place it yourself', 'wptally'),
            ])),
            Form::row(
                __('Add the bar to', 'wptally'),
                null,
                [
                    $form->checkboxes('bar[post_types]', Show::postTypes()),
                    $form->checkbox('bar[lists]', __('Also in archives and other lists of them', 'wptally')),
                ],
                __('If you use a page cache, empty it to see a change.', 'wptally')
            ),
            Form::row(
                __('Other sites that may count', 'wptally'),
                'allowed_origins',
                $form->textarea('allowed_origins'),
                __('One per line, such as https://app.example.com. This site needs no entry.', 'wptally')
            )
        );
    }
}
