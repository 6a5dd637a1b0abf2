-- +goose Up
-- These tables count the reports that MAX_REPORTS has deleted. They hold no
-- reported text, because they outlive erasure.

-- The health check adds these counts to the reports that are still stored. A
-- row covers one second of create_date, and is deleted once that is an hour old.
CREATE TABLE clienterrors_thinned_second (
    second           timestamptz,
    -- hashtextextended(environment, 0), with '' for reports that named none.
    environment_hash bigint,
    reports          bigint NOT NULL,
    PRIMARY KEY (second, environment_hash)
);

-- The console shows these counts. A row covers one day of create_date, and is
-- deleted when the sweep would have deleted all of its reports.
CREATE TABLE clienterrors_thinned_day (
    group_id   bigint,
    day        timestamptz,
    reports    bigint NOT NULL,
    thinned_at timestamptz NOT NULL DEFAULT now(),
    PRIMARY KEY (group_id, day)
);

INSERT INTO clienterrors_migration (version_id, is_applied) VALUES (11, true);
