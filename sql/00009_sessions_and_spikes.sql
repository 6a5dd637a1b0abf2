-- +goose Up
-- The console's sessions. A session counts only while it has a row that is not
-- ended. Who holds it is in its signed cookie, so no personal data is kept here.
CREATE TABLE clienterrors_console_session (
    id         text PRIMARY KEY,
    expires_at timestamptz NOT NULL,
    ended      boolean NOT NULL DEFAULT false
);
CREATE INDEX clienterrors_console_session_by_expiry ON clienterrors_console_session (expires_at);

-- A session has the id of the link that started it, so a used link stays used.
WITH used AS (DELETE FROM clienterrors_state WHERE name LIKE 'ticket:%' RETURNING name)
INSERT INTO clienterrors_console_session (id, expires_at, ended)
SELECT substr(name, length('ticket:') + 1), now() + interval '1 hour', true FROM used;

-- The roles of a public API may have been able to read the console's key, with
-- which links are signed. The service makes a new one when it starts.
DELETE FROM clienterrors_state WHERE name = 'console_key';

-- The groups whose spike has been announced and is not over yet.
CREATE TABLE clienterrors_spike (
    group_id bigint PRIMARY KEY,
    -- When the group's rate was last found to be high.
    high_at  timestamptz NOT NULL DEFAULT now()
);

-- The SHA-256 of the webhook URL that has answered 410 Gone.
ALTER TABLE clienterrors_webhook ADD COLUMN gone_url bytea;

INSERT INTO clienterrors_migration (version_id, is_applied) VALUES (9, true);
