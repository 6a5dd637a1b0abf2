package socket_test

import (
	"bufio"
	"io"
	"net"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/clienterrors/clienterrors/internal/socket"
)

func TestOnlyTheRequestThatAsksIgnoresAHangUp(t *testing.T) {
	noticed := make(chan bool)
	server := &http.Server{Handler: http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/ignore" {
			socket.IgnoreHangUp(r)
			_, _ = io.Copy(w, r.Body)
			return
		}
		select {
		case <-r.Context().Done():
			noticed <- true
		case <-time.After(10 * time.Second):
			noticed <- false
		}
	})}
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	go func() { _ = socket.Serve(server, listener) }()
	defer server.Close()

	conn, err := net.Dial("tcp", listener.Addr().String())
	if err != nil {
		t.Fatal(err)
	}
	const post = "POST /ignore HTTP/1.1\r\nHost: a\r\n"
	_, _ = io.WriteString(conn, post+"Content-Length: 1\r\n\r\na"+post+"Content-Length: 0\r\n\r\n"+
		post+"Transfer-Encoding: chunked\r\n\r\n1\r\nb\r\n0\r\n\r\n"+post+"Content-Length: 1\r\n\r\nc")
	var echoed strings.Builder
	for answers, i := bufio.NewReader(conn), 0; i < 4; i++ {
		answer, err := http.ReadResponse(answers, nil)
		if err != nil {
			t.Fatal(err)
		}
		_, _ = io.Copy(&echoed, answer.Body)
		_ = answer.Body.Close()
	}
	_, _ = io.WriteString(conn, "GET /wait HTTP/1.1\r\nHost: a\r\n\r\n")
	_ = conn.Close()
	if wasNoticed := <-noticed; !wasNoticed || echoed.String() != "abc" {
		t.Errorf("echoed %q; the later hang-up was noticed: %t", echoed.String(), wasNoticed)
	}
}
