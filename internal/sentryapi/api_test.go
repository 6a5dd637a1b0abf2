package sentryapi_test

import (
	"bytes"
	"crypto/sha1" //nolint:gosec // Sentry's protocol names chunks by SHA-1
	"fmt"
	"mime/multipart"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"

	"github.com/labstack/echo/v4"

	"github.com/clienterrors/clienterrors/internal/apptest"
	"github.com/clienterrors/clienterrors/internal/auth"
	"github.com/clienterrors/clienterrors/internal/sentryapi"
	"github.com/clienterrors/clienterrors/internal/sourcemap"
	"github.com/clienterrors/clienterrors/internal/testkit"
)

// The real tools are run by e2e/bundlers. These tests send what the tools would not.

func TestMain(m *testing.M) { testkit.Main(m) }

// tool calls the API of one replica.
type tool struct {
	*apptest.Service
	t *testing.T
}

func (s tool) call(method, path string, body any, headers ...string) apptest.Answer {
	return s.Do(method, s.Origin+"/api/0/organizations/acme"+path, s.AdminToken(), body, headers...)
}

func checksum(data []byte) string { return fmt.Sprintf("%x", sha1.Sum(data)) } //nolint:gosec // see the import

// send posts chunks, each under the name that name gives it.
func (s tool) send(name func([]byte) string, chunks ...[]byte) apptest.Answer {
	var body bytes.Buffer
	form := multipart.NewWriter(&body)
	for _, chunk := range chunks {
		part, err := form.CreateFormFile("file", name(chunk))
		testkit.Must(s.t, err)
		_, err = part.Write(chunk)
		testkit.Must(s.t, err)
	}
	testkit.Must(s.t, form.Close())
	return s.call(http.MethodPost, "/chunk-upload/", body.Bytes(), "Content-Type", form.FormDataContentType())
}

func (s tool) assemble(version string, chunks ...[]byte) apptest.Answer {
	var names []string
	for _, chunk := range chunks {
		names = append(names, checksum(chunk))
	}
	return s.call(http.MethodPost, "/artifactbundle/assemble/",
		map[string]any{"checksum": checksum(bytes.Join(chunks, nil)), "chunks": names, "projects": []string{"shop"}, "version": version})
}

func (s tool) want(got apptest.Answer, status int, parts ...string) {
	s.t.Helper()
	if got.Status != status || slices.ContainsFunc(parts, func(part string) bool { return !strings.Contains(got.Body, part) }) {
		s.t.Errorf("got %.500s, want %d with %q", got, status, parts)
	}
}

func (s tool) stored(sql string) string { return fmt.Sprint(testkit.SQL(s.t, s.DatabaseURL, sql)) }

// bundleOf returns a bundle with the maps of main.js and other.js.
func bundleOf(t *testing.T, main string) []byte {
	return sentryapi.Zip(t, "a", main, "b", goodMap,
		"manifest.json", `{"files":{"a":{"type":"source_map","url":"~/main.js.map"},"b":{"type":"source_map","url":"~/other.js.map"}}}`)
}

const goodMap = `{"version":3,"sources":["a.js"],"mappings":"AAAA"}`

func TestChunksMayReachDifferentReplicas(t *testing.T) {
	testkit.Slow(t)
	first := tool{apptest.Start(t), t}
	second := tool{apptest.StartOn(t, first.DatabaseURL), t}
	chunks := slices.Collect(slices.Chunk(bundleOf(t, goodMap+strings.Repeat(" ", 5<<20)), sourcemap.MaxChunkSize))

	first.want(first.call(http.MethodGet, "/chunk-upload/", nil, "X-Forwarded-Proto", "https"), 200,
		`"url":"https://`+strings.TrimPrefix(first.Origin, "http://")+`/api/0/organizations/acme/chunk-upload/"`)
	first.want(first.send(checksum, chunks[0]), 200)
	second.want(second.assemble("1", chunks...), 200, `"missingChunks":["`+checksum(chunks[1])+`"]`, "not_found")
	second.want(second.send(checksum, chunks[1]), 200)
	for _, replica := range []tool{first, second} {
		replica.want(replica.assemble("1", chunks...), 200, `"state":"ok"`)
	}
	if got := first.stored(`SELECT project, app_version, file FROM clienterrors_sourcemaps ORDER BY revision`); got != "[[shop 1 main.js] [shop 1 other.js]]" {
		t.Errorf("stored %s", got)
	}

	first.Exec(`UPDATE clienterrors_upload_chunks SET expires_at = expires_at - interval '5 minutes'`)
	first.want(first.send(checksum, []byte("of another upload")), 200)
	if got := first.stored(`SELECT count(*) FROM clienterrors_upload_chunks`); got != "[[1]]" {
		t.Errorf("%s chunks are left", got)
	}
}

func TestRefusalsNameTheirCause(t *testing.T) {
	testkit.Slow(t)
	s := tool{apptest.Start(t), t}
	upload := func(version string, bundle []byte) apptest.Answer {
		s.want(s.send(checksum, bundle), 200)
		return s.assemble(version, bundle)
	}
	s.want(upload("1", []byte("no archive")), 200, `"state":"error"`, "not a zip archive")
	s.want(upload("", bundleOf(t, goodMap)), 200, `"state":"error"`, "give --release")
	s.want(upload("ada@example.com", bundleOf(t, goodMap)), 200, `"state":"error"`, "Scrubbing would change")
	s.want(upload("1", bundleOf(t, `{"version":2}`)), 200, `"state":"error"`, "1 of 2", "~/main.js.map", "version is not 3")
	if got := s.stored(`SELECT file FROM clienterrors_sourcemaps`); got != "[[other.js]]" {
		t.Errorf("stored %s", got)
	}

	s.want(s.send(func([]byte) string { return checksum(nil) }, []byte("x")), 400, `"detail":"A chunk does not match`)
	s.want(s.send(checksum, make([]byte, sourcemap.MaxChunkSize+1)), 413, "over 4 MiB")
	s.want(s.send(checksum, make([][]byte, 9)...), 413, "more than 8 chunks")
	s.want(s.call(http.MethodPost, "/chunk-upload/", "text"), 400, "multipart")
	s.want(s.assemble("1"), 400, "SHA-1")
	s.want(s.call(http.MethodPost, "/artifactbundle/assemble/", "{"), 400, "JSON")
	assembleAs := func(chunks []string) apptest.Answer {
		return s.call(http.MethodPost, "/artifactbundle/assemble/", map[string]any{"checksum": checksum([]byte("other")), "chunks": chunks})
	}
	large := make([]byte, sourcemap.MaxChunkSize)
	s.want(s.send(checksum, large), 200)
	s.want(assembleAs([]string{checksum(large)}), 200, `"state":"error"`, "do not add up")
	s.want(assembleAs(slices.Repeat([]string{checksum(large)}, 257)), 200, `"state":"error"`, "over 1 GiB")

	s.want(s.call(http.MethodGet, "/issues/", nil), 404, `"detail":"This is clienterrors, not Sentry`)
	s.want(s.Get(s.Origin+"/api/0/", ""), 401, `"detail"`)
	s.want(s.Get(s.Origin+"/api/0/organizations/acme/chunk-upload/", s.Token("ada")), 403, "--upload")

	s.Exec(`INSERT INTO clienterrors_upload_chunks SELECT n, now() + interval '1 hour', '' FROM generate_series(1, 20000) n`)
	s.want(s.send(checksum, []byte("one too many")), 503, "waiting to be assembled")
}

func TestChunksGoToThePublicURLsScheme(t *testing.T) {
	address := "127.0.0.1:443"
	api := sentryapi.New(nil, "https://"+address+"/errors")
	for host, want := range map[string]string{address: "https://" + address, "127.0.0.1:44": "http://127.0.0.1:44"} {
		answer := httptest.NewRecorder()
		request := httptest.NewRequestWithContext(t.Context(), http.MethodGet, "http://"+host+"/api/0/organizations/acme/chunk-upload/", nil)
		testkit.Must(t, api.Handle(echo.New().NewContext(request, answer), auth.Identity{}))
		if !strings.Contains(answer.Body.String(), `"url":"`+want+"/api/0/") {
			t.Errorf("%s: %s", host, answer.Body)
		}
	}
}

func TestAReleaseMayHaveAnyName(t *testing.T) {
	s := tool{apptest.Start(t), t}
	s.want(s.call(http.MethodPut, "/releases/%40acme%2Fshop%401.0/", "{}"), 200, `"version":"@acme/shop@1.0"`)
	s.want(s.call(http.MethodPost, "/releases/%40acme%2Fshop%401.0/deploys/", `{"environment":"live"}`), 201, `"environment":"live"`)
}
