<?php

namespace WPTally\Events;

use WPTally\FreshMeta;
use WPTally\Network\Sites;
use WPTally\Sidecar;

/**
 * One run, which pulls events from the sidecar and fires them. A staging copy fires none: the sidecar refuses it.
 *
 * An attempt is saved as failed before the listeners are called, so it counts even if one of them ends PHP. An event
 * that failed waits for the next run, and only its own member's events wait behind it.
 */
final class Delivery
{
    public const MAX_ATTEMPTS = 5;
    /** With this many waiting, no more are taken from the feed, and each gets only one more attempt. */
    private const MAX_WAITING = 200;
    /** After this many seconds a run begins no further event. */
    private const TIME_LIMIT = 20;
    /** A first listener gets the events of this long before it came, and not the whole feed. */
    private const FIRST_LOOK_BACK = HOUR_IN_SECONDS;
    /** After this long without any listener, the next one is a first listener again. */
    private const LONGEST_PAUSE = DAY_IN_SECONDS;
    private const MAX_ERROR_LENGTH = 300;

    private static ?self $running = null;

    private Progress $progress;
    private float $deadline;
    /** The event that the listeners have now, or 0. */
    private int $firing = 0;

    public static function run(): void
    {
        if (self::$running) {
            return; // A listener has run WP-Cron, and the lock does not keep out its own connection.
        }
        $run = self::$running = new self();
        register_shutdown_function([Sites::class, 'on'], get_current_blog_id(), [$run, 'noteFatalError']);
        try {
            Progress::update(0, [$run, 'deliver']);
        } catch (Interrupted $interrupted) {
            return; // Site Health reports a sidecar that does not answer.
        } finally {
            self::$running = null;
        }
    }

    /** @throws Interrupted */
    public function deliver(Progress $progress): void
    {
        $this->progress = $progress;
        $this->deadline = microtime(true) + (float) apply_filters('wptally_events_time_limit', self::TIME_LIMIT);
        $progress->pruneGivenUp();
        if (!has_action(Listeners::ACTION)) {
            $progress->stopped_at = $progress->stopped_at ?: time();
            Schedule::stop();
            return;
        }
        if ($progress->stopped_at && Schedule::startedAt() - $progress->stopped_at > self::LONGEST_PAUSE) {
            $progress->cursor = null;
            $progress->waiting = [];
        }
        $progress->stopped_at = 0;
        // New events go first, because a retry may end PHP again.
        $failedBefore = $progress->waiting;
        $this->fireNew();
        $this->retry(array_column($failedBefore, 'user_id'));
    }

    public function noteFatalError(): void
    {
        $error = error_get_last();
        if ($this->firing && $error && $error['type'] & (E_ERROR | E_COMPILE_ERROR | E_USER_ERROR)) {
            $this->noteError($error['message'], $error['file'], $error['line']);
            try {
                $this->progress->save();
            } catch (Interrupted $interrupted) {
                return; // The attempt has been counted. Only its message is lost.
            }
        }
    }

    private function fireNew(): void
    {
        $progress = $this->progress;
        do {
            $page = $this->fetch($progress->cursor === null
                ? ['since' => gmdate('Y-m-d\TH:i:s\Z', Schedule::startedAt() - self::FIRST_LOOK_BACK)]
                : ['after' => $progress->cursor]);
            $progress->missed += $page['missed'];
            $progress->cursor = (int) $page['next'] - count($page['events']);
            foreach ($page['events'] as $event) {
                if ($this->isFull() || $this->isOutOfTime()) {
                    return;
                }
                $isBehindAnother = in_array($event['user_id'], array_column($progress->waiting, 'user_id'), true);
                $progress->cursor = $event['id'];
                $progress->waiting[$event['id']] =
                    ['type' => $event['type'], 'user_id' => $event['user_id'], 'attempts' => 0, 'error' => ''];
                if (!$isBehindAnother) {
                    $this->attempt($event);
                }
            }
        } while ($page['events']);
    }

    /** @param int[] $members whose waiting events are due */
    private function retry(array $members): void
    {
        $progress = $this->progress;
        $wasFull = $this->isFull();
        foreach ($progress->waiting as $id => ['user_id' => $member, 'attempts' => $attempts]) {
            if (!in_array($member, $members, true) || $this->isOutOfTime()) {
                continue;
            }
            // It is past its attempts here only if the last one ended PHP.
            if ($attempts < self::MAX_ATTEMPTS) {
                $progress->waiting[$id]['attempts'] = $wasFull ? self::MAX_ATTEMPTS - 1 : $attempts;
                $this->attemptAgain($id);
            }
            if (!isset($progress->waiting[$id])) {
                continue;
            }
            if ($progress->waiting[$id]['attempts'] >= self::MAX_ATTEMPTS) {
                $progress->giveUp($id);
            } else {
                $members = array_diff($members, [$member]);
            }
        }
    }

    /** The event is read again, so that no copy of it outlives an erasure. */
    private function attemptAgain(int $id): void
    {
        $event = $this->fetch(['after' => $id - 1, 'limit' => 1])['events'][0] ?? null;
        if ($event && $event['id'] === $id) {
            $this->attempt($event);
        } else {
            unset($this->progress->waiting[$id]);
            $this->progress->missed++;
        }
    }

    /** @param array<string, mixed> $event one that is waiting */
    private function attempt(array $event): void
    {
        $id = $event['id'];
        $error = null;
        if ($event['type'] !== 'erased') {
            $this->progress->waiting[$id]['attempts']++;
            $this->progress->waiting[$id]['error'] = '';
            $this->progress->save();
            $this->firing = $id;
            $error = Listeners::fire($event);
        }
        if ($error) {
            error_log("Tally: a listener of wptally_event failed on event $id: $error");
            $this->noteError($error->getMessage() ?: get_class($error), $error->getFile(), $error->getLine());
        } else {
            unset($this->progress->waiting[$id]);
        }
        $this->firing = 0;
    }

    private function noteError(string $message, string $file, int $line): void
    {
        $message = mb_substr($message, 0, self::MAX_ERROR_LENGTH, 'UTF-8');
        $this->progress->waiting[$this->firing]['error'] = "$message (" . str_replace(ABSPATH, '', $file) . ":$line)";
    }

    /**
     * @param array<string, int|string> $query
     * @return array{events: array<array<string, mixed>>, next: string, missed: int}
     * @throws Interrupted
     */
    private function fetch(array $query): array
    {
        $this->progress->save();
        $page = Sidecar::admin('GET', '/v1/admin/events?' . http_build_query($query, '', '&'));
        if (!is_wp_error($page)) {
            FreshMeta::expire(); // so that a listener reads no balance that is older than its event
            return $page;
        }
        if ($page->get_error_code() === 'cursor_ahead') {
            // The sidecar's tables went back to a backup and the options did not, so our ids mean nothing any more.
            $this->progress->cursor = null;
            $this->progress->waiting = $this->progress->given_up = [];
            $this->progress->save();
            Schedule::stop(); // The next request starts it again, as for a first listener.
        }
        throw new Interrupted($page->get_error_message());
    }

    private function isFull(): bool
    {
        return count($this->progress->waiting) >= self::MAX_WAITING;
    }

    private function isOutOfTime(): bool
    {
        return microtime(true) > $this->deadline;
    }
}
