package grouping

// No package but this one and figures names grouping's tables. One that must join its own
// tables to groups uses these subqueries, whose columns stay the same if the tables change.
const (
	// GroupSummaries has a row for each group. It needs an alias.
	GroupSummaries = `(SELECT id, app, status, regressed, merged_into, users, anonymous, last_report_id FROM clienterrors_group)`

	// SignatureGroups has each signature, with the group under which its reports are counted. It needs an alias.
	SignatureGroups = `(
		SELECT signature, s.last_seen, g.id AS group_id, g.status
		FROM clienterrors_group_signature s JOIN clienterrors_group own ON own.id = group_id
		JOIN clienterrors_group g ON g.id = coalesce(own.merged_into, own.id))`
)
