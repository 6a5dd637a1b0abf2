package app

import (
	"container/list"
	"net"
	"net/http"
	"sync"
)

// maxIdle connections hold about 100 MiB.
const maxIdle = 4096

// idlers are the connections with no request under way: new, kept alive, or in
// the middle of a header. Past maxIdle, the one that has waited longest is
// closed, so that they use up neither memory nor file descriptors.
type idlers struct {
	mu     sync.Mutex
	byAge  list.List
	places map[net.Conn]*list.Element
}

func newIdlers() *idlers {
	return &idlers{places: map[net.Conn]*list.Element{}}
}

// follow is an http.Server's ConnState.
func (i *idlers) follow(conn net.Conn, state http.ConnState) {
	if oldest := i.move(conn, state == http.StateNew || state == http.StateIdle); oldest != nil {
		_ = oldest.Close()
	}
}

func (i *idlers) move(conn net.Conn, idle bool) (surplus net.Conn) {
	i.mu.Lock()
	defer i.mu.Unlock()
	if place, ok := i.places[conn]; ok {
		i.byAge.Remove(place)
		delete(i.places, conn)
	}
	if idle {
		i.places[conn] = i.byAge.PushBack(conn)
	}
	if i.byAge.Len() > maxIdle {
		surplus = i.byAge.Remove(i.byAge.Front()).(net.Conn)
		delete(i.places, surplus)
	}
	return surplus
}
