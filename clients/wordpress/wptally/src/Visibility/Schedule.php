<?php

namespace WPTally\Visibility;

use WPTally\Network\Sites;
use WPTally\Response;

/**
 * Decides at the end of each request what is due, and does it after the response. It needs no WP-Cron.
 * On most requests nothing is due, and finding that out takes no query.
 */
final class Schedule
{
    private const CHECK_EVERY = 10 * MINUTE_IN_SECONDS;
    private const SCAN_EVERY = DAY_IN_SECONDS;
    /** Anyone can send a page view that disagrees with what is stored, so few of them lead to a check. */
    private const RECHECK_EVERY = 5;

    public static function run(): void
    {
        // Some code may have left another site switched in.
        if (did_action('plugins_loaded') && Sites::exists(Sites::requested())) {
            Sites::on(Sites::requested(), static fn () => self::runForSite());
            OtherSites::notify();
        }
    }

    private static function runForSite(): void
    {
        if (!self::isBooted()) {
            return;
        }
        $state = State::load();
        $view = PageView::finished();
        $isNewCode = $state->code_checksum !== Changes::codeChecksum();
        $isChanged = LinkSettings::update() || $isNewCode || Changes::affectAllPosts();
        $needsRecheck = $view && $state->loopback !== 'fail' && self::disagrees($view, $state)
            && time() - $state->rechecked_at >= self::RECHECK_EVERY;
        $posts = array_values(array_unique([...Changes::posts(), ...self::takeChangedPosts($state)]));

        if ($needsRecheck) {
            $state = State::set(['rechecked_at' => time()]);
            $posts = array_filter([...$posts, $view->postId]);
        }
        if ($isChanged || $needsRecheck || abs(time() - $state->checked_at) >= self::CHECK_EVERY) {
            Response::finish();
            $state = self::checkSite($isChanged, $isNewCode);
        }
        if ($view && $state->loopback === 'fail') {
            $state = self::learnFrom($view, $state);
        }
        if ($posts) {
            Response::finish();
            $state = Scan::addPosts($posts, $state);
        }
        if (Scan::hasWork($state) && ($posts || $isChanged || time() >= $state->paused_until)) {
            Response::finish();
            Scan::resume();
        }
    }

    /** @param bool $forceProbe whether to try the loopback even if it has failed lately */
    public static function checkSite(bool $isChanged, bool $forceProbe): State
    {
        $isChanged = $isChanged || State::load()->code_checksum !== Changes::codeChecksum();
        // Stored first, so that other requests do not begin the same check.
        $state = State::set([
            'code_checksum' => Changes::codeChecksum(),
            'checked_at' => time(),
            'viewable_types' => PostIds::viewableTypes(),
        ] + ($isChanged ? ['guest_served' => false] : []));
        $isScanDue = $isChanged || time() - $state->scan_started_at >= self::SCAN_EVERY;
        return self::store(Site::detect($state, $isChanged, $forceProbe), $state, $isScanDue);
    }

    /** @return int[] the posts that requests to other sites have changed */
    private static function takeChangedPosts(State $state): array
    {
        $taken = $state->changed_posts;
        if ($taken) {
            State::update(static function (State $stored) use ($taken): void {
                $stored->changed_posts = array_values(array_diff($stored->changed_posts, $taken));
            });
        }
        return $taken;
    }

    /** Before `init` has finished, post types are missing. A wall may end a guest's request that early. */
    private static function isBooted(): bool
    {
        if (did_action('wp_loaded')) {
            return true;
        }
        $view = PageView::finished();
        if ($view && $view->isGuest && $view->wasRefused && State::load()->readers === 'everyone') {
            // Closed for now. The next request that is fully loaded checks the site.
            State::set(['readers' => 'members', 'reason' => 'home', 'checked_at' => 0, 'guest_served' => false]);
        }
        return false;
    }

    /** @param array<string, mixed> $found fields of State */
    private static function store(array $found, State $before, bool $isScanDue): State
    {
        $readers = $found['readers'] ?? $before->readers;
        $isScanDue = $isScanDue || $readers !== $before->readers;
        if ($readers !== 'everyone') {
            State::set($found); // A site closes at once, and opens only after its top posts are checked.
        }
        $topPosts = PostIds::likelyOnTopLists();
        Scan::checkPosts($topPosts, $readers, $found['loopback'] ?? $before->loopback);
        $state = State::set($found + ['top_posts' => $topPosts] + ($isScanDue ? ['scan_wanted' => true] : []));
        return Scan::queuePages($isScanDue ? $topPosts : array_diff($topPosts, $before->top_posts), $state);
    }

    private static function disagrees(PageView $view, State $state): bool
    {
        $isPublic = $state->readers === 'everyone';
        if ($view->hasPassword) {
            return $isPublic;
        }
        if ($view->isGuest && !$isPublic) {
            return $view->wasServed && Site::provesPublic($view, $state);
        }
        if ($view->isGuest && $view->wasServed) {
            return $view->postId && Posts::isPageRefused($view->postId);
        }
        // A page that a member was shown proves nothing, because they may have paid for it.
        $isReader = $view->isGuest === $isPublic;
        return $isReader && $view->wasRefused && !($view->postId && Posts::isPageRefused($view->postId));
    }

    private static function learnFrom(PageView $view, State $state): State
    {
        $found = Site::learnFrom($view, $state);
        if (array_diff_assoc($found, array_intersect_key(get_object_vars($state), $found))) {
            Response::finish();
            $state = self::store($found, $state, false);
        }
        // On a closed site, only what happens to members says something about one post.
        $isReader = $view->isGuest === ($state->readers === 'everyone');
        if ($isReader && $view->postId && ($view->wasRefused || ($view->wasServed && $view->isGuest && !$_COOKIE))) {
            Posts::setPageRefused($view->postId, $view->wasRefused);
        }
        return $state;
    }
}
