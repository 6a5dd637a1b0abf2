-- +goose Up
-- Events go to several routes, and each route gets its own copy.

-- The routes that some replica has. No URL is kept here, since URLs hold secrets.
CREATE TABLE clienterrors_route (
    id       text PRIMARY KEY,
    -- The apps whose events it gets, or null for all events.
    apps     text[],
    seen_at  timestamptz NOT NULL DEFAULT now(),
    -- The digest of the address that has answered 410 Gone.
    gone_url bytea
);
ALTER TABLE clienterrors_webhook DROP COLUMN gone_url;

ALTER TABLE clienterrors_outbox
    -- Null until the event has been copied to its routes, as it is for those that are waiting now.
    ADD COLUMN route     text,
    -- The groups that a summary names.
    ADD COLUMN group_ids integer[] NOT NULL DEFAULT '{}';

-- Each route has at most one summary that is still collecting.
DROP INDEX clienterrors_outbox_open_summary;
CREATE UNIQUE INDEX clienterrors_outbox_open_summary ON clienterrors_outbox (route)
    WHERE type = 'group.summary' AND attempts = 0 AND outcome IS NULL;

-- The releases that have been announced as worse than the one before.
CREATE TABLE clienterrors_worse_release (
    -- A digest of the release's name.
    digest       bytea PRIMARY KEY,
    announced_at timestamptz NOT NULL DEFAULT now(),
    -- When it was last found to be worse.
    worse_at     timestamptz NOT NULL DEFAULT now()
);

INSERT INTO clienterrors_migration (version_id, is_applied) VALUES (18, true);
