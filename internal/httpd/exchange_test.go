package httpd_test

import (
	"fmt"
	"net/http"
	"runtime"
	"strings"
	"testing"
	"time"
)

const (
	cut       = "The request ended early."
	slow      = "The request took too long to arrive."
	malformed = "The request's URL or header is not valid."
)

func TestAHandlerSeesWhatWasSentAndMayKeepItsStrings(t *testing.T) {
	seen := make(chan []string, 2)
	c := dial(t, serve(t, newServer(func(_ http.ResponseWriter, r *http.Request) {
		seen <- append([]string{r.Method, r.Host, r.URL.EscapedPath(), r.URL.RawQuery, r.RemoteAddr, r.Header.Get("X-First")}, r.Header["Cookie"]...)
	})))
	c.send("PATCH /a%2Fb/../c?q=%20 HTTP/1.1\r\nhost: shop\r\ncookie: a=\"1\";b\r\nx-first: yes\r\nCOOKIE: c=2\r\n\r\n").expect("")
	c.send("GET http://other/" + strings.Repeat("x", 20) + " HTTP/1.1\r\nHost: ignored\r\n\r\n").expect("")
	for _, want := range []string{
		`PATCH|shop|/a%2Fb/../c|q=%20|` + c.LocalAddr().String() + `|yes|a="1";b|c=2`,
		"GET|other|/" + strings.Repeat("x", 20) + "||" + c.LocalAddr().String() + "|",
	} {
		if got := strings.Join(<-seen, "|"); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestRequestsInOneWriteAreAnsweredInOrder(t *testing.T) {
	c := dial(t, serve(t, newServer(echoBody)))
	for range 20 {
		c.send(post + "Content-Length: 1\r\n\r\na" + get + "\r\n" + post + "\r\n" + chunks + "1\r\nb\r\n2\r\ncd\r\n0\r\nSum: 1\r\n\r\n")
	}
	for range 20 {
		for _, want := range []string{"a", "", "", "bcd"} {
			if c.expect(want) {
				t.Fatal("the connection was not kept")
			}
		}
	}
}

func TestAnUnreadBodyIsNeverTakenForARequest(t *testing.T) {
	const inner = "GET /inner HTTP/1.1\r\nHost: a\r\n\r\n"
	address := serve(t, newServer(func(w http.ResponseWriter, r *http.Request) { fmt.Fprint(w, r.URL.Path) }))

	c := dial(t, address).send(fmt.Sprintf("%sContent-Length: %d\r\n\r\n%s%s\r\n", post, len(inner), inner, get))
	c.expect("/")
	c.expect("/")
	for request, want := range map[string]string{
		fmt.Sprintf("%s%x\r\n%s\r\n0\r\n\r\n", chunks, len(inner), inner):     "/",
		fmt.Sprintf("%sContent-Length: %d\r\n\r\n%s", post, maxPost+1, inner): "/",
		post + "Transfer-Encoding: identity\r\n\r\n" + inner:                  malformed,
	} {
		c := dial(t, address).send(request)
		if !c.expect(want) {
			t.Errorf("%q: the answer does not say that the connection ends", request)
		}
		c.expectEnd()
	}
}

func TestARequestThatStopsIsCutOrSlow(t *testing.T) {
	hasty := newServer(echoBody)
	hasty.ReadTimeout = time.Second
	hastyAddress, address := serve(t, hasty), serve(t, newServer(echoBody))
	for _, start := range []string{
		"POST / HT", post, post + "Content-Length: 5\r\n\r\n", post + "Content-Length: 5\r\n\r\n{}",
		chunks, chunks + "5\r\n{}", chunks + "2\r\n{}", chunks + "2\r\n{}\r\n", chunks + "2\r\n{}\r\n0\r\n",
	} {
		t.Run(start, func(t *testing.T) {
			t.Parallel()
			dial(t, hastyAddress).send(start).expect(slow)
			c := dial(t, address).send(start)
			must(t, c.CloseWrite())
			c.expect(cut)
		})
	}
	dial(t, hastyAddress).expectEnd()
}

func TestRefusals(t *testing.T) {
	address := serve(t, newServer(func(w http.ResponseWriter, r *http.Request) {
		if echoBody(w, r); r.URL.Path == "/crash" {
			fmt.Fprint(w, "half an answer")
			panic("crash")
		}
	}))
	oversize := fmt.Sprint(post, "Content-Length: ", maxPost+1, "\r\n")
	for request, want := range map[string]string{
		get + "Cookie: " + strings.Repeat("a", 63<<10) + "\r\n\r\n": "",
		get + "Cookie: " + strings.Repeat("a", 64<<10) + "\r\n\r\n": "The request's URL and header are over 64 KiB.",
		"GET /%zz HTTP/1.1\r\nHost: a\r\n\r\n":                      malformed,
		"GET / HTTP/1.1\r\n\r\n":                                    malformed,
		post + "Content-Length: 1\r\nContent-Length: 2\r\n\r\nab":   malformed,
		"GET /crash HTTP/1.0\r\n\r\n":                               "The service failed.",
		oversize + "\r\n":                                           fmt.Sprint("declared ", maxPost+1),
		oversize + "Expect: 100-continue\r\n\r\n":                   fmt.Sprint("declared ", maxPost+1),
	} {
		dial(t, address).send(request).expect(want)
	}
}

func TestAConnectionDoesNotKeepItsLargestHeaders(t *testing.T) {
	heap := func() int64 {
		var stats runtime.MemStats
		runtime.GC()
		runtime.GC() // a pool takes two
		runtime.ReadMemStats(&stats)
		return int64(stats.HeapAlloc)
	}
	c := dial(t, serve(t, newServer(echoBody)))
	c.send(get + "\r\n").expect("")
	before := heap()
	check := func(after string) {
		c.send(get + "\r\n").expect("") // by now the last request is done with
		if held := heap() - before; held > 100_000 {
			t.Errorf("after %s the connection holds %d bytes", after, held)
		}
	}
	for i := range 100 {
		c.send(get + strings.Repeat("A: b\r\n", i) + "B: " + strings.Repeat("c", 60_000) + "\r\n\r\n").expect("")
	}
	check("long fields")
	c.send("GET /" + strings.Repeat("a", 60_000) + " HTTP/1.1\r\nHost: a\r\n\r\n").expect("")
	check("a long URL")
	c.send(chunks + "0\r\n" + strings.Repeat("A: b\r\n", 10_000) + "\r\n").expect("")
	check("a long trailer")
}

func TestHeadAndHTTP10KeepTheirConnection(t *testing.T) {
	address := serve(t, newServer(func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, "text") }))
	c := dial(t, address).send("HEAD / HTTP/1.1\r\nHost: a\r\n\r\n")
	head, err := http.ReadResponse(c.answers, &http.Request{Method: http.MethodHead})
	must(t, err)
	if must(t, head.Body.Close()); head.ContentLength != 4 {
		t.Errorf("HEAD gives the length %d", head.ContentLength)
	}
	c.send(get + "\r\n").expect("text")

	c = dial(t, address)
	if c.send("GET / HTTP/1.0\r\nConnection: keep-alive\r\n\r\n").expect("text") || !c.send("GET / HTTP/1.0\r\n\r\n").expect("text") {
		t.Error("HTTP/1.0 keeps its connection only when it asks to")
	}
}
