-- +goose Up
-- One row for as long as some replica has a webhook to send to. Without it no
-- event is queued.
CREATE TABLE clienterrors_webhook (
    only_row   boolean PRIMARY KEY DEFAULT true CHECK (only_row),
    seen_at    timestamptz NOT NULL DEFAULT now(),
    -- The health that was last announced, and when.
    degraded   boolean NOT NULL DEFAULT false,
    changed_at timestamptz NOT NULL DEFAULT 'epoch'
);

-- Events on their way to the webhook. No reported text is kept here: a group's
-- title is read at delivery, so erasure and retention have nothing to remove.
CREATE TABLE clienterrors_outbox (
    seq         bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    id          uuid NOT NULL DEFAULT gen_random_uuid(),
    type        text NOT NULL,
    group_id    bigint,
    data        jsonb NOT NULL DEFAULT '{}',
    created_at  timestamptz NOT NULL DEFAULT now(),
    -- The next attempt, or the end of the lease on a running one. Null until a
    -- group event has passed the storm cap.
    due_at      timestamptz,
    attempts    integer NOT NULL DEFAULT 0,
    outcome     text CHECK (outcome IN ('delivered', 'obsolete', 'failed')),
    finished_at timestamptz
);

-- At most one summary is still collecting.
CREATE UNIQUE INDEX clienterrors_outbox_open_summary ON clienterrors_outbox (type)
    WHERE type = 'group.summary' AND attempts = 0 AND outcome IS NULL;

INSERT INTO clienterrors_migration (version_id, is_applied) VALUES (4, true);
