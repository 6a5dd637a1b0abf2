package grouping

import (
	"context"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgtype"

	"github.com/clienterrors/clienterrors/ingest"
	"github.com/clienterrors/clienterrors/internal/collect"
	"github.com/clienterrors/clienterrors/internal/grouping/block"
	"github.com/clienterrors/clienterrors/internal/problem"
	"github.com/clienterrors/clienterrors/internal/stack"
	"github.com/clienterrors/clienterrors/internal/store"
)

// Rows that the app inserts may hold anything that their columns allow, so what
// is read from them is bounded and repaired. The longest message fits.
const (
	maxTextBytes = 2000
	maxTags      = 64
)

// A factRow is what counting reads of a report. Every report passes through
// here, so its texts are not copied out of the connection's buffer.
type factRow struct {
	id, signature int64
	created       pgtype.Timestamptz

	user, app, environment, version, browser, os, route pgtype.DriverBytes
	// These are read for searches, and are in no figure.
	scope, errorName, errorCode, message, request, tags pgtype.DriverBytes
}

// columns returns what to select, and where to scan it.
func (r *factRow) columns(conn *pgx.Conn) (selected string, targets []any) {
	selected, targets = `id::bigint, coalesce(signature, 0), create_date::timestamptz`, []any{&r.id, &r.signature, &r.created}
	for _, text := range []struct {
		column string
		target *pgtype.DriverBytes
	}{
		{"user_id", &r.user}, {"app", &r.app}, {"environment", &r.environment}, {"app_version", &r.version},
		{"browser", &r.browser}, {"os", &r.os}, {"route", &r.route}, {"scope", &r.scope},
		{"error_name", &r.errorName}, {"error_code", &r.errorCode}, {"message", &r.message}, {"request_id", &r.request}, {"tags", &r.tags},
	} {
		// An SQL_ASCII database may hold bytes that are not UTF-8, and would fail
		// the whole query rather than send them as text.
		if conn.PgConn().ParameterStatus("server_encoding") == "SQL_ASCII" {
			selected += ", convert_to(" + text.column + "::text, 'SQL_ASCII')"
		} else {
			selected += ", " + text.column + "::text"
		}
		targets = append(targets, text.target)
	}
	return selected, targets
}

func (r *factRow) time() int64 {
	if r.created.InfinityModifier == pgtype.Infinity || r.created.Time.After(store.LatestTime) {
		return store.LatestTime.UnixMicro()
	}
	return max(0, r.created.Time.UnixMicro())
}

// readCurrent reads the facts of the batch's reports, all but their groups and the numbers of their users.
func (b *batch) readCurrent(ctx context.Context) error {
	b.current, b.userIDs, b.contents = b.current[:0], b.userIDs[:0], b.contents[:0]
	b.bloomFilters = make(map[int64]*block.BloomFilter, len(b.blocks))
	var row factRow
	var tags []block.Tag
	selected, targets := row.columns(b.Conn())
	texts, origins := interner{}, map[block.Origin]*block.Origin{}
	read := func() error { //nolint:unparam // pgx.ForEachRow takes this form
		origin := block.Origin{App: texts.of(row.app), Environment: texts.of(row.environment), Version: texts.of(row.version)}
		b.current = append(b.current, block.Fact{
			Position: block.Position{Time: row.time(), ID: row.id}, Signature: row.signature, Origin: shared(origins, origin),
			Details: block.Details{Browser: texts.of(row.browser), OS: texts.of(row.os), Route: texts.of(row.route)},
		})
		b.userIDs = append(b.userIDs, texts.of(row.user))
		tags = block.AppendTags(tags[:0], row.tags)
		b.contents = append(b.contents, block.Content{
			ErrorText: block.ErrorText{Message: texts.of(row.message), Name: texts.of(row.errorName), Code: texts.of(row.errorCode)},
			User:      block.KeyOf(row.user), Request: block.KeyOf(row.request), Tags: slices.Clone(tags[:min(len(tags), maxTags)]),
		})

		filter := collect.Entry(b.bloomFilters, block.Of(row.id))
		filter.AddValues(row.app, row.environment, row.version, row.browser, row.os, row.route, row.scope, row.errorName, row.errorCode)
		return nil
	}

	var queries pgx.Batch
	for i := 0; i < len(b.blocks); i++ {
		first := b.blocks[i]
		for i+1 < len(b.blocks) && b.blocks[i+1] == b.blocks[i]+1 {
			i++
		}
		queries.Queue(`SELECT `+selected+` FROM assistant_client_error r WHERE r.id BETWEEN $1::bigint AND $2::bigint ORDER BY r.id`,
			first<<block.Bits, b.blocks[i]<<block.Bits+block.Size-1,
		).Query(func(rows pgx.Rows) error {
			_, err := pgx.ForEachRow(rows, targets, read)
			return err
		})
	}
	err := b.SendBatch(ctx, &queries).Close()
	for i := range b.current {
		b.current[i].Content = &b.contents[i]
	}
	return err
}

// An interner turns bytes into valid, bounded text, and allocates each text once.
type interner map[string]string

func (in interner) of(raw []byte) string {
	if len(raw) == 0 {
		return ""
	}
	raw = raw[:min(len(raw), maxTextBytes)]
	text, ok := in[string(raw)]
	if !ok {
		if text = string(raw); !utf8.ValidString(text) {
			return strings.ToValidUTF8(text, "\uFFFD")
		}
		in[text] = text
	}
	return text
}

// shared returns the one pointer that stands for origin.
func shared(origins map[block.Origin]*block.Origin, origin block.Origin) *block.Origin {
	pointer := origins[origin]
	if pointer == nil {
		pointer = new(origin)
		origins[origin] = pointer
	}
	return pointer
}

// scrubAppWrittenRows does for the rows that the app has written what ingestion does for
// all others. It scrubs their facts, and works out the signatures of those that have none.
func (b *batch) scrubAppWrittenRows(ctx context.Context) error {
	unsigned, origins := map[int64]*block.Fact{}, map[block.Origin]*block.Origin{}
	name := cached(func(text string) string { return b.engine.cleanText("appVersion", text) })
	route := cached(func(text string) string { return b.engine.cleanText("route", text) })
	errorText := cached(func(e block.ErrorText) block.ErrorText {
		clean := b.engine.cleanText
		return block.ErrorText{Message: clean("message", e.Message), Name: clean("errorName", e.Name), Code: clean("errorCode", e.Code)}
	})
	platform := cached(b.engine.cleaner.Platform)
	for before, f := range block.Pairs(b.counted, b.current) {
		// The app may have updated any row, but for one that the service has only just inserted.
		if f == nil || f.Signature != 0 && before == nil && !slices.Contains(b.rewritten, block.Of(f.ID)) {
			continue
		}
		origin := block.Origin{App: name(f.Origin.App), Environment: name(f.Origin.Environment), Version: name(f.Origin.Version)}
		if origin != *f.Origin {
			b.bloomFilters[block.Of(f.ID)].AddValues([]byte(origin.App), []byte(origin.Environment), []byte(origin.Version))
		}
		f.Origin = shared(origins, origin)
		f.Details = block.Details{Browser: platform(f.Browser), OS: platform(f.OS), Route: route(f.Route)}
		f.Content.ErrorText = errorText(f.Content.ErrorText)
		if f.Signature != 0 {
			continue
		}
		// A row that was counted before, with the same time and app, keeps its signature.
		// So an update of its text does not move it to another group.
		if before != nil && before.Time == f.Time && before.Origin.App == f.Origin.App {
			f.Signature = before.Signature
		} else {
			unsigned[f.ID] = f
		}
	}
	// A row that has just been deleted keeps the signature 0 until its block is counted again.
	return b.engine.readTraces(ctx, b, collect.Keys(unsigned), func(id int64, trace stack.Trace) { unsigned[id].Signature = signatureOf(trace) })
}

// cleanText returns text as the report's field of that name would store it.
func (e *Engine) cleanText(name, text string) string {
	return e.cleaner.Text(ingest.FieldNamed(name), text)
}

// cached returns a function that calls clean once for each text.
func cached[T comparable](clean func(T) T) func(T) T {
	cleaned := map[T]T{}
	return func(text T) T {
		result, ok := cleaned[text]
		if !ok {
			result = clean(text)
			cleaned[text] = result
		}
		return result
	}
}

// signatureOf keeps one report that trips up the parser from stopping all grouping.
func signatureOf(trace stack.Trace) int64 {
	defer problem.Recover(new(error))
	return stack.Signature(trace)
}

// readTraces visits the scrubbed traces of those of the reports that still exist.
func (e *Engine) readTraces(ctx context.Context, q store.Querier, ids []int64, visit func(id int64, trace stack.Trace)) error {
	if len(ids) == 0 {
		return nil
	}
	rows, _ := q.Query(ctx, `SELECT `+store.ReportColumns+` FROM assistant_client_error r WHERE r.id = ANY ((SELECT $1::bigint[])::bigint[])`, ids)
	defer rows.Close()
	for rows.Next() {
		report, err := store.ScanReport(rows)
		if err != nil {
			return err
		}
		e.cleaner.CleanValues(&report.Values) // the app may have inserted or updated it
		visit(report.ID, report.Trace())
	}
	return rows.Err()
}
