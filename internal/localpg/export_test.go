package localpg

import (
	"testing"

	embedded "github.com/fergusstrange/embedded-postgres/v2"
)

// Installed is the directory of the programs that s runs.
func (s *Server) Installed(t *testing.T) string {
	bin, err := s.programs(t.Context(), anyMajor)
	if err != nil {
		t.Fatal(err)
	}
	return bin
}

// PretendNoneInstalled hides every installed PostgreSQL, and downloads from the given provider.
func PretendNoneInstalled(t *testing.T, cache string, from func(cache string) embedded.BinaryProvider) {
	oldPatterns, oldProvider, oldCache := installPatterns, provider, rootCache
	t.Cleanup(func() { installPatterns, provider, rootCache = oldPatterns, oldProvider, oldCache })
	installPatterns, provider, rootCache = nil, from, cache
	t.Setenv("PATH", "")
	t.Setenv("HOME", cache)
	t.Setenv("XDG_CACHE_HOME", cache)
}
