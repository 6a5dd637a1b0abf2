-- +goose Up
-- A map is now found by its debug id, by its script's name within an app and a
-- version, or by a hashed name alone. Each map has its own revision and times.
-- No step rewrites the stored maps themselves.
CREATE SEQUENCE clienterrors_sourcemap_revision;

ALTER TABLE clienterrors_sourcemaps
    DROP CONSTRAINT clienterrors_sourcemaps_pkey,
    DROP CONSTRAINT clienterrors_sourcemaps_app_version_fkey,
    -- These three, app_version and file are '' where the upload gave none.
    ADD COLUMN app        text NOT NULL DEFAULT '',
    -- The project that one of Sentry's tools named.
    ADD COLUMN project    text NOT NULL DEFAULT '',
    ADD COLUMN debug_id   text NOT NULL DEFAULT '',
    -- Rises with each map that is stored, in the order of their commits.
    ADD COLUMN revision   bigint,
    ADD COLUMN changed_at timestamptz NOT NULL DEFAULT now(),
    -- The last upload, or the last time that the sweep found a report that needs the map.
    ADD COLUMN used_at    timestamptz NOT NULL DEFAULT now();

-- The table has no key at this point, and under a publication an update needs one.
ALTER TABLE clienterrors_sourcemaps REPLICA IDENTITY FULL;
UPDATE clienterrors_sourcemaps m
SET revision = nextval('clienterrors_sourcemap_revision'), changed_at = v.changed_at, used_at = v.used_at
FROM clienterrors_sourcemap_versions v WHERE v.app_version = m.app_version;
ALTER TABLE clienterrors_sourcemaps REPLICA IDENTITY DEFAULT;
DROP TABLE clienterrors_sourcemap_versions;

ALTER TABLE clienterrors_sourcemaps
    ALTER revision SET DEFAULT nextval('clienterrors_sourcemap_revision'),
    ADD PRIMARY KEY (revision);
ALTER SEQUENCE clienterrors_sourcemap_revision OWNED BY clienterrors_sourcemaps.revision;

-- The expression is the script's base name.
CREATE INDEX clienterrors_sourcemaps_by_name ON clienterrors_sourcemaps (regexp_replace(file, '^.*/', ''), app_version);
CREATE INDEX clienterrors_sourcemaps_by_version ON clienterrors_sourcemaps (app_version, app);
CREATE INDEX clienterrors_sourcemaps_by_debug_id ON clienterrors_sourcemaps (debug_id);

-- Sentry's tools send an archive in chunks, which may each reach another replica.
CREATE TABLE clienterrors_upload_chunks (
    -- SHA-1 of data, in hex.
    checksum   text PRIMARY KEY,
    expires_at timestamptz NOT NULL,
    data       bytea NOT NULL
);
-- Without compression, a part of a chunk can be read alone.
ALTER TABLE clienterrors_upload_chunks ALTER data SET STORAGE EXTERNAL;

INSERT INTO clienterrors_migration (version_id, is_applied) VALUES (8, true);
