package httpd

import (
	"container/list"
	"sync"
)

// maxIdle connections hold at most about 150 MiB, nearly all of it buffers for a header.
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
	if c.place != nil {
		i.byAge.Remove(c.place)
		c.place = nil
	}
	if idle {
		c.place = i.byAge.PushBack(c)
	}
	if i.byAge.Len() > maxIdle {
		surplus = i.byAge.Remove(i.byAge.Front()).(*conn)
		surplus.place = nil
	}
	return surplus
}
