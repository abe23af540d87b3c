<?php

namespace WPTally\Admin;

use WPTally\Visibility\State;

/** Says who is given titles and names, and why. */
final class Readers
{
    /** @return array<string, string> by the value of the setting `readers` */
    public static function labels(): array
    {
        return [
            'everyone' => __('Everyone', 'wptally'),
            'members' => __('Logged-in members', 'wptally'),
            'staff' => __('Only editors and administrators', 'wptally'),
        ];
    }

    /**
     * @param string $chosen the setting `readers`
     * @return array{string, string, array<string|Html>} a Site Health status, a headline and paragraphs
     */
    public static function health(string $chosen, State $state): array
    {
        $readers = $chosen === 'auto' ? $state->readers : $chosen;
        $headline = [
            'everyone' => __('Tally treats this site as public', 'wptally'),
            'members' => __('Tally treats this site as members-only', 'wptally'),
            'staff' => __('Tally treats this site as private', 'wptally'),
        ][$readers];
        $paragraphs = [
            /* translators: %s: such as "Everyone" */
            sprintf(__('Who sees top posts, the leaderboard and polls: %s.', 'wptally'), self::labels()[$readers]),
            $chosen === 'auto' ? '' : __('You chose this, in place of what Tally detects.', 'wptally'),
            self::evidence($state),
            $state->loopback === 'fail'
                ? __('This server cannot request its own pages, so Tally goes by what guests are shown.', 'wptally')
                : '',
            $state->isScanning() ? __('Tally is still checking which posts are withheld.', 'wptally') : '',
            Html::link(Menu::url('views') . '#wptally-privacy', __('Choose who sees titles and names', 'wptally')),
        ];
        // Public lists on a closed site can leak. A detected wall can hide the lists from visitors who have passed it.
        $needsAttention = ($readers === 'everyone' && $state->readers !== 'everyone')
            || ($chosen === 'auto' && ($readers === 'staff' || $state->reason === 'password'));
        return [$needsAttention ? 'recommended' : 'good', $headline, $paragraphs];
    }

    private static function evidence(State $state): string
    {
        if ($state->readers === 'staff') {
            return __('WordPress turns away guests, and also a member who has just registered.', 'wptally');
        }
        return [
            'home' => __('WordPress does not show its home page to guests.', 'wptally'),
            'posts' => __('WordPress does not show its posts to guests.', 'wptally'),
            'password' => __('The web server asks visitors for a password.', 'wptally'),
            'rest' => __('The REST API refuses guests, and no guest has been shown a page since.', 'wptally'),
        ][$state->reason] ?? __('No login wall was found. Posts that WordPress withholds are left out.', 'wptally');
    }
}
