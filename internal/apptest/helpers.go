package apptest

import (
	"context"
	"errors"
	"strings"
	"sync"
	"testing"

	"github.com/clienterrors/clienterrors/internal/testkit"
)

// Exec runs SQL on the service's database.
func (s *Service) Exec(sql string, args ...any) {
	s.t.Helper()
	_, err := s.DB.Exec(context.Background(), sql, args...)
	Must(s.t, err)
}

// Count returns the number of reports that match a SQL condition.
func (s *Service) Count(where string, args ...any) (n int) {
	s.t.Helper()
	Must(s.t, s.DB.QueryRow(context.Background(), "SELECT count(*) FROM assistant_client_error WHERE "+where, args...).Scan(&n))
	return n
}

// Must is testkit.Must.
var Must = testkit.Must

// Eventually waits until done, and fails the test if that takes far too long.
func Eventually(t testing.TB, what string, done func() bool) {
	t.Helper()
	testkit.Eventually(t, func() error {
		if !done() {
			return errors.New("gave up waiting for " + what)
		}
		return nil
	})
}

// Buffer collects text that is written while it is read.
type Buffer struct {
	mu   sync.Mutex
	text strings.Builder
}

func (b *Buffer) Write(p []byte) (int, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.text.Write(p)
}

func (b *Buffer) String() string {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.text.String()
}
