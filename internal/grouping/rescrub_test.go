package grouping_test

import "testing"

func TestRescrubReachesVersionsButNoNotes(t *testing.T) {
	r := newRig(t)
	id := r.grouped(row{version: "1"}).ID
	// These stand for texts that earlier rules let through.
	r.sql(`UPDATE clienterrors_group SET resolved_in = '2 zelda@example.com', regressed_in = '3 zelda@example.com';
		INSERT INTO clienterrors_group_history (group_id, action, note, app_version)
		SELECT %[1]d, 'resolved', 'Asked ann@example.com', '2 zelda@example.com' FROM generate_series(1, 501);
		INSERT INTO clienterrors_group_history (group_id, action, note, app_version) VALUES (%[1]d, 'resolved', 'Fixed', '4')`, id)
	rescrub := func(dryRun bool) int64 {
		changed, err := r.RescrubVersions(t.Context(), dryRun)
		r.must(err)
		return changed
	}

	r.shows("a dry run", "503 [clienterrors_group clienterrors_group_history]", rescrub(true), tablesWith(t, r.url, "zelda"))
	r.shows("the first run", "503 []", rescrub(false), tablesWith(t, r.url, "zelda"))
	r.shows("the second run", "0", rescrub(false))
	r.shows("the history", "[[Asked ann@example.com 2 [email]] [Fixed 4]]", r.sql(`SELECT DISTINCT note, app_version FROM clienterrors_group_history ORDER BY 1`))
}
