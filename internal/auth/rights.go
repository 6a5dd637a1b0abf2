package auth

import (
	"encoding/json"
	"slices"
	"strconv"
	"strings"
)

// Scope names the rights of a token. It counts in HS256 tokens alone, which only a holder
// of the secret can sign. Some providers give any user whatever scope the user asks for.
type Scope string

const (
	// AdminScope makes a token's holder an admin.
	AdminScope Scope = "clienterrors:admin"
	// ReadScope limits a token to reading the groups, reports and releases of all users.
	ReadScope Scope = "clienterrors:read"
	// TriageScope limits a token to reading, setting statuses, notes and assignees, and merging.
	TriageScope Scope = "clienterrors:triage"
	// UploadScope limits a token to uploading source maps.
	UploadScope Scope = "clienterrors:upload"
)

// MayReadAll reports whether the caller may read the reports of all users, and source text.
func (id Identity) MayReadAll() bool { return id.Limit == ReadScope || id.MayTriage() }

// MayTriage reports whether the caller may set statuses, notes and assignees, and merge.
func (id Identity) MayTriage() bool { return id.Limit == TriageScope || id.Admin }

// MayUpload reports whether the caller may upload source maps.
func (id Identity) MayUpload() bool { return id.Limit == UploadScope || id.Admin }

// limitIn returns the scope to which a token's claims limit it, or "".
func limitIn(claims map[string]any) Scope {
	for _, scope := range []Scope{TriageScope, ReadScope, UploadScope} {
		if hasScope(claims, scope) {
			return scope
		}
	}
	return ""
}

func hasScope(claims map[string]any, scope Scope) bool {
	return hasClaim(claims, "scope", string(scope))
}

// hasClaim reports whether the claim at path is value, or is a list that holds it.
func hasClaim(claims map[string]any, path, value string) bool {
	switch claim := valueAt(claims, path).(type) {
	case string:
		// Only scopes are lists in one string. The role "not admin" does not hold "admin".
		isList := path == "scope" || path == "scp"
		return claim == value || isList && slices.Contains(strings.Fields(claim), value)
	case []any:
		return slices.Contains(claim, any(value)) || slices.Contains(claim, any(json.Number(value)))
	case json.Number:
		return claim.String() == value
	case bool:
		return strconv.FormatBool(claim) == value
	}
	return false
}
