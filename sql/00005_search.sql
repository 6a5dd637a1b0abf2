-- +goose Up
-- A Bloom filter of the texts in each block, packed by the service, by which a
-- search skips blocks. Those that are here get theirs when they are counted again.
ALTER TABLE clienterrors_group_block ADD COLUMN sieve bit(4096) NOT NULL DEFAULT ~B'0'::bit(4096);
INSERT INTO clienterrors_group_change SELECT block FROM clienterrors_group_block;

INSERT INTO clienterrors_migration (version_id, is_applied) VALUES (5, true);
