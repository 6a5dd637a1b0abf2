-- +goose Up
-- Groups get an assignee, can be ignored until a time, and can be deleted. A merge
-- remembers enough to be undone exactly.

-- Wait for a grouping pass of a replica that is still running.
SELECT pg_advisory_xact_lock(hashtext('clienterrors.' || current_schema()), hashtext('groups'));

ALTER TABLE clienterrors_group
    ADD COLUMN assignee          text,
    ADD COLUMN ignored_until     timestamptz,
    -- When it was merged into merge_parent, and whether source maps did that and not a person.
    ADD COLUMN merged_at         timestamptz,
    ADD COLUMN merged_by_upload  boolean NOT NULL DEFAULT false,
    -- While its status comes from a merge, these hold the one that it had before.
    ADD COLUMN own_status        text,
    ADD COLUMN own_status_date   timestamptz,
    ADD COLUMN own_resolved_in   text,
    ADD COLUMN own_ignored_until timestamptz,
    -- While it is being deleted, its reports with lower ids than delete_below are to go.
    -- Those in the blocks before delete_from_block are gone already.
    ADD COLUMN delete_below      bigint,
    ADD COLUMN delete_from_block bigint;
CREATE INDEX clienterrors_group_by_ignored_until ON clienterrors_group (ignored_until) WHERE ignored_until IS NOT NULL;
CREATE INDEX clienterrors_group_by_merge_parent ON clienterrors_group (merge_parent) WHERE merge_parent IS NOT NULL;
CREATE INDEX clienterrors_group_being_deleted ON clienterrors_group (id) WHERE delete_below IS NOT NULL;

-- The actions now include note and assigned.
ALTER TABLE clienterrors_group_history
    ADD COLUMN assignee text,
    ADD COLUMN until    timestamptz;

-- When an upload brought the signature under its group. A status that is older was not set for it.
ALTER TABLE clienterrors_group_signature ADD COLUMN joined_at timestamptz;

INSERT INTO clienterrors_migration (version_id, is_applied) VALUES (13, true);
