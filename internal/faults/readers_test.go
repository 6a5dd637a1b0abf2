//go:build linux

package faults

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"net"
	"net/http"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/clienterrors/clienterrors/internal/testkit"
)

// storeFullReports gives a user 1,000 reports that fill their texts with a character
// that takes six bytes in JSON.
func storeFullReports(t *testing.T, databaseURL, user string) {
	testkit.SQL(t, databaseURL, fmt.Sprintf(`
		INSERT INTO assistant_client_error (user_id, create_date, scope, message, stack, component_stack)
		SELECT '%s', now() - interval '2 hours', 'full', repeat('<', 500), repeat('<', 4000), repeat('<', 4000) FROM generate_series(1, 1000)`, user))
}

// discardAnswerOn reads an answer to its end and keeps none of its body. Keeping them all
// would take gigabytes, and pause the test's own users.
func discardAnswerOn(conn net.Conn) answer {
	start := time.Now()
	response, err := http.ReadResponse(bufio.NewReader(conn), nil)
	if err == nil {
		_, _ = io.Copy(io.Discard, response.Body)
	}
	return read(start, response, err)
}

func TestReadersStayWithinTheirMemoryAndLeaveRoomForReports(t *testing.T) {
	const connections = 200
	db := testkit.Database(t)
	s := serve(t, db)
	s.capMemory()
	users := []string{"ada", "bob", "cy"}
	for _, user := range users {
		storeFullReports(t, db, user)
	}
	l := s.load(acceptance, 50*time.Millisecond)
	ask := func(user, route string) net.Conn {
		return s.begin(fmt.Sprintf("GET %s%s HTTP/1.1\r\nHost: shop.example\r\nAuthorization: Bearer %s\r\n\r\n", path, route, token(t, user)))
	}

	// The slow readers never read. The fast ones are answered, or are asked to come back.
	// On a busy machine one of them can fall behind, and is then cut off like a slow one.
	routes := []string{"?limit=1000", "/console/reports?limit=1000"}
	var fast sync.WaitGroup
	for i := range connections {
		ask(users[i%len(users)], routes[i%len(routes)])
	}
	for i := range connections / 5 {
		conn := ask(users[i%len(users)], routes[i%len(routes)])
		fast.Go(func() {
			if got := discardAnswerOn(conn); got.status != http.StatusOK && !got.comeBack() {
				t.Errorf("a fast reader got %s", got)
			}
		})
	}
	fast.Wait()
	l.awaitProgress()

	testkit.Eventually(t, func() error {
		var page struct{ Items []struct{ ID int64 } }
		got := answerOn(ask("ada", routes[0]), time.Now())
		if err := json.Unmarshal([]byte(got.body), &page); err != nil || len(slices.Compact(page.Items)) != 1000 {
			return fmt.Errorf("the whole page has %d reports: %.200s", len(page.Items), got)
		}
		return nil
	})
	l.finish(db)
}
