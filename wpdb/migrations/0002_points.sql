-- +goose Up

-- A member's balance, and the row that is locked to change it.
CREATE TABLE IF NOT EXISTS {tally_accounts} (
    user_id BIGINT UNSIGNED NOT NULL PRIMARY KEY,
    balance BIGINT          NOT NULL DEFAULT 0,
    -- Every transaction that takes the lock raises this, so that a cluster sees the conflict.
    version BIGINT          NOT NULL DEFAULT 0,
    KEY by_balance (balance DESC, user_id)
) ENGINE = InnoDB DEFAULT CHARSET = utf8mb4 COLLATE = utf8mb4_bin;

-- Append-only. A member's entries are written under the lock on their account, so their ids are in order.
CREATE TABLE IF NOT EXISTS {tally_ledger} (
    id        BIGINT UNSIGNED NOT NULL AUTO_INCREMENT PRIMARY KEY,
    user_id   BIGINT UNSIGNED NOT NULL,
    kind      ENUM ('opening', 'credit', 'reversal', 'restoration', 'adjustment', 'outside', 'import') NOT NULL,
    delta     BIGINT          NOT NULL,
    balance   BIGINT          NOT NULL,
    object    ENUM ('post', 'comment') NULL,
    object_id BIGINT UNSIGNED NULL,
    -- NULL once erased.
    reason    VARCHAR(500)    COLLATE utf8mb4_unicode_520_ci NULL,
    at        DATETIME        NOT NULL,
    -- Set on what may happen only once: an adjustment's idempotency key, or such as "credit:post:12".
    once_key  VARBINARY(128)  NULL,
    UNIQUE KEY once (once_key),
    KEY by_user (user_id, id),
    KEY by_subject (object_id, object),
    KEY by_time (at),
    KEY by_earner (user_id, at, kind, delta)
) ENGINE = InnoDB DEFAULT CHARSET = utf8mb4 COLLATE = utf8mb4_bin;

-- For each period's leaderboard, a number that a member's score does not exceed. period is in days.
CREATE TABLE IF NOT EXISTS {tally_gains} (
    user_id BIGINT UNSIGNED NOT NULL,
    period  TINYINT NOT NULL,
    at_most BIGINT  NOT NULL,
    PRIMARY KEY (user_id, period),
    KEY by_board (period, at_most DESC, user_id)
) ENGINE = InnoDB DEFAULT CHARSET = utf8mb4 COLLATE = utf8mb4_bin;

-- What was decided about a post or comment, and the row that is locked to decide.
CREATE TABLE IF NOT EXISTS {tally_subjects} (
    object    ENUM ('post', 'comment') NOT NULL,
    object_id BIGINT UNSIGNED NOT NULL,
    state     ENUM ('open', 'history', 'unpaid', 'paid', 'kept', 'reversed') NOT NULL DEFAULT 'open',
    user_id   BIGINT UNSIGNED NOT NULL DEFAULT 0,
    amount    BIGINT          NOT NULL DEFAULT 0,
    -- Paid by the site's old code, so the ledger has no credit for it.
    inherited BOOLEAN         NOT NULL DEFAULT FALSE,
    -- The Unix time in its _points_credited, or 0 if it is to have none.
    marked_at BIGINT          NOT NULL DEFAULT 0,
    -- A comment's post, to tell afterwards whether the comment went only because its post did.
    post_id   BIGINT UNSIGNED NOT NULL DEFAULT 0,
    version   BIGINT          NOT NULL DEFAULT 0,
    PRIMARY KEY (object, object_id)
) ENGINE = InnoDB DEFAULT CHARSET = utf8mb4 COLLATE = utf8mb4_bin;

-- Drafts and held comments as adoption found them when it began. It is empty afterwards.
CREATE TABLE IF NOT EXISTS {tally_awaited} (
    object    ENUM ('post', 'comment') NOT NULL,
    object_id BIGINT UNSIGNED NOT NULL,
    PRIMARY KEY (object, object_id)
) ENGINE = InnoDB DEFAULT CHARSET = utf8mb4 COLLATE = utf8mb4_bin;
