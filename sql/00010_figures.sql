-- +goose Up
-- Groups learn about apps, environments and releases. This migration keeps every
-- group, status and signature, and reads no report. The service then counts the
-- reports again in the background, the newest first.

-- Wait for a grouping pass of a replica that is still running.
SELECT pg_advisory_xact_lock(hashtext('clienterrors.' || current_schema()), hashtext('groups'));

-- Groups. No column that counting changes has an index, so its updates stay within their page.
ALTER TABLE clienterrors_group
    DROP COLUMN breakdown,
    ADD COLUMN app           text NOT NULL DEFAULT '',
    ADD COLUMN title         text NOT NULL DEFAULT '',
    ADD COLUMN culprit       text NOT NULL DEFAULT '',
    ADD COLUMN caller        text NOT NULL DEFAULT '',
    ADD COLUMN anonymous     bigint NOT NULL DEFAULT 0,
    ADD COLUMN first_version text NOT NULL DEFAULT '',
    ADD COLUMN last_version  text NOT NULL DEFAULT '',
    -- The earliest release that had the bug, the one with the fix, and the one that brought it back.
    ADD COLUMN introduced_in text,
    ADD COLUMN resolved_in   text,
    ADD COLUMN regressed_in  text,
    -- It rises with each change of status and each merge, so that a stale form can be refused.
    ADD COLUMN revision      bigint NOT NULL DEFAULT 0,
    -- The webhook event that waits for a report from one of ALERT_ENVIRONMENTS.
    ADD COLUMN unannounced   text,
    -- A merged group keeps its signatures and its status, so the merge can be undone.
    -- merge_parent is the group that took it, and merged_into the one at the end of
    -- that chain, under which its reports are counted.
    ADD COLUMN merge_parent  integer,
    ADD COLUMN merged_into   integer REFERENCES clienterrors_group ON DELETE CASCADE;
CREATE INDEX clienterrors_group_by_merged_into ON clienterrors_group (merged_into) WHERE merged_into IS NOT NULL;

-- status_date is now the time when a person set the status, which is not known of a regressed group.
UPDATE clienterrors_group g SET
    reports = 0, users = 0,
    status_date = CASE WHEN NOT regressed THEN status_date END,
    (title, culprit) = (
        SELECT coalesce(min(title), ''), coalesce(min(culprit), '') FROM (
            SELECT title, culprit FROM clienterrors_group_signature WHERE group_id = g.id ORDER BY revision = 0, seq LIMIT 1
        ) oldest);

INSERT INTO clienterrors_group (id, merge_parent, merged_into) OVERRIDING SYSTEM VALUE
SELECT former_id, min(id), min(id) FROM clienterrors_group g, unnest(former_ids) former_id
WHERE EXISTS (SELECT FROM clienterrors_group_signature WHERE group_id = g.id) GROUP BY former_id
ON CONFLICT (id) DO UPDATE SET merge_parent = excluded.merge_parent, merged_into = excluded.merged_into;

-- The releases in which a group had reports that are now deleted, so that a stale
-- tab is still no regression. It outlives erasure, and so holds no reported text.
CREATE TABLE clienterrors_group_past_release (
    group_id           integer REFERENCES clienterrors_group ON DELETE CASCADE,
    version_hash       bigint,
    -- The digits of the version, or '' if it is no version number.
    version_number     text NOT NULL DEFAULT '',
    release_first_seen timestamptz NOT NULL DEFAULT 'epoch',
    first_seen         timestamptz NOT NULL DEFAULT 'epoch',
    build              bigint[] NOT NULL DEFAULT '{}',
    PRIMARY KEY (group_id, version_hash)
);
INSERT INTO clienterrors_group_past_release (group_id, version_hash)
SELECT DISTINCT id, hash FROM clienterrors_group, unnest(past_versions) hash WHERE hash <> hashtextextended('', 0);

ALTER TABLE clienterrors_group DROP COLUMN former_ids, DROP COLUMN past_versions;

CREATE TABLE clienterrors_group_history (
    id          bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    group_id    integer NOT NULL REFERENCES clienterrors_group ON DELETE CASCADE,
    at          timestamptz NOT NULL DEFAULT clock_timestamp(),
    -- A status that a person set, or regressed, merged, unmerged or split.
    action      text NOT NULL,
    user_id     text COLLATE "C",
    user_name   text,
    note        text,
    -- The release with the fix, or the one that brought the bug back.
    app_version text,
    -- The other groups of a merge or a split.
    group_ids   integer[] NOT NULL DEFAULT '{}'
);
CREATE INDEX clienterrors_group_history_by_group ON clienterrors_group_history (group_id, id);
INSERT INTO clienterrors_group_history (group_id, at, action)
SELECT id, coalesce(status_date, last_seen), CASE WHEN regressed THEN 'regressed' ELSE status END
FROM clienterrors_group WHERE regressed OR status_date IS NOT NULL;

-- Signatures. A new one has no group until its sample has been described.
ALTER TABLE clienterrors_group_signature
    ALTER COLUMN group_id DROP NOT NULL,
    -- Null from the deletion of the sample until another report takes its place.
    ALTER COLUMN sample_id DROP NOT NULL,
    ALTER COLUMN identity DROP NOT NULL,
    ALTER COLUMN keys SET DEFAULT '{}',
    ALTER COLUMN evidence SET DEFAULT '',
    ALTER COLUMN title SET DEFAULT '',
    ALTER COLUMN culprit SET DEFAULT '',
    ADD COLUMN app             text NOT NULL DEFAULT '',
    ADD COLUMN caller          text NOT NULL DEFAULT '',
    -- Hashes of the scripts that it comes from, which tell a rebuilt script.
    ADD COLUMN build           bigint[] NOT NULL DEFAULT '{}',
    -- What its stack shows: 0 nothing, 1 frames, 2 original positions, 3 source text.
    ADD COLUMN detail          smallint NOT NULL DEFAULT 0,
    -- The version of the matching rules that made keys and evidence.
    ADD COLUMN rules           smallint NOT NULL DEFAULT 1,
    -- The source maps that it could use, and the revision of all maps when it was described.
    ADD COLUMN map_keys        bigint[] NOT NULL DEFAULT '{}',
    ADD COLUMN map_revision    bigint NOT NULL DEFAULT 0,
    -- A hash of the sample's text, and a number that rises when the sample changes or goes.
    ADD COLUMN sample_digest   bigint NOT NULL DEFAULT 0,
    ADD COLUMN sample_revision integer NOT NULL DEFAULT 0,
    -- Why it must be described: it is new, its maps have changed, or its text has.
    ADD COLUMN due             text CHECK (due IN ('new', 'maps', 'text')),
    -- The flood budget that paid for it.
    ADD COLUMN budget          smallint NOT NULL DEFAULT 0,
    -- Its reports outside the overflow group, and bounds on when and where they are.
    ADD COLUMN reports         bigint NOT NULL DEFAULT 0,
    ADD COLUMN last_seen       timestamptz NOT NULL DEFAULT 'epoch',
    ADD COLUMN first_block     bigint,
    ADD COLUMN last_block      bigint,
    SET (fillfactor = 70);
UPDATE clienterrors_group_signature SET detail = 2 WHERE revision > 0;
-- This also drops the indexes by group and by version.
ALTER TABLE clienterrors_group_signature DROP COLUMN revision;
CREATE INDEX clienterrors_group_signature_by_group ON clienterrors_group_signature (group_id);
CREATE INDEX clienterrors_group_signature_by_release ON clienterrors_group_signature (app, app_version);
CREATE INDEX clienterrors_group_signature_by_sample ON clienterrors_group_signature (sample_id);
CREATE INDEX clienterrors_group_signature_due ON clienterrors_group_signature (app, app_version) WHERE due IS NOT NULL;

-- The releases that have reports. first_seen orders those that have no version number.
CREATE TABLE clienterrors_release (
    app         text,
    app_version text,
    first_seen  timestamptz NOT NULL,
    PRIMARY KEY (app, app_version)
);
INSERT INTO clienterrors_release
SELECT app, app_version, min(first_seen) FROM clienterrors_group_signature WHERE app_version <> '' GROUP BY 1, 2;

-- The apps and environments that are tracked. Clients name them, so their number is bounded.
CREATE TABLE clienterrors_label (
    kind    text CHECK (kind IN ('app', 'environment')),
    value   text,
    reports bigint NOT NULL,
    PRIMARY KEY (kind, value)
);

-- Reports by hour. None is '', and a value that is not tracked is '(other)'.
DROP TABLE clienterrors_group_hour;
CREATE TABLE clienterrors_group_hour (
    group_id    integer,
    hour        timestamptz,
    app         text COLLATE "C",
    environment text COLLATE "C",
    app_version text COLLATE "C",
    reports     integer NOT NULL,
    PRIMARY KEY (group_id, hour, app, environment, app_version)
) WITH (fillfactor = 80);
CREATE INDEX clienterrors_group_hour_by_hour ON clienterrors_group_hour (hour);

-- Blocks name a user by this number. reports is the user's reports by group, which
-- keeps each group's number of users exact. It is packed, and starts with its format.
DROP TABLE clienterrors_group_user;
CREATE TABLE clienterrors_group_user (
    number  integer PRIMARY KEY,
    user_id text COLLATE "C" NOT NULL UNIQUE,
    reports bytea NOT NULL
) WITH (fillfactor = 45);

-- Blocks. internal/grouping/block describes the packed columns of each format, and
-- says why they are packed. A block keeps format 0 until it is counted again.
ALTER TABLE clienterrors_group_block RENAME COLUMN keys TO signatures;
ALTER TABLE clienterrors_group_block
    DROP COLUMN details,
    DROP COLUMN sieve,
    ADD COLUMN format       smallint NOT NULL DEFAULT 0,
    ADD COLUMN facts        bytea NOT NULL DEFAULT '',
    ADD COLUMN details      bytea NOT NULL DEFAULT '',
    ADD COLUMN bloom_filter bit(8192) NOT NULL DEFAULT ~B'0'::bit(8192),
    -- What every scan reads stays in the row, uncompressed.
    SET (toast_tuple_target = 8160);
ALTER TABLE clienterrors_group_block
    ALTER COLUMN facts SET STORAGE MAIN,
    ALTER COLUMN bloom_filter SET STORAGE MAIN,
    ALTER COLUMN details SET STORAGE EXTERNAL;
CREATE INDEX clienterrors_group_block_by_first_time ON clienterrors_group_block (first_time, block);
CREATE INDEX clienterrors_group_block_by_span ON clienterrors_group_block USING gist (int8range(first_time, last_time, '[]'));

CREATE VIEW clienterrors_report_group AS
SELECT r.id::bigint AS report_id, b.group_ids[(r.id & 255)::integer + 1] AS group_id
FROM assistant_client_error r JOIN clienterrors_group_block b ON b.block = r.id::bigint >> 8
WHERE b.group_ids[(r.id & 255)::integer + 1] <> 0;

-- Reports queue behind a statement that waits for its lock, so it gives up, and is tried again.
SET LOCAL lock_timeout = '1500ms';

-- Inserts of reports wait from here to the commit, so this comes last. A rewrite
-- is an update or a delete; the other causes are insert, regroup and upgrade.
ALTER TABLE clienterrors_group_change ADD COLUMN cause text NOT NULL DEFAULT 'rewrite';
INSERT INTO clienterrors_group_change SELECT block, 'upgrade' FROM clienterrors_group_block;

SELECT set_config('search_path', format('%I, pg_temp', current_schema()), true);

-- +goose StatementBegin
CREATE OR REPLACE FUNCTION clienterrors_note_change() RETURNS trigger
LANGUAGE plpgsql SECURITY DEFINER SET search_path FROM CURRENT AS $$
BEGIN
    IF TG_OP = 'INSERT' THEN
        INSERT INTO clienterrors_group_change SELECT DISTINCT id::bigint >> 8, 'insert' FROM changed;
    ELSIF TG_OP = 'TRUNCATE' THEN
        INSERT INTO clienterrors_group_change SELECT block FROM clienterrors_group_block;
    ELSE
        INSERT INTO clienterrors_group_change SELECT DISTINCT id::bigint >> 8 FROM changed;
    END IF;
    RETURN NULL;
END
$$;
-- +goose StatementEnd

INSERT INTO clienterrors_migration (version_id, is_applied) VALUES (10, true);
