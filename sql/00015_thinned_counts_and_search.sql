-- +goose Up
-- Wait for a grouping pass of a replica that is still running.
SELECT pg_advisory_xact_lock(hashtext('clienterrors.' || current_schema()), hashtext('groups'));

-- The counts of the reports that MAX_REPORTS has deleted. They outlive erasure, so they
-- hold no reported text: an app, an environment or a version is hashtextextended(name, 0).
-- group_id is the group of the reports' signatures, which may be merged into another.
CREATE TABLE clienterrors_thinned_hour (
    group_id         integer REFERENCES clienterrors_group ON DELETE CASCADE,
    hour             timestamptz,
    app_hash         bigint,
    environment_hash bigint,
    version_hash     bigint,
    anonymous        boolean,
    reports          bigint NOT NULL,
    -- A lower bound on their distinct users.
    users            bigint NOT NULL,
    first_seen       timestamptz NOT NULL,
    last_seen        timestamptz NOT NULL,
    -- The reports of each of the 60 minutes, or null if that is not known.
    minutes          integer[],
    PRIMARY KEY (group_id, hour, app_hash, environment_hash, version_hash, anonymous)
);
CREATE INDEX clienterrors_thinned_hour_by_time ON clienterrors_thinned_hour (last_seen);

-- The sums of those counts for each group.
CREATE TABLE clienterrors_thinned_total (
    group_id    integer PRIMARY KEY REFERENCES clienterrors_group ON DELETE CASCADE,
    reports     bigint NOT NULL,
    anonymous   bigint NOT NULL,
    first_seen  timestamptz NOT NULL,
    last_seen   timestamptz NOT NULL,
    -- The most users that the group had before a thinning, among its reports from users_since on.
    users       bigint NOT NULL,
    users_since timestamptz NOT NULL,
    thinned_at  timestamptz NOT NULL DEFAULT now()
) WITH (fillfactor = 45);

-- Of the reports that were thinned so far, only the group and the day are known.
INSERT INTO clienterrors_thinned_hour
SELECT id, day, hashtextextended(app, 0), hashtextextended('(other)', 0), hashtextextended('(other)', 0), false, t.reports, 0,
       CASE WHEN g.reports > 0 THEN greatest(day, least(first_seen, thinned_at)) ELSE day END,
       least(day + interval '1 day' - interval '1 microsecond', thinned_at, CASE WHEN g.reports > 0 THEN greatest(day, last_seen) END)
FROM clienterrors_thinned_day t JOIN clienterrors_group g ON id = group_id;
INSERT INTO clienterrors_thinned_total
SELECT group_id, sum(reports), 0, min(first_seen), max(last_seen), 0, now(),
       (SELECT max(thinned_at) FROM clienterrors_thinned_day WHERE group_id = h.group_id)
FROM clienterrors_thinned_hour h GROUP BY group_id;
DROP TABLE clienterrors_thinned_day, clienterrors_thinned_second;

-- The numbers of the first few users who reported each value, with 0 for all who are
-- signed out. The filters' choices are ranked by them.
ALTER TABLE clienterrors_label ADD COLUMN users integer[] NOT NULL DEFAULT '{}';
ALTER TABLE clienterrors_release ADD COLUMN users integer[] NOT NULL DEFAULT '{}';

-- Blocks get what a search and a breakdown by tags read. A block takes space in proportion
-- to its reports: group_ids has a null where there is none, and a small block has no Bloom filter.
ALTER TABLE clienterrors_group_block
    ADD COLUMN texts bytea NOT NULL DEFAULT '',
    ADD COLUMN ids   bytea NOT NULL DEFAULT '',
    ADD COLUMN tags  bytea NOT NULL DEFAULT '',
    ALTER COLUMN bloom_filter DROP NOT NULL;
-- With no default, a replica that does not know these columns cannot save a block without them.
ALTER TABLE clienterrors_group_block
    ALTER COLUMN texts DROP DEFAULT, ALTER COLUMN texts SET STORAGE EXTERNAL,
    ALTER COLUMN ids DROP DEFAULT, ALTER COLUMN ids SET STORAGE EXTERNAL,
    ALTER COLUMN tags DROP DEFAULT, ALTER COLUMN tags SET STORAGE EXTERNAL;

-- The service counts the blocks again in the background, the newest first.
INSERT INTO clienterrors_group_change SELECT block, 'upgrade' FROM clienterrors_group_block WHERE format <> 0;

INSERT INTO clienterrors_migration (version_id, is_applied) VALUES (15, true);
