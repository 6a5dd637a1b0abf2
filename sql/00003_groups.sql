-- +goose Up
-- Grouping follows the reports table in blocks of 256 consecutive ids. Triggers
-- note which blocks have changed; the worker compares each with what it last
-- counted there, and applies the difference. docs/groups.md has the design.

-- The blocks that have changed. It has no key, so no writer ever waits on it.
CREATE TABLE clienterrors_group_change (
    block bigint NOT NULL
);
-- A database that publishes all its tables would otherwise refuse deletes.
ALTER TABLE clienterrors_group_change REPLICA IDENTITY FULL;

-- What has been counted. Report N is element (N & 255) + 1 of group_ids in block
-- N >> 8, where 0 stands for none. keys and details are packed by the service.
CREATE TABLE clienterrors_group_block (
    block      bigint PRIMARY KEY,
    -- The range of its reports' dates, in microseconds since the Unix epoch.
    first_time bigint NOT NULL,
    last_time  bigint NOT NULL,
    group_ids  integer[] NOT NULL,
    keys       bytea NOT NULL,
    details    bytea NOT NULL
);
CREATE INDEX clienterrors_group_block_by_time ON clienterrors_group_block (last_time, block);
ALTER TABLE clienterrors_group_block
    ALTER COLUMN group_ids SET STORAGE MAIN,
    ALTER COLUMN keys SET STORAGE EXTERNAL,
    ALTER COLUMN details SET STORAGE EXTERNAL;

-- No column that counting changes has an index, and pages are left half empty,
-- so that its updates stay within their page.
CREATE TABLE clienterrors_group (
    id              integer GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    -- The one group that takes the reports of a flood.
    overflow        boolean NOT NULL DEFAULT false,
    -- The groups that were merged into this one, so that links to them live on.
    former_ids      integer[] NOT NULL DEFAULT '{}',
    status          text NOT NULL DEFAULT 'open' CHECK (status IN ('open', 'resolved', 'ignored')),
    -- When a person last set the status, or a regression did.
    status_date     timestamptz,
    -- Hashes of the versions of its deleted signatures, whose tabs are still stale.
    past_versions   bigint[] NOT NULL DEFAULT '{}',
    regressed       boolean NOT NULL DEFAULT false,
    reports         bigint NOT NULL DEFAULT 0,
    users           bigint NOT NULL DEFAULT 0,
    first_seen      timestamptz NOT NULL DEFAULT 'epoch',
    last_seen       timestamptz NOT NULL DEFAULT 'epoch',
    first_report_id bigint NOT NULL DEFAULT 0,
    last_report_id  bigint NOT NULL DEFAULT 0,
    -- Reports by version, browser, OS and route, packed by the service.
    breakdown       bytea NOT NULL DEFAULT ''
) WITH (fillfactor = 45, toast_tuple_target = 4000);
ALTER TABLE clienterrors_group ALTER COLUMN breakdown SET STORAGE EXTERNAL;
CREATE UNIQUE INDEX clienterrors_group_overflow ON clienterrors_group (overflow) WHERE overflow;

-- The group of each signature. The text is derived from the report sample_id,
-- and is derived again, or the row deleted, when that report goes.
CREATE TABLE clienterrors_group_signature (
    signature   bigint PRIMARY KEY,
    seq         bigint GENERATED ALWAYS AS IDENTITY,
    group_id    integer NOT NULL REFERENCES clienterrors_group,
    sample_id   bigint NOT NULL,
    app_version text NOT NULL,
    -- It tells the versions in which a bug was seen before it was resolved.
    first_seen  timestamptz NOT NULL,
    -- The revision of that version's source maps from which the rest was made.
    revision    bigint NOT NULL,
    -- Signatures of one identity are one bug. A new signature gets its identity
    -- by comparing evidence with those that share one of its keys.
    identity    bigint NOT NULL,
    keys        bigint[] NOT NULL,
    evidence    bytea NOT NULL,
    title       text NOT NULL,
    culprit     text NOT NULL
);
CREATE INDEX clienterrors_group_signature_by_group ON clienterrors_group_signature (group_id, (revision = 0), seq);
CREATE INDEX clienterrors_group_signature_by_version ON clienterrors_group_signature (app_version, revision);
CREATE INDEX clienterrors_group_signature_by_identity ON clienterrors_group_signature (identity);
CREATE INDEX clienterrors_group_signature_by_key ON clienterrors_group_signature USING gin (keys) WITH (fastupdate = off);

-- Reports by hour since the Unix epoch. Group 0 is all groups together.
CREATE TABLE clienterrors_group_hour (
    group_id integer,
    hour     integer,
    reports  integer NOT NULL,
    PRIMARY KEY (group_id, hour)
) WITH (fillfactor = 80);

-- A user's reports by group, packed by the service. They keep each group's
-- number of users exact when reports are deleted.
CREATE TABLE clienterrors_group_user (
    user_id text COLLATE "C" PRIMARY KEY,
    reports bytea NOT NULL
) WITH (fillfactor = 45);

-- The function runs as its owner, so the app needs no privilege on our tables.
-- It takes its search path from this setting.
SELECT set_config('search_path', format('%I, pg_temp', current_schema()), true);

-- +goose StatementBegin
CREATE FUNCTION clienterrors_note_change() RETURNS trigger
LANGUAGE plpgsql SECURITY DEFINER SET search_path FROM CURRENT AS $$
BEGIN
    IF TG_OP = 'TRUNCATE' THEN
        INSERT INTO clienterrors_group_change SELECT block FROM clienterrors_group_block;
    ELSE
        INSERT INTO clienterrors_group_change SELECT DISTINCT id::bigint >> 8 FROM changed;
    END IF;
    RETURN NULL;
END
$$;
-- +goose StatementEnd
-- Triggers fire without this right; nobody else may put it on a table of theirs.
REVOKE EXECUTE ON FUNCTION clienterrors_note_change FROM PUBLIC;

CREATE TRIGGER clienterrors_inserted AFTER INSERT ON assistant_client_error
    REFERENCING NEW TABLE AS changed EXECUTE FUNCTION clienterrors_note_change();
CREATE TRIGGER clienterrors_updated_from AFTER UPDATE ON assistant_client_error
    REFERENCING OLD TABLE AS changed EXECUTE FUNCTION clienterrors_note_change();
CREATE TRIGGER clienterrors_updated_to AFTER UPDATE ON assistant_client_error
    REFERENCING NEW TABLE AS changed EXECUTE FUNCTION clienterrors_note_change();
CREATE TRIGGER clienterrors_deleted AFTER DELETE ON assistant_client_error
    REFERENCING OLD TABLE AS changed EXECUTE FUNCTION clienterrors_note_change();
CREATE TRIGGER clienterrors_truncated AFTER TRUNCATE ON assistant_client_error
    EXECUTE FUNCTION clienterrors_note_change();

-- The app may have filled the table before the service first ran.
INSERT INTO clienterrors_group_change SELECT DISTINCT id::bigint >> 8 FROM assistant_client_error;

INSERT INTO clienterrors_migration (version_id, is_applied) VALUES (3, true);
