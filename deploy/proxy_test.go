package deploy_test

import (
	"crypto/rand"
	"encoding/base64"
	"fmt"
	"io"
	"net"
	"net/http"
	"os/exec"
	"regexp"
	"runtime"
	"strings"
	"testing"

	"github.com/clienterrors/clienterrors/internal/apptest"
	"github.com/clienterrors/clienterrors/internal/remote"
	"github.com/clienterrors/clienterrors/internal/sourcemap"
	"github.com/clienterrors/clienterrors/internal/testkit"
)

// Each proxy serves an app whose own rules would take the service's routes if they could.
var proxies = map[string]func(t *testing.T, listen string, replicas ...string){
	"nginx": func(t *testing.T, listen string, replicas ...string) {
		dir := t.TempDir()
		line := captures(t, `(server 127.*;)`, read(t, "nginx/upstream.conf"))[0]
		var lines string
		for _, replica := range replicas {
			lines += strings.Replace(line, "127.0.0.1:8080", replica, 1)
		}
		write(t, dir, "upstream.conf", read(t, "nginx/upstream.conf", line, lines))
		write(t, dir, "location.conf", read(t, "nginx/location.conf"))
		write(t, dir, "sentry-uploads.conf", read(t, "nginx/sentry-uploads.conf"))
		config := write(t, dir, "nginx.conf", fmt.Sprintf(`
			daemon off; pid nginx.pid; events {}
			http {
				access_log off;
				client_body_temp_path temp; proxy_temp_path temp; fastcgi_temp_path temp; uwsgi_temp_path temp; scgi_temp_path temp;
				include upstream.conf;
				server {
					listen %s;
					server_name app.example.com;
					proxy_intercept_errors on;
					error_page 401 403 413 /qqq/error;
					location /qqq/ { return 200 "the app"; }
					location ~ \.js$ { return 200 "the app"; }
					include location.conf;
					include sentry-uploads.conf;
				}
			}`, listen))
		testkit.Start(t, nil, testkit.Program(t, "nginx"), "-p", dir, "-c", config, "-e", "stderr").AwaitListening(listen)
	},
	"caddy": func(t *testing.T, listen string, replicas ...string) {
		dir := t.TempDir()
		for _, name := range []string{"clienterrors.caddy", "sentry-uploads.caddy"} {
			write(t, dir, name, read(t, "caddy/"+name, "127.0.0.1:8080", strings.Join(replicas, " ")))
		}
		config := write(t, dir, "Caddyfile", fmt.Sprintf(`{
				admin off
			}
			http://%s, http://app.example.com:%s {
				bind 127.0.0.1
				handle /qqq/* {
					respond "the app"
				}
				import clienterrors.caddy
				import sentry-uploads.caddy
			}`, listen, listen[strings.LastIndex(listen, ":")+1:]))
		env := []string{"HOME=" + dir, "XDG_CONFIG_HOME=" + dir, "XDG_DATA_HOME=" + dir}
		testkit.Start(t, env, testkit.Program(t, "caddy"), "run", "--config", config).AwaitListening(listen)
	},
}

// proxied is a service whose Origin and URL are those of the proxy in front of it.
type proxied struct{ *apptest.Service }

func TestBehindAProxy(t *testing.T) {
	t.Parallel()
	for proxy, start := range proxies {
		for name, check := range map[string]func(proxied, *testing.T){
			"routes": proxied.routes, "cookies": proxied.cookies, "sizes": proxied.sizes,
			"client addresses": proxied.clientAddresses, "closing tabs": proxied.closingTabs, "console": proxied.console, "mcp": proxied.mcp,
			"marks": proxied.marks,
		} {
			t.Run(proxy+"/"+name, func(t *testing.T) {
				if proxy == "caddy" && name == "closing tabs" && caddyCancels(t) {
					t.Skip("from 2.9 on, Caddy may cancel a request whose client has gone")
				}
				s := apptest.Start(t, "--trusted-proxies", "127.0.0.1", "--allow-anonymous", "--per-user-per-minute", "2")
				listen := testkit.FreeAddr(t)
				start(t, listen, hostOf(s.Origin))
				s.Origin, s.URL = "http://"+listen, "http://"+listen+strings.TrimPrefix(s.URL, s.Origin)
				check(proxied{s}, t)
			})
		}
	}
}

func caddyCancels(t *testing.T) bool {
	version, err := exec.Command(testkit.Program(t, "caddy"), "version").Output()
	apptest.Must(t, err)
	return !regexp.MustCompile(`^v?2\.[0-8]\.`).Match(version)
}

// HTTP/1.0 stands in for HTTP/3: nginx sees no Host header in either.
func TestNginxWithNoHostHeader(t *testing.T) {
	t.Parallel()
	s, listen := apptest.Start(t), testkit.FreeAddr(t)
	proxies["nginx"](t, listen, hostOf(s.Origin))
	conn, err := net.Dial("tcp", listen)
	apptest.Must(t, err)
	defer conn.Close()
	_, err = fmt.Fprintf(conn, "GET %s/sdk.js HTTP/1.0\r\n\r\n", strings.TrimPrefix(s.URL, s.Origin))
	apptest.Must(t, err)
	if answer, _ := io.ReadAll(conn); !strings.HasPrefix(string(answer), "HTTP/1.1 200") {
		t.Errorf("%.300s", answer)
	}
}

func (s proxied) marks(t *testing.T) {
	cookie := "sessionId=" + s.Token("ada")
	mark := s.Do(http.MethodPost, "/session", "", `{"started":true}`, "Cookie", cookie, "Origin", s.Origin).JSON["owner"]
	answer := s.Do(http.MethodPost, "", "", map[string]any{"owner": mark, "scope": "test", "message": "it broke"}, "Cookie", cookie)
	if answer.Header.Get("Clienterrors-Owner") != mark || s.Count("user_id = 'ada'") != 1 {
		t.Errorf("with the mark %v: %s, %v", mark, answer, answer.Header)
	}
}

func (s proxied) routes(t *testing.T) {
	s.Report("ada", report)
	if got := s.Reports(""); len(got) != 1 || got[0]["message"] != "No account for [email]" {
		t.Errorf("reports = %v", got)
	}
	if got := s.Get("/sdk.js", ""); !strings.Contains(got.Body, "clientErrors") {
		t.Errorf("sdk.js: %.100s", got)
	}
	if got := s.Get(s.Origin+"/qqq/v1/assistant/chat", ""); got.Body != "the app" {
		t.Errorf("a route of the app's: %s", got)
	}
	if got := s.Get("", ""); got.JSON["code"] != "UNAUTHENTICATED" || got.JSON["requestId"] != got.Header.Get("X-Request-Id") {
		t.Errorf("signed out: %s", got)
	}
	chunks := s.Origin + "/api/0/organizations/acme/chunk-upload/"
	if got := s.Get(chunks, s.AdminToken()); got.JSON["url"] != chunks {
		t.Errorf("Sentry's upload tools: %s", got)
	}
	if got := s.Get("/readyz", ""); got.Status != http.StatusOK {
		t.Errorf("a load balancer's probe: %s", got)
	}
	// An escaped slash in a user's id must reach the service as it was sent.
	s.Report("team/bob", report)
	if got := s.Do(http.MethodDelete, "/users/team%2Fbob", s.AdminToken(), nil); s.Count("user_id = 'team/bob'") != 0 {
		t.Errorf("erasing: %s", got)
	}
}

// With no Sec-Fetch-Site, as on plain HTTP, the check rests on Host and its port.
func (s proxied) cookies(t *testing.T) {
	cookie := "theme=dark; sessionId=" + s.Token("ada")
	if got := s.Do(http.MethodPost, "", "", report, "Cookie", cookie, "Origin", s.Origin); !got.Accepted() || s.Count("user_id = 'ada'") != 1 {
		t.Errorf("from the app's page: %s", got)
	}
	if got := s.Do(http.MethodPost, "", "", report, "Cookie", cookie, "Origin", "http://127.0.0.1:1"); got.JSON["code"] != "FORBIDDEN" {
		t.Errorf("from another origin: %s", got)
	}
}

func (s proxied) console(t *testing.T) {
	s.Report("ada", report)
	var group any
	apptest.Eventually(t, "a group", func() bool { group = s.Reports("")[0]["groupId"]; return group != nil })
	cookie := consoleCookie(t, s.Service)
	resolve := func(origin string) apptest.Answer {
		return s.Do(http.MethodPost, fmt.Sprint("/console/groups/", group), "", "status=resolved",
			"Content-Type", "application/x-www-form-urlencoded", "Cookie", cookie, "Origin", origin)
	}
	if got := resolve("http://127.0.0.1:1"); got.Status != http.StatusForbidden {
		t.Errorf("a form of another origin: %.200s", got)
	}
	got := resolve(s.Origin)
	if got.Status != http.StatusSeeOther || s.Get(fmt.Sprint("/groups/", group), s.AdminToken()).JSON["status"] != "resolved" {
		t.Fatalf("a form of its own: %.200s", got)
	}
	page := s.Do(http.MethodGet, s.Origin+got.Header.Get("Location"), "", nil, "Cookie", cookie)
	for _, asset := range captures(t, `"(/[^"]+/assets/[^"]+)"`, page.Body) {
		if got := s.Get(s.Origin+asset, ""); page.Status != http.StatusOK || got.Status != http.StatusOK || got.Body == "the app" {
			t.Errorf("the page is a %d, and %s: %.100s", page.Status, asset, got)
		}
	}
}

func (s proxied) mcp(t *testing.T) {
	// The proxy passes on the app's host name, though it reaches the service on loopback.
	request, err := http.NewRequest(http.MethodPost, s.URL+"/mcp", strings.NewReader(`{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"list_groups"}}`))
	apptest.Must(t, err)
	request.Host = "app.example.com"
	request.Header = http.Header{
		"Authorization": {"Bearer " + s.AdminToken()}, "Content-Type": {"application/json"}, "Accept": {"application/json, text/event-stream"},
	}
	response, err := http.DefaultClient.Do(request)
	apptest.Must(t, err)
	defer response.Body.Close()
	if body, _ := io.ReadAll(response.Body); !strings.Contains(string(body), "nextCursor") {
		t.Errorf("%s: %s", response.Status, body)
	}
}

func (s proxied) sizes(t *testing.T) {
	padded := func(size int) string { return report + strings.Repeat(" ", size-len(report)) }
	s.Report("ada", padded(1<<20))
	if got := s.Post("ada", padded(1<<20+1)); got.JSON["code"] != "TOO_LARGE" {
		t.Errorf("a report over the limit: %.200s", got)
	}

	// Random, so that it is far over a proxy's usual limit even when packed.
	source := make([]byte, 4<<20)
	_, _ = rand.Read(source)
	dir := t.TempDir()
	write(t, dir, "app.js", "f()\n//# sourceMappingURL=app.js.map")
	write(t, dir, "app.js.map", `{"version":3,"sources":["a.ts"],"mappings":"AAAA","sourcesContent":["`+base64.StdEncoding.EncodeToString(source)+`"]}`)
	var progress strings.Builder
	upload := func(token string) error {
		return remote.Client{Endpoint: s.URL, Token: token}.Upload(t.Context(), &progress, dir, sourcemap.Build{AppVersion: "1.0.0"})
	}
	// The refusal comes while the proxy is still streaming the body.
	if err := upload(s.Token("ada")); err == nil || !strings.Contains(err.Error(), "CLIENTERRORS_TOKEN was refused") {
		t.Errorf("an upload by a user who is no admin: %v", err)
	}
	apptest.Must(t, upload(s.AdminToken()))
	if got := testkit.SQL(t, s.DatabaseURL, "SELECT file FROM clienterrors_sourcemaps"); fmt.Sprint(got) != "[[app.js]]" {
		t.Errorf("stored %v after: %s", got, &progress)
	}
}

func (s proxied) clientAddresses(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("it needs several loopback addresses")
	}
	for _, visitor := range []string{"127.0.0.2", "127.0.0.3"} {
		dialer := net.Dialer{LocalAddr: &net.TCPAddr{IP: net.ParseIP(visitor)}}
		client := http.Client{Transport: &http.Transport{DialContext: dialer.DialContext, DisableKeepAlives: true}}
		for i, want := range []bool{true, true, false} {
			request, err := http.NewRequest(http.MethodPost, s.URL, strings.NewReader(report))
			apptest.Must(t, err)
			request.Header.Set("X-Forwarded-For", fmt.Sprintf("192.0.2.%d", i+1)) // the visitor's own claim buys nothing
			response, err := client.Do(request)
			apptest.Must(t, err)
			body, _ := io.ReadAll(response.Body)
			_ = response.Body.Close()
			if !strings.Contains(string(body), fmt.Sprintf(`"accepted":%t`, want)) {
				t.Errorf("report %d of %s: %s", i+1, visitor, body)
			}
		}
	}
}

func (s proxied) closingTabs(t *testing.T) {
	const tabs = 20
	for i := range tabs {
		request, err := http.NewRequest(http.MethodPost, s.URL, strings.NewReader(report))
		apptest.Must(t, err)
		request.Header.Set("Cookie", "sessionId="+s.Token(fmt.Sprint("user", i)))
		conn, err := net.Dial("tcp", hostOf(s.Origin))
		apptest.Must(t, err)
		apptest.Must(t, request.Write(conn))
		apptest.Must(t, conn.Close())
	}
	apptest.Eventually(t, "every tab's report", func() bool { return s.Count("true") == tabs })
}
