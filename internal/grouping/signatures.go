package grouping

import (
	"context"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/clienterrors/clienterrors/internal/stack"
)

// knownPerKey bounds the signatures with which a new one is compared.
const knownPerKey = 200

// outdatedSignatures are those whose version's maps have changed. An upload is
// many requests, so it is given a moment to end.
const outdatedSignatures = `
	SELECT s.* FROM clienterrors_sourcemap_versions v, LATERAL (
		SELECT signature, group_id, sample_id, app_version, seq FROM clienterrors_group_signature
		WHERE app_version = v.app_version AND revision < v.revision OFFSET 0
	) s WHERE v.changed_at < clock_timestamp() - interval '1 second'`

// Signature is what is known of the reports that share a signature.
type Signature struct {
	Signature int64
	Group     int32
	FirstSeen time.Time
	// SampleID is the report from which the rest was made, with that Revision of
	// the maps of AppVersion.
	SampleID   int64
	AppVersion string
	Revision   int64
	Identity   int64
	stack.Print
}

// OutdatedSignatures returns up to limit signatures, with their Group, SampleID
// and AppVersion, that have been fingerprinted with other maps than today's. Those of
// one group come together, the oldest first.
func (t *GroupTx) OutdatedSignatures(ctx context.Context, limit int) ([]*Signature, error) {
	rows, _ := t.tx.Query(ctx, outdatedSignatures+` ORDER BY group_id, seq LIMIT $1`, limit)
	return pgx.CollectRows(rows, func(row pgx.CollectableRow) (*Signature, error) {
		var s Signature
		return &s, row.Scan(&s.Signature, &s.Group, &s.SampleID, &s.AppVersion, nil)
	})
}

// KnownPrints returns the signatures that have one of keys, the oldest first.
// Outdated ones are left out unless wanted.
func (t *GroupTx) KnownPrints(ctx context.Context, keys []int64, outdatedToo bool) ([]stack.Known, error) {
	rows, _ := t.tx.Query(ctx, `
		SELECT identity, evidence FROM (
			SELECT DISTINCT ON (s.seq) s.* FROM unnest($1::bigint[]) key, LATERAL (
				SELECT seq, identity, evidence, app_version, revision FROM clienterrors_group_signature
				WHERE keys @> ARRAY[key] ORDER BY seq DESC LIMIT $2
			) s ORDER BY s.seq
		) s WHERE $3 OR NOT EXISTS (
			SELECT FROM clienterrors_sourcemap_versions v WHERE v.app_version = s.app_version AND v.revision > s.revision)
		ORDER BY seq`, keys, knownPerKey, outdatedToo)
	return pgx.CollectRows(rows, pgx.RowToStructByPos[stack.Known])
}

// GroupsOfIdentities returns the group of each identity that has one, going by
// all signatures but the excepted.
func (t *GroupTx) GroupsOfIdentities(ctx context.Context, identities, except []int64) (map[int64]int32, error) {
	groups := map[int64]int32{}
	var identity int64
	var group int32
	rows, _ := t.tx.Query(ctx, `
		SELECT wanted, group_id FROM (SELECT DISTINCT unnest($1::bigint[])) w (wanted), LATERAL (
			SELECT group_id FROM clienterrors_group_signature
			WHERE identity = wanted AND signature NOT IN (SELECT unnest($2::bigint[])) LIMIT 1
		) s`, identities, except)
	_, err := pgx.ForEachRow(rows, []any{&identity, &group}, func() error {
		groups[identity] = group
		return nil
	})
	return groups, err
}

// SaveSignatures stores new signatures, and replaces known ones.
func (t *GroupTx) SaveSignatures(ctx context.Context, signatures []*Signature) error {
	var batch pgx.Batch
	for _, s := range signatures {
		batch.Queue(`
			INSERT INTO clienterrors_group_signature
				(signature, group_id, sample_id, app_version, revision, identity, keys, evidence, title, culprit, first_seen)
			VALUES ($1, $2, $3, $4, $5, $6, coalesce($7::bigint[], '{}'), coalesce($8::bytea, ''), $9, $10, least($11, now()))
			ON CONFLICT (signature) DO UPDATE SET (group_id, revision, identity, keys, evidence, title, culprit) =
				(excluded.group_id, excluded.revision, excluded.identity, excluded.keys, excluded.evidence, excluded.title, excluded.culprit)`,
			s.Signature, s.Group, s.SampleID, s.AppVersion, s.Revision, s.Identity, s.Keys, s.Evidence,
			asText(s.Title), asText(s.Culprit), s.FirstSeen)
	}
	return t.tx.SendBatch(ctx, &batch).Close()
}

// asText makes s fit for a text column. A source map's names may hold anything,
// and one that PostgreSQL refused would stop all grouping.
func asText(s string) string {
	return strings.ToValidUTF8(strings.ReplaceAll(s, "\x00", ""), "\uFFFD")
}
