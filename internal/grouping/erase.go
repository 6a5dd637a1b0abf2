package grouping

import (
	"context"
	"fmt"
	"regexp"
)

// eraseBatch bounds the reports that one statement deletes.
const eraseBatch = 5000

// Eraser removes what is stored about a person.
type Eraser struct{ engine *Engine }

// NewEraser returns an Eraser that takes turns with the engine's own work.
func NewEraser(e *Engine) *Eraser { return &Eraser{e} }

// Erased counts what an erasure has removed.
type Erased struct {
	Reports int64
	// HistoryEntries no longer name the user, and Assignments are the groups that were theirs.
	HistoryEntries, Assignments int64
}

// Erase deletes a user's reports and all that was derived from them. It also takes the
// user out of the groups' histories and assignees, but edits no note. After an error it
// is safe to call again.
func (er *Eraser) Erase(ctx context.Context, userID string) (erased Erased, err error) {
	pool := er.engine.pool
	for {
		tag, err := pool.Exec(ctx, `
			DELETE FROM assistant_client_error WHERE id = ANY (ARRAY(
				SELECT id FROM assistant_client_error WHERE user_id = $1 LIMIT $2))`, userID, eraseBatch)
		if err != nil {
			return erased, fmt.Errorf("deleting reports: %w", err)
		}
		if tag.RowsAffected() == 0 {
			break
		}
		erased.Reports += tag.RowsAffected()
	}
	// Any user may ask for this, again and again, so to ask for nothing takes no lock.
	var isTeammate bool
	err = pool.QueryRow(ctx, `
		SELECT EXISTS (SELECT FROM clienterrors_group_history WHERE `+isPerson("user_id")+` OR `+isPerson("assignee")+`)`,
		userID).Scan(&isTeammate)
	if err == nil && isTeammate {
		err = er.engine.write(ctx, func(t *transaction) error { return t.eraseTeammate(ctx, userID, &erased) })
	}
	if err != nil {
		return erased, fmt.Errorf("erasing from the groups' histories: %w", err)
	}
	if erased.Reports == 0 {
		var counted bool
		err := pool.QueryRow(ctx, `SELECT EXISTS (SELECT FROM clienterrors_group_user WHERE user_id = $1)`, userID).Scan(&counted)
		if err != nil || !counted {
			return erased, err
		}
	}
	return erased, er.engine.ForgetDeleted(ctx)
}

// isPerson is true if a column holds the id $1. An e-mail address matches in any letter case.
func isPerson(column string) string {
	return fmt.Sprintf(`(%[1]s = $1 OR strpos($1, '@') > 0 AND lower(%[1]s COLLATE "default") = lower($1))`, column)
}

func (t *transaction) eraseTeammate(ctx context.Context, userID string, erased *Erased) error {
	isActor, isAssignee := isPerson("user_id"), isPerson("assignee")
	return t.QueryRow(ctx, `
		WITH entries AS (
			UPDATE clienterrors_group_history SET
				user_id = CASE WHEN `+isActor+` THEN NULL ELSE user_id END,
				user_name = CASE WHEN `+isActor+` THEN NULL ELSE user_name END,
				assignee = CASE WHEN `+isAssignee+` THEN NULL ELSE assignee END
			WHERE `+isActor+` OR `+isAssignee+` RETURNING 1
		), groups AS (
			UPDATE clienterrors_group SET assignee = NULL, revision = revision + 1 WHERE `+isAssignee+` RETURNING merged_into)
		SELECT (SELECT count(*) FROM entries), (SELECT count(*) FROM groups WHERE merged_into IS NULL)`, userID).Scan(&erased.HistoryEntries, &erased.Assignments)
}

// Mentions counts the texts that hold a user's id, and that an erasure leaves alone.
type Mentions struct{ Notes, Reports int64 }

// Mentions looks for an id as a whole word, in any letter case. It reads every report.
func (er *Eraser) Mentions(ctx context.Context, userID string) (m Mentions, err error) {
	// A number after a script's name or line number is a position in a stack.
	word := `(?<![[:alnum:]])(?<!js:|[0-9]:)` + regexp.QuoteMeta(userID) + `(?![[:alnum:]])`
	mentions := func(text string) string {
		return `CASE WHEN strpos(lower(` + text + `), lower($1)) > 0 THEN ` + text + ` ~* $2 END`
	}
	err = er.engine.pool.QueryRow(ctx, `
		SELECT (SELECT count(*) FROM clienterrors_group_history WHERE `+mentions("note")+`),
		       (SELECT count(*) FROM assistant_client_error WHERE `+mentions(reportedText)+`)`, userID, word).Scan(&m.Notes, &m.Reports)
	if err != nil {
		return m, fmt.Errorf("looking for mentions: %w", err)
	}
	return m, nil
}

// reportedText joins the columns in which an app may name a user.
const reportedText = `concat_ws(' ', message, stack, component_stack, route, request_id, tags, breadcrumbs, fingerprint)`
