-- +goose Up
-- Wait for a grouping pass of a replica that is still running.
SELECT pg_advisory_xact_lock(hashtext('clienterrors.' || current_schema()), hashtext('groups'));

-- grouped_by says what the reports have in common, and holds no reported text. The
-- service fills it in for existing groups as it describes their signatures again.
ALTER TABLE clienterrors_group_signature ADD COLUMN grouped_by text NOT NULL DEFAULT '';
ALTER TABLE clienterrors_group
    ADD COLUMN grouped_by text NOT NULL DEFAULT '',
    -- The kind of noise that the group was opened for, or null for a bug.
    ADD COLUMN noise      text;

-- Reports queue behind a statement that waits for its lock, so it gives up, and is tried again.
SET LOCAL lock_timeout = '1500ms';

-- Why the report is noise, or null. It is decided on arrival, since some rules read what
-- is not stored, such as the user agent. No stored row is rewritten.
ALTER TABLE assistant_client_error ADD COLUMN IF NOT EXISTS noise text;

INSERT INTO clienterrors_migration (version_id, is_applied) VALUES (14, true);
