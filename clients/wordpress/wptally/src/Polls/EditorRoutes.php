<?php

namespace WPTally\Polls;

use WPTally\Admin\{Api, Failure, Input, Limits, Refusal};
use WPTally\Admin\Polls\{Options, Poll};
use WPTally\Blocks\Choices;
use WPTally\Parts\Page;

/** Lets the Poll block find a poll, or make one. PHP asks the sidecar, and passes on no results. */
final class EditorRoutes
{
    private const PAGE_SIZE = 50;

    public static function add(): void
    {
        $text = ['type' => 'string', 'default' => ''];
        register_rest_route('wptally/v1', '/poll-choices', [
            'methods' => 'GET',
            'callback' => [self::class, 'choices'],
            'permission_callback' => [Page::class, 'userCanEdit'],
            'args' => ['search' => $text, 'chosen' => $text],
        ]);
        register_rest_route('wptally/v1', '/polls', [
            'methods' => 'POST',
            'callback' => [self::class, 'create'],
            'permission_callback' => [self::class, 'userCanCreate'],
            'args' => [
                'key' => ['type' => 'string', 'required' => true, 'pattern' => '^poll-[a-z0-9]{1,27}$'],
                'question' => $text,
                'options' => $text,
                'max_choices' => $text,
                'guests' => ['type' => 'boolean', 'default' => false],
                'scope' => ['type' => 'string', 'enum' => ['site', 'post'], 'default' => 'site'],
                'results' => ['type' => 'string', 'enum' => array_keys(Words::results()), 'default' => 'always'],
            ],
        ]);
    }

    /** A new poll is public at once, so writing drafts is not enough. */
    public static function userCanCreate(): bool
    {
        return current_user_can('edit_others_posts');
    }

    /** @return array<string, mixed>|\WP_Error the newest polls that match, and the block's own */
    public static function choices(\WP_REST_Request $request)
    {
        try {
            $query = ['order' => 'newest', 'search' => $request['search'], 'limit' => self::PAGE_SIZE];
            $page = Api::get('/v1/admin/polls', $query);
        } catch (Failure $failure) {
            return Choices::unavailable();
        }
        $polls = $page['polls'];
        if (!in_array($request['chosen'], array_column($polls, 'poll'), true)) {
            $polls = array_merge(self::find($request['chosen']), $polls);
        }
        $choice = static fn (array $poll): array
            => ['value' => $poll['poll'], 'label' => Poll::translated($poll)['question']];
        return [
            'polls' => array_map($choice, $polls),
            'has_more' => $page['next'] !== null,
            'can_create' => self::userCanCreate(),
        ];
    }

    /** @return array{poll: string}|\WP_Error */
    public static function create(\WP_REST_Request $request)
    {
        try {
            $poll = self::definition($request);
        } catch (Failure $mistake) {
            return new \WP_Error('invalid_value', $mistake->getMessage(), ['status' => 422]);
        }
        try {
            Api::send('PUT', Poll::path($request['key']), $poll, ['If-None-Match' => '*']);
        } catch (Failure $failure) {
            $isRepeat = $failure->cause === 'poll_exists'
                && array_column(self::find($request['key']), 'question') === [$poll['question']];
            if (!$isRepeat) {
                return self::refusal($failure->cause);
            }
        }
        return ['poll' => $request['key']];
    }

    /** @return array<string, mixed> */
    private static function definition(\WP_REST_Request $request): array
    {
        $labels = Words::fields();
        $lines = array_filter(array_map('trim', preg_split('/[\r\n]+/', $request['options'])), 'strlen');
        if (count($lines) > Options::MAX) {
            /* translators: %d: a number */
            throw new Failure(sprintf(__('A poll has at most %d options.', 'wptally'), Options::MAX));
        }
        $typed = new Input([
            'question' => $request['question'],
            'max_choices' => $request['max_choices'],
            'options' => array_map(static fn (string $line): array => ['label' => $line], array_values($lines)),
        ]);
        $question = $typed->line('question', $labels['question'], Limits::QUESTION_LENGTH);
        $options = Options::read($typed);
        return [
            'question' => $question,
            'options' => $options,
            'max_choices' => $typed->integer('max_choices', $labels['max_choices'], 1, count($options), 1),
            'voters' => $request['guests'] ? 'anyone' : 'members',
            'scope' => $request['scope'],
            'results' => $request['results'],
        ];
    }

    /** @return array<array<string, mixed>> the poll, or nothing if it cannot be read */
    private static function find(string $key): array
    {
        try {
            return [Api::get(Poll::path($key))];
        } catch (Failure $failure) {
            return [];
        }
    }

    private static function refusal(string $cause): \WP_Error
    {
        $sentence = Refusal::sentences()[$cause] ?? null;
        return $sentence ? new \WP_Error($cause, $sentence, ['status' => 409]) : Choices::unavailable();
    }
}
