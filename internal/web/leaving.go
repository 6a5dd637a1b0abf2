package web

import (
	"net/http"
	"slices"
	"sync"
	"time"
)

// leavingBudget bounds the bytes of all answers that wait for their readers.
const leavingBudget = 16 << 20

// leavingAnswers lists the writes that are under way, the oldest first.
type leavingAnswers struct {
	mu     sync.Mutex
	writes []*leavingAnswer
	bytes  int
}

type leavingAnswer struct {
	to    http.ResponseWriter
	bytes int
}

// add notes a write. If there is no room for it, the readers who have taken longest are cut off.
func (l *leavingAnswers) add(to http.ResponseWriter, bytes int) *leavingAnswer {
	l.mu.Lock()
	defer l.mu.Unlock()
	for len(l.writes) > 0 && l.bytes+bytes > leavingBudget {
		_ = http.NewResponseController(l.writes[0].to).SetWriteDeadline(time.Now())
		l.removeAt(0)
	}
	write := &leavingAnswer{to, bytes}
	l.writes, l.bytes = append(l.writes, write), l.bytes+bytes
	return write
}

func (l *leavingAnswers) remove(write *leavingAnswer) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if i := slices.Index(l.writes, write); i >= 0 {
		l.removeAt(i)
	}
}

func (l *leavingAnswers) removeAt(i int) {
	l.bytes -= l.writes[i].bytes
	l.writes = slices.Delete(l.writes, i, i+1)
}
