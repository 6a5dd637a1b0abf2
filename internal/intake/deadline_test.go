package intake

import (
	"testing"
	"time"
)

func TestEachRequestHasItsTimeFromItsOwnArrival(t *testing.T) {
	var shared sharedDeadline
	now := time.Now()
	for _, ago := range []time.Duration{0, 50 * time.Millisecond, 7 * time.Second, 0, time.Second} {
		arrived := now.Add(-ago)
		if deadline, _ := shared.context(arrived).Deadline(); (deadline.Sub(arrived) - Deadline).Abs() > 100*time.Millisecond {
			t.Errorf("one that arrived %s ago has %s", ago, deadline.Sub(arrived))
		}
	}
}
