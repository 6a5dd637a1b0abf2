package httpd

import (
	"container/list"
	"sync"
)

// maxIdle is low because each connection has a buffer of maxHeader bytes, however little of it is filled.
const maxIdle = 2048

// idlers are the connections with no request under way: new, kept alive, or in
// the middle of a header. Past maxIdle, the one that has waited longest is
// closed, so that they use up neither memory nor file descriptors.
type idlers struct {
	mu    sync.Mutex
	byAge list.List
}

// move makes c the latest idler, or none, and returns the one that is then too many.
func (i *idlers) move(c *conn, idle bool) (surplus *conn) {
	i.mu.Lock()
	defer i.mu.Unlock()
	switch {
	case idle && c.place != nil:
		i.byAge.MoveToBack(c.place)
	case idle:
		c.place = i.byAge.PushBack(c)
	case c.place != nil:
		i.byAge.Remove(c.place)
		c.place = nil
	}
	if i.byAge.Len() > maxIdle {
		surplus = i.byAge.Remove(i.byAge.Front()).(*conn)
		surplus.place = nil
	}
	return surplus
}
