package app_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/clienterrors/clienterrors/internal/apptest"
)

func TestABatchThatFailedInPartIsStoredOnce(t *testing.T) {
	t.Parallel()
	s := apptest.Start(t)
	post := func(user string, age int, paths ...string) apptest.Answer {
		reports := make([]string, len(paths))
		for i, path := range paths {
			reports[i] = fmt.Sprintf(`{"type":"crash","age":%d,"url":"https://shop.example%s","body":{"reason":"oom"}}`, age, path)
		}
		return s.Do(http.MethodPost, "/reporting", s.Token(user), "["+strings.Join(reports, ",")+"]")
	}

	s.Exec(`ALTER TABLE assistant_client_error ADD CONSTRAINT no_pay CHECK (route <> '/pay')`)
	for _, age := range []int{0, 60_000} {
		if answer := post("ada", age, "/cart", "/pay", "/cart"); answer.Status == http.StatusAccepted {
			t.Fatalf("with a refused row: %s", answer)
		}
		checkStored(t, s, map[string]int{"true": 2})
	}
	s.Exec(`ALTER TABLE assistant_client_error DROP CONSTRAINT no_pay`)

	post("bob", 0, "/cart")
	if answer := post("ada", 180_000, "/home", "/cart", "/pay", "/cart"); !answer.Accepted() {
		t.Fatalf("sent again: %s", answer)
	}
	checkStored(t, s, map[string]int{"user_id = 'ada'": 4, "user_id = 'ada' AND route = '/cart'": 2, "user_id = 'bob'": 1})

	// The batch has been answered, so the same crash again is a new one.
	post("ada", 0, "/cart")
	checkStored(t, s, map[string]int{"user_id = 'ada' AND route = '/cart'": 3})
}
