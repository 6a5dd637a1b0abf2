package auth

import (
	"encoding/json"
	"slices"
	"strconv"
	"strings"
)

// These scopes count in HS256 tokens alone, which only a holder of the secret can
// sign. Some providers give any user whatever scope the user asks for.
const (
	// AdminScope makes a token's holder an admin.
	AdminScope = "clienterrors:admin"
	// UploadScope limits a token to uploading source maps.
	UploadScope = "clienterrors:upload"
)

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
