package grouping

import "context"

// eraseBatch bounds the reports that one transaction deletes.
const eraseBatch = 5000

// Erase deletes a user's reports and all that was derived from them, and
// returns their number. After an error it is safe to call again.
func (s *Store) Erase(ctx context.Context, userID string) (reports int64, err error) {
	for {
		tag, err := s.db.Pool.Exec(ctx, `
			DELETE FROM assistant_client_error WHERE id = ANY (ARRAY(
				SELECT id FROM assistant_client_error WHERE user_id = $1 LIMIT $2))`, userID, eraseBatch)
		if err != nil {
			return reports, err
		}
		if tag.RowsAffected() == 0 {
			break
		}
		reports += tag.RowsAffected()
	}
	// Any user may ask for this, again and again, so to ask for nothing is cheap.
	if reports == 0 {
		var counted bool
		err := s.db.Pool.QueryRow(ctx, `SELECT EXISTS (SELECT FROM clienterrors_group_user WHERE user_id = $1)`, userID).Scan(&counted)
		if err != nil || !counted {
			return 0, err
		}
	}
	return reports, s.ForgetDeleted(ctx)
}
