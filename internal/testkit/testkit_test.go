package testkit_test

import (
	"testing"

	"github.com/clienterrors/clienterrors/internal/testkit"
)

func TestMain(m *testing.M) { testkit.Main(m) }

func TestEachDatabaseIsEmpty(t *testing.T) {
	for range 2 {
		rows := testkit.SQL(t, testkit.Database(t), "CREATE TABLE a AS SELECT 1; SELECT count(*) FROM a")
		if rows[0][0] != "1" {
			t.Fatalf("rows = %v", rows)
		}
	}
}
