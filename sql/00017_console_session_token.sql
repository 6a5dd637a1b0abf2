-- +goose Up
-- The token with which a console session was opened, so that the session can end with it.
-- It is encrypted, and only the session's cookie holds the key.
ALTER TABLE clienterrors_console_session ADD COLUMN sealed_token bytea;

-- Earlier sessions cannot be checked against their tokens, so their holders sign in again.
UPDATE clienterrors_console_session SET ended = true;

INSERT INTO clienterrors_migration (version_id, is_applied) VALUES (17, true);
