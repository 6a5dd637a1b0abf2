-- +goose Up
-- Reports queue behind a statement that waits for its lock, so it gives up, and is tried again.
SET LOCAL lock_timeout = '1500ms';

-- All of these are nullable and have no default, so no row is rewritten, and an
-- app can still insert with the older columns alone.
ALTER TABLE assistant_client_error
    ADD COLUMN IF NOT EXISTS error_code  varchar(64),
    ADD COLUMN IF NOT EXISTS app         varchar(64),
    ADD COLUMN IF NOT EXISTS environment varchar(64),
    ADD COLUMN IF NOT EXISTS fingerprint jsonb,
    ADD COLUMN IF NOT EXISTS tags        jsonb,
    ADD COLUMN IF NOT EXISTS breadcrumbs json,
    ADD COLUMN IF NOT EXISTS debug_ids   jsonb;

-- +goose StatementBegin
DO $$
BEGIN
    -- In a SQL_ASCII database varchar counts bytes, and would refuse text that
    -- is within its bound in characters.
    IF current_setting('server_encoding') = 'SQL_ASCII' THEN
        ALTER TABLE assistant_client_error
            ALTER COLUMN error_code TYPE text,
            ALTER COLUMN app TYPE text,
            ALTER COLUMN environment TYPE text;
    END IF;

    -- lz4 packs a long trail several times faster than the default.
    IF EXISTS (SELECT FROM pg_settings WHERE name = 'default_toast_compression' AND 'lz4' = ANY (enumvals)) THEN
        ALTER TABLE assistant_client_error
            ALTER COLUMN breadcrumbs SET COMPRESSION lz4,
            ALTER COLUMN tags SET COMPRESSION lz4;
    END IF;
END
$$;
-- +goose StatementEnd

INSERT INTO clienterrors_migration (version_id, is_applied) VALUES (7, true);
