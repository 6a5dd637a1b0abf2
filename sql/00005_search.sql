-- +goose Up
-- A Bloom filter of the texts in each block, packed by the service, by which a
-- search skips blocks. With every bit set, a block is never skipped.
ALTER TABLE clienterrors_group_block ADD COLUMN sieve bit(4096) NOT NULL DEFAULT ~B'0'::bit(4096);

INSERT INTO clienterrors_migration (version_id, is_applied) VALUES (5, true);
