package scrub_test

import "testing"

func TestDatesStay(t *testing.T) {
	keeps(t,
		"2024-02-30, 14.03.2025, 3/14/2025 and 2024-2025",
		"2025-07-19T23:59:58.123456+05:30 and 20250314T092653Z",
		"2025-03-14 09:26:53.123456 +0100 to 2025-03-15",
		"Fri, 14 Mar 2025 09:26:53 GMT, open 09:00-17:30",
		"backup-2025-03-14-09-26-53.zip",
	)
}
