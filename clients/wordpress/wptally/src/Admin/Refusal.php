<?php

namespace WPTally\Admin;

/** Puts the sidecar's refusals, which are in English and in the API's terms, into the screens' own words. */
final class Refusal
{
    /** @return array<string|Html> */
    public static function paragraphs(Failure $failure): array
    {
        if ($failure->cause === '') {
            return [$failure->getMessage()];
        }
        if ($failure->cause === 'number_skipped' && preg_match('/\d{4}-\S+\w/', $failure->getMessage(), $time)) {
            /* translators: %s: a date and time */
            $skipped = __('That number was skipped when the counter was raised on %s.', 'wptally');
            return [Html::format($skipped, Show::time($time[0]))];
        }
        $sentence = self::sentences()[$failure->cause] ?? null;
        return $sentence ? [$sentence] : [__('wptally refused that:', 'wptally'), $failure->getMessage()];
    }

    /** @return array<string, string> by code */
    public static function sentences(): array
    {
        return [
            'badge_not_found' => __('There is no badge with this key.', 'wptally'),
            'counter_lowered' => __('A live counter can be raised, but never lowered.', 'wptally'),
            'counter_not_found' => __('There is no counter with this ID.', 'wptally'),
            'duplicate_label' => __('Two options have the same label, so voters could not tell them apart.', 'wptally'),
            'issue_not_found' => __('This counter has not issued that number.', 'wptally'),
            'option_has_votes' => __('An option that has votes cannot be removed.', 'wptally'),
            'point_type_in_use' => __('This type is in use, so it stays. Set its rules to 0 instead.', 'wptally'),
            'point_type_not_found' => __('There is no point type with this key.', 'wptally'),
            'poll_built_in' => __('The built-in poll cannot be deleted. Close it instead.', 'wptally'),
            'poll_exists' => __('There is already a poll with this key.', 'wptally'),
            'poll_has_votes' => __('A poll that has votes cannot be deleted. Close it instead.', 'wptally'),
            'poll_not_found' => __('There is no poll with this key.', 'wptally'),
            'post_not_found' => __('This post is not published, or its type is not counted.', 'wptally'),
            'too_many_badges' => __('This site has as many badges as it can have. Delete one first.', 'wptally'),
            'too_many_point_types' => __('This site has as many point types as it can have.', 'wptally'),
            'too_many_polls' => __('This site has as many polls as it can have. Delete one first.', 'wptally'),
            'user_not_found' => __('That member has been deleted.', 'wptally'),
        ];
    }
}
