-- +goose Up
-- Counts of the visits to each release. No row names a user or an address.
CREATE TABLE clienterrors_session_hour (
    hour        timestamptz,
    app         text COLLATE "C",
    environment text COLLATE "C",
    app_version text COLLATE "C",
    -- The signature of the crashes, by which those of an ignored group are left out.
    -- Signature 0 has the sessions that started, and the crashes of no known report.
    signature   bigint,
    started     bigint NOT NULL,
    crashed     bigint NOT NULL,
    -- Each caller sets one of these 64 bits, which tells one caller from many.
    callers     bigint NOT NULL,
    first_seen  timestamptz NOT NULL,
    PRIMARY KEY (hour, app, environment, app_version, signature)
) WITH (fillfactor = 70);

-- Hashes of the crashes and the batches that were lately counted, so that a repeat is not.
CREATE TABLE clienterrors_session_counted (
    id bigint PRIMARY KEY,
    at timestamptz NOT NULL DEFAULT now()
);

INSERT INTO clienterrors_migration (version_id, is_applied) VALUES (16, true);
