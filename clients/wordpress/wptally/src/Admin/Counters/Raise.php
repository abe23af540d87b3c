<?php

namespace WPTally\Admin\Counters;

use WPTally\Admin\{Api, Form, Html, Menu, Screen, Show};

/** Raises the live sequence, to carry on from an old counter or after a restored backup. */
final class Raise extends Screen
{
    protected function heading(): string
    {
        return __('Raise Counter', 'wptally');
    }

    protected function content(): Html
    {
        $form = $this->form(function (): array {
            $counter = Api::get(Counter::path($this->query->raw('counter')));
            return ['current' => $counter['raise_to'] ?? $counter['live_current']] + $counter;
        });
        $name = $form->values->raw('name');
        return Show::card('question', $name, Form::post(
            Form::hidden('name', $name),
            Form::table(Form::row(
                __('Last live number', 'wptally'),
                'current',
                $form->number('current'),
                __('The next visitor gets the number after this one.', 'wptally')
            )),
            Show::paragraphs(__('This cannot be undone: the numbers that it skips are never issued.', 'wptally')),
            Form::submit(__('Raise Counter', 'wptally'), Menu::url('counters'))
        ));
    }

    protected function save(): array
    {
        $current = $this->posted->count('current', __('Last live number', 'wptally'));
        $counter = Api::send('PUT', Counter::path($this->query->raw('counter')), compact('current'));
        /* translators: %s: a serial number */
        $message = sprintf(__('The next live number is %s.', 'wptally'), Counter::nextLive($counter));
        return [$message, Menu::url('counters')];
    }
}
