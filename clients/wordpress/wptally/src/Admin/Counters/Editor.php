<?php

namespace WPTally\Admin\Counters;

use WPTally\Admin\{Api, Failure, Form, Html, Limits, Menu, Screen, Show};

/** Makes a counter, or edits how it looks. Its mode and its sequence have screens that ask first. */
final class Editor extends Screen
{
    private const BLANK = ['digits' => 6, 'cooldown_hours' => 12, 'reset' => 'never'];

    protected function heading(): string
    {
        return $this->isNew() ? __('New Counter', 'wptally') : __('Edit Counter', 'wptally');
    }

    protected function content(): Html
    {
        $key = $this->query->raw('counter');
        $form = $this->form(fn (): array => $this->isNew() ? self::BLANK : Api::get(Counter::path($key)));
        return Form::post(
            Form::table(
                Form::row(__('Name', 'wptally'), 'name', $form->input('name', ['required' => true])),
                $this->isNew() ? Form::row(
                    __('ID', 'wptally'),
                    'key',
                    $form->input('key', ['class' => 'regular-text code', 'required' => true]),
                    __('A short name for shortcodes and the API, such as “thanks”. It cannot be changed.', 'wptally')
                ) : Form::row(__('Shortcode', 'wptally'), null, Html::tag('code', "[tally_counter key=\"$key\"]")),
                Form::row(
                    __('Digits', 'wptally'),
                    'digits',
                    $form->number('digits'),
                    __('Shorter numbers are padded with zeros. Longer ones are never cut.', 'wptally')
                ),
                Form::row(
                    __('Prefix', 'wptally'),
                    'prefix',
                    $form->input('prefix', ['class' => 'wptally-number']),
                    __('Optional. It goes before the digits. {year} stands for the year.', 'wptally')
                ),
                self::resetRow($form),
                Form::row(
                    __('Cooldown', 'wptally'),
                    'cooldown_hours',
                    $form->hours('cooldown_hours'),
                    __('How long a visitor waits for another live number. 0 means no wait.', 'wptally')
                ),
                Form::row(__('Sequence', 'wptally'), null, $this->isNew()
                    ? __('A new counter gives test numbers until you make it live.', 'wptally')
                    : Html::link(Counter::url('raise', $key), __('Carry on from a higher number', 'wptally')))
            ),
            Form::submit(__('Save Counter', 'wptally'), Menu::url('counters'))
        );
    }

    protected function save(): array
    {
        $path = Counter::path($this->isNew() ? $this->posted->key('key') : $this->query->raw('counter'));
        $cooldown = __('Cooldown', 'wptally');
        $counter = [
            'name' => $this->posted->line('name', __('Name', 'wptally'), Limits::NAME_LENGTH),
            'digits' => $this->posted->integer('digits', __('Digits', 'wptally'), 1, Limits::DIGITS),
            // "No. " ends in a space on purpose.
            'prefix' => $this->posted->rawLine('prefix', __('Prefix', 'wptally'), Limits::PREFIX_LENGTH),
            'cooldown_hours' => $this->posted->hours('cooldown_hours', $cooldown, Limits::COOLDOWN_HOURS),
        ] + array_filter(['reset' => $this->posted->raw('reset')]);
        if ($this->posted->raw('reset') === 'yearly' && !preg_match('/{ *year *}/i', $this->posted->ascii('prefix'))) {
            $message = __('To start again each year, the prefix needs {year}, as in “{year}-”.', 'wptally');
            throw Failure::inField('prefix', $message);
        }
        try {
            Api::send('PUT', $path, $counter, $this->isNew() ? ['If-None-Match' => '*'] : []);
        } catch (Failure $failure) {
            throw [
                'counter_exists' => Failure::inField('key', __('There is already a counter with this ID.', 'wptally')),
                'counter_reset_fixed' => Failure::inField(
                    'reset',
                    __('This counter has had live numbers, so “Start again from 1” must stay as it was.', 'wptally')
                ),
            ][$failure->cause] ?? $failure;
        }
        return [__('Counter saved.', 'wptally'), Menu::url('counters')];
    }

    private static function resetRow(Form $form): Html
    {
        $label = __('Start again from 1', 'wptally');
        $choices = ['never' => __('Never', 'wptally'), 'yearly' => __('Each year, in the site’s time zone', 'wptally')];
        $radios = $form->radios('reset', $choices);
        $lost = $form->values->raw('reset_to');
        if (!isset($choices[$lost])) {
            $help = __('This cannot be changed once there are live numbers.', 'wptally');
            return Form::row($label, null, $radios, $help);
        }
        /* translators: %s: a choice, such as "Never" */
        $advice = __('A restored backup has undone a change here. Choose “%s” again.', 'wptally');
        return Form::row($label, null, [
            $radios,
            Show::notice('warning', sprintf($advice, $choices[$lost])),
            Form::hidden('reset_to', $lost), // so that the advice outlasts a refusal
        ]);
    }

    private function isNew(): bool
    {
        return $this->query->raw('counter') === '';
    }
}
