package webhook

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"mime"
	"net"
	"net/http"
	"net/http/httptest"
	"net/mail"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/clienterrors/clienterrors/internal/figures"
	"github.com/clienterrors/clienterrors/internal/testkit"
)

// liveText would be a header, markup, a link or a mention, if it were sent as it is.
const liveText = "no price\r\nBcc: eve@x.example\r\n.\r\n<b>*a*</b> [pay](https://pay.example) =?utf-8?b?QA==?= "

func alertAbout(title string) message {
	m := message{URL: "https://shop.example/console/groups/7", SourceURL: "https://git.example/src/cart.ts#L12"}
	m.Headline, m.Details = groupText(GroupNew, groupData{AppVersion: title, Group: figures.Group{ID: 7, Title: title, App: new("shop")}})
	return m
}

func routesAt(t *testing.T, address string) routeList {
	routes, err := RouteSettings{Routes: "*=" + address, Secret: secret}.routes()
	testkit.Must(t, err)
	return routes
}

// startMailServer returns a real SMTP server, its address, and a function that lists the files of the mails it has taken.
func startMailServer(t *testing.T) (server *testkit.Process, addr string, mails func() []string) {
	addr, maildir := testkit.FreeAddr(t), filepath.Join(t.TempDir(), "mail")
	server = testkit.Start(t, nil, testkit.Program(t, "aiosmtpd"), "-n", "-l", addr, "-c", "aiosmtpd.handlers.Mailbox", maildir)
	server.AwaitListening(addr)
	return server, addr, func() []string {
		files, _ := filepath.Glob(filepath.Join(maildir, "new", "*"))
		return files
	}
}

func TestMailArrivesWithItsTextInert(t *testing.T) {
	_, addr, mails := startMailServer(t)
	routes := routesAt(t, "smtp://"+addr+"/?from=errors@shop.example&fromname=Läden, AG&to=ada@shop.example,bob+ops@shop.example&subject=[shop]&usehtml=yes")
	for i, title := range []string{liveText, liveText + strings.Repeat("🛒", 300)} {
		m, to := alertAbout(title), []string{"ada@shop.example", "bob+ops@shop.example"}[i]
		_, err := routes[i].send(t.Context(), m)
		testkit.Must(t, err)

		files := mails()
		if len(files) != 1 {
			t.Fatalf("%d mails have arrived", len(files))
		}
		raw, err := os.ReadFile(files[0])
		testkit.Must(t, errors.Join(err, os.Remove(files[0])))
		got, err := mail.ReadMessage(strings.NewReader(string(raw)))
		testkit.Must(t, err)
		subject, _ := new(mime.WordDecoder).DecodeHeader(got.Header.Get("Subject"))
		from, _ := got.Header.AddressList("From")
		body, _ := io.ReadAll(got.Body)
		for part, right := range map[string]bool{
			"subject":    subject == "[shop] "+strings.ReplaceAll(m.Headline, "=?", "＝?"),
			"sender":     len(from) == 1 && *from[0] == mail.Address{Name: "Läden, AG", Address: "errors@shop.example"},
			"recipients": got.Header.Get("X-RcptTo") == to && got.Header.Get("Bcc") == "",
			"type":       strings.HasPrefix(got.Header.Get("Content-Type"), "text/plain"),
			"body":       strings.TrimSpace(strings.ReplaceAll(string(body), "\r", "")) == m.lines(),
		} {
			if !right {
				t.Errorf("wrong %s in\n%s", part, raw)
			}
		}
	}
}

// listen returns the address of a server that greets each connection so.
func listen(t *testing.T, greeting string) string {
	listener, err := new(net.ListenConfig).Listen(t.Context(), "tcp", "127.0.0.1:0")
	testkit.Must(t, err)
	t.Cleanup(func() { _ = listener.Close() })
	go func() {
		for {
			conn, err := listener.Accept()
			if err != nil {
				return
			}
			_, _ = io.WriteString(conn, greeting)
			context.AfterFunc(t.Context(), func() { _ = conn.Close() })
		}
	}()
	return listener.Addr().String()
}

const mailOptions = "/?from=hunter2@x.example&to=hunter2@y.example"

func TestASlowMailServerGetsEachMailOnce(t *testing.T) {
	server, addr, mails := startMailServer(t)
	r := routesAt(t, "smtp://"+addr+mailOptions)[0]
	server.Signal(syscall.SIGSTOP)
	const events = maxOpenSessions + 2
	for attempt := range 3 * events {
		ctx, cancel := context.WithTimeout(t.Context(), 0)
		_, err := r.send(ctx, message{ID: fmt.Sprint(attempt % events)})
		if cancel(); !errors.Is(err, errNoAnswer) {
			t.Fatalf("got %v", err)
		}
	}
	server.Signal(syscall.SIGCONT)
	for event := range events {
		testkit.Eventually(t, func() error {
			_, err := r.send(t.Context(), message{ID: fmt.Sprint(event)})
			return err
		})
	}
	if len(mails()) != events {
		t.Errorf("%d events became %d mails", events, len(mails()))
	}
}

func TestAFailureIsExplainedWithoutTheURL(t *testing.T) {
	untrusted := httptest.NewTLSServer(nil)
	defer untrusted.Close()
	for address, want := range map[string]string{
		"smtp://me:hunter2@" + testkit.FreeAddr(t) + mailOptions:              "error getting SMTP client: connection refused",
		"smtp://" + listen(t, "554 hunter2 is not welcome\r\n") + mailOptions: "error getting SMTP client: the mail server answered 554",
		"teams+http://" + testkit.FreeAddr(t) + "/?sig=hunter2":               "connection refused",
		untrusted.URL + "/hunter2":                                            "the receiver's TLS certificate is not trusted, has expired or is for another host",
	} {
		if _, err := routesAt(t, address)[0].send(t.Context(), message{}); err == nil || err.Error() != want {
			t.Errorf("%s: got %v, want %s", address, err, want)
		}
	}
}

// post sends m by a route to a server of the test's own, and returns the request's path and body.
func post(t *testing.T, r *route, m message) (target, body string) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, req *http.Request) {
		raw, _ := io.ReadAll(req.Body)
		target, body = req.RequestURI, string(raw)
		w.WriteHeader(http.StatusAccepted)
	}))
	e, _ := r.receiver.(*endpoint)
	e.url.Scheme, e.url.Host = "http", server.Listener.Addr().String()
	_, err := r.send(t.Context(), m)
	server.Close()
	testkit.Must(t, err)
	if _, err = r.send(t.Context(), m); err == nil {
		t.Error("a server that is down has taken the alert")
	}
	return target, body
}

func TestTelegramGetsPlainText(t *testing.T) {
	m := alertAbout(liveText)
	target, body := post(t, routesAt(t, "telegram://12:ab@telegram?chats=-1001:5&parsemode=Markdown")[0], m)
	var got map[string]any
	testkit.Must(t, json.Unmarshal([]byte(body), &got))
	if target != "/bot12:ab/sendMessage" || got["chat_id"] != "-1001" || got["message_thread_id"] != 5.0 {
		t.Errorf("%s got %s", target, body)
	}
	if got["text"] != m.lines() || got["parse_mode"] != nil || strings.ContainsAny(m.lines(), "<*[@\r") {
		t.Errorf("got %s", body)
	}
}

func TestTeamsGetsACard(t *testing.T) {
	m := alertAbout(liveText)
	target, body := post(t, routesAt(t, "teams+https://flow.example/invoke?sp=%2Frun&sig=a_b")[0], m)
	var got struct {
		Attachments [1]struct {
			Content struct {
				Body [2]struct {
					Inlines [1]struct{ Type, Text string }
				}
				Actions [2]struct{ URL string }
			}
		}
	}
	testkit.Must(t, json.Unmarshal([]byte(body), &got))
	card := got.Attachments[0].Content
	if first := card.Body[0].Inlines[0]; first.Type != "TextRun" || first.Text != m.Headline || card.Body[1].Inlines[0].Text != "app shop" {
		t.Errorf("got %s", body)
	}
	if target != "/invoke?sp=%2Frun&sig=a_b" || card.Actions[0].URL != m.URL || card.Actions[1].URL != m.SourceURL {
		t.Errorf("%s got %s", target, body)
	}
}
