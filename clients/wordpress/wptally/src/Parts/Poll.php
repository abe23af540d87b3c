<?php

namespace WPTally\Parts;

use WPTally\Polls\{BuiltInPoll, Words};

/** A poll. The options are buttons and not radios, whose arrow keys would cast a vote at every step. */
final class Poll extends Part
{
    public const NAME = 'poll';
    protected const ATTRIBUTES = ['poll' => BuiltInPoll::KEY, 'post' => '', 'live' => 'no', 'vote' => 'yes'];
    protected const HELPERS = ['rows', 'login-link', 'poll-view', 'poll-live'];

    /** How many options keep the place until the poll arrives. */
    private const PLACEHOLDERS = 3;

    public static function editorText(): array
    {
        return [
            'live' => __('Keep the results up to date', 'wptally'),
            'search' => __('Search polls', 'wptally'),
            'hasMore' => __('These are the newest. Search to find an older poll.', 'wptally'),
            'newPoll' => __('New Poll', 'wptally'),
            'optionsHelp' => __('One on each line.', 'wptally'),
            'guests' => __('Guests can vote', 'wptally'),
            'create' => __('Create Poll', 'wptally'),
        ] + Words::fields() + Words::scopes() + Words::results();
    }

    /** @return array<string, string> the words that assets/parts/poll-view.js needs, except `empty` */
    public static function resultText(): array
    {
        return [
            /* translators: %s: the number of votes */
            'total' => __('Votes: %s', 'wptally'),
            /* translators: %s: the number of people who have voted */
            'voters' => __('Voters: %s', 'wptally'),
            /* translators: %s: the option that the visitor voted for */
            'mine' => __('Your vote: %s', 'wptally'),
            'separator' => _x(', ', 'between the options that a visitor voted for', 'wptally'),
            'closed' => __('This poll is closed.', 'wptally'),
            /* translators: %s: a date and time */
            'scheduled' => __('This poll opens on %s.', 'wptally'),
            'after_vote' => __('Results are shown after you vote.', 'wptally'),
            'after_close' => __('Results are shown when the poll closes.', 'wptally'),
        ];
    }

    protected static function settings(Attributes $given): ?array
    {
        $id = $given->post('post');
        $key = $given->key('poll');
        // Any poll but the built-in one may be site-wide, and then needs no post. The script finds that out.
        if (!$id && ($key === BuiltInPoll::KEY || $given->has('post'))) {
            return null;
        }
        return [
            'poll' => $key,
            'post' => $id ?? 0,
            'live' => $given->flag('live'),
            'readOnly' => !$given->flag('vote'),
            'loginUrl' => wp_login_url(),
            'wording' => (object) BuiltInPoll::wording($key),
        ];
    }

    protected static function text(array $settings): array
    {
        return self::resultText() + [
            'empty' => $settings['readOnly']
                ? __('No votes yet', 'wptally')
                : __('No votes yet. Be the first!', 'wptally'),
            /* translators: %s: a number of options, at least 2 */
            'upTo' => __('Choose up to %s.', 'wptally'),
            'send' => _x('Vote', 'button', 'wptally'),
            'unsent' => __('Your choice has not been sent yet.', 'wptally'),
            'too_many_choices' => __('You cannot choose more. Clear another option first.', 'wptally'),
            'too_many_voters' => __('Too many guests have voted from your network.', 'wptally'),
            'membersOnly' => __('Not saved, because only members can vote.', 'wptally'),
            'login' => __('Log in to vote', 'wptally'),
            'withdraw' => __('Withdraw my vote', 'wptally'),
            'sending' => __('Sending your vote…', 'wptally'),
            'failed' => __('Your vote did not go through. Please try again.', 'wptally'),
            'unknown' => __('This may not have been saved. Reload the page to check.', 'wptally'),
            'loggedOut' => __('Not saved, because you are no longer logged in.', 'wptally'),
            'closedMeanwhile' => __('Not saved, because this poll has closed.', 'wptally'),
            'loadFailed' => __('The poll could not be loaded.', 'wptally'),
            'post_not_found' => __('This poll is not available here.', 'wptally'),
            'poll_not_found' => __('This poll does not exist.', 'wptally'),
        ];
    }

    protected static function body(array $settings): string
    {
        $option = '<button type="button" class="tally-button tally-poll-option" aria-pressed="false" disabled>'
            . '<span class="tally-poll-bar" hidden></span><span class="tally-poll-check" aria-hidden="true">✓</span>'
            . '<span class="tally-poll-choice"><bdi class="tally-poll-label">···</bdi></span>'
            . '<span class="tally-poll-percent" hidden></span></button>';
        return '<fieldset class="tally-poll-group"><legend><bdi class="tally-poll-question">···</bdi></legend>'
            . '<div class="tally-poll-hint" hidden></div>'
            . '<div class="tally-poll-options">' . str_repeat($option, self::PLACEHOLDERS) . '</div>'
            . '<div>' . self::hiddenButton('tally-poll-send', $settings['text']['send']) . '</div></fieldset>';
    }

    protected static function actions(array $settings): string
    {
        return self::loginLink($settings) . self::hiddenButton('tally-poll-withdraw', $settings['text']['withdraw'])
            . parent::actions($settings);
    }
}
