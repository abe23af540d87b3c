-- +goose Up

-- Who a WeChat user is in WordPress. Both ids are compared byte for byte, which user_login is not.
CREATE TABLE IF NOT EXISTS {tally_wechat_links} (
    appid      VARBINARY(64)   NOT NULL,
    openid     VARBINARY(128)  NOT NULL,
    user_id    BIGINT UNSIGNED NOT NULL,
    -- The user's user_registered, which tells them from a stranger who is given the same id after a restore.
    registered VARBINARY(19)   NOT NULL,
    linked_at  DATETIME        NOT NULL,
    PRIMARY KEY (appid, openid),
    KEY by_user (user_id)
) ENGINE = InnoDB DEFAULT CHARSET = utf8mb4 COLLATE = utf8mb4_bin;
