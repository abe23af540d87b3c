<?php

namespace WPTally\Admin\Polls;

use WPTally\Admin\{Api, Failure, Form, Html, Input, Limits, Menu, Refusal, Screen};

/** Makes a poll, or edits one. */
final class Editor extends Screen
{
    private const FIELDS = [
        'question', 'options', 'scope', 'voters', 'guests_per_address', 'max_choices', 'results',
        'open', 'opens_at', 'closes_at',
    ];

    protected function heading(): string
    {
        return $this->isNew() ? __('New Poll', 'wptally') : __('Edit Poll', 'wptally');
    }

    protected function content(): Html
    {
        $form = $this->form(fn (): array => $this->isNew() ? Rules::DEFAULTS : $this->saved());
        $keep = static fn (string $field): Html => Form::hidden("opened[$field]", $form->values->raw("opened[$field]"));
        return Form::post(
            array_map($keep, self::FIELDS),
            Form::table(
                Form::row(__('Question', 'wptally'), 'question', $form->input('question', ['required' => true])),
                $this->isNew() ? Form::row(
                    __('Key', 'wptally'),
                    'key',
                    $form->input('key', ['class' => 'regular-text code', 'required' => true]),
                    __('A short name for shortcodes and the API, such as “season”. It cannot be changed.', 'wptally')
                ) : Form::row(__('Key', 'wptally'), null, Html::tag('code', $this->query->raw('poll'))),
                Form::row(
                    __('Options', 'wptally'),
                    null,
                    Options::fields($form),
                    __('At least two. Empty an option to drop it, which only works while it has no votes.', 'wptally')
                ),
                Rules::rows($form)
            ),
            Form::submit(__('Save Poll', 'wptally'), Menu::url('polls'))
        );
    }

    protected function save(): array
    {
        $path = Poll::path($this->isNew() ? $this->posted->key('key') : $this->query->raw('poll'));
        $poll = [
            'question' => $this->posted->line('question', __('Question', 'wptally'), Limits::QUESTION_LENGTH),
            'options' => Options::read($this->posted),
        ] + Rules::read($this->posted);
        if ($this->isNew()) {
            self::send($path, $poll, ['If-None-Match' => '*']);
        } else {
            $this->update($path, Poll::untranslated($this->query->raw('poll'), $poll));
        }
        return [__('Poll saved.', 'wptally'), Menu::url('polls')];
    }

    /**
     * @param array<string, mixed> $fields
     * @param array<string, string> $headers
     */
    private static function send(string $path, array $fields, array $headers = []): void
    {
        try {
            Api::send('PUT', $path, $fields, $headers);
        } catch (Failure $failure) {
            $fixed = __('Where votes count is fixed for the built-in poll, and once there are votes.', 'wptally');
            throw [
                'poll_exists' => Failure::inField('key', Refusal::sentences()['poll_exists']),
                'scope_fixed' => Failure::inField('scope', $fixed),
            ][$failure->cause] ?? $failure;
        }
    }

    /**
     * Sends only the fields that were edited, so that the form undoes nothing that changed while it was open.
     *
     * @param array<string, mixed> $poll
     */
    private function update(string $path, array $poll): void
    {
        $current = $this->saved()['opened'];
        $edited = [];
        foreach (self::checksums($poll) as $field => $typed) {
            $opened = $this->posted->raw("opened[$field]");
            if ($typed === $opened || $typed === $current[$field]) {
                continue;
            }
            if ($opened !== '' && $opened !== $current[$field]) {
                throw new Failure(
                    __('Nothing was saved.', 'wptally') . ' '
                    . __('This poll was changed while you were editing it. Open it again from the list.', 'wptally')
                );
            }
            $edited[$field] = $poll[$field];
        }
        if ($edited) {
            self::send($path, $edited);
        }
    }

    /**
     * @param array<string, mixed> $poll
     * @return array<string, string> by field
     */
    private static function checksums(array $poll): array
    {
        $checksum = static fn ($value): string => md5(wp_json_encode($value));
        return array_map($checksum, array_intersect_key($poll, array_flip(self::FIELDS)));
    }

    private function isNew(): bool
    {
        return $this->query->raw('poll') === '';
    }

    /** @return array<string, mixed> */
    private function saved(): array
    {
        $poll = Api::get(Poll::path($this->query->raw('poll')));
        $shown = Rules::shown($poll);
        $opened = self::checksums(Rules::times(new Input($shown)) + $poll);
        return $shown + ['opened' => $opened] + Poll::translated($poll);
    }
}
