package app_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/getkin/kin-openapi/openapi3"
	"github.com/getkin/kin-openapi/openapi3filter"
	"github.com/getkin/kin-openapi/routers"

	"github.com/clienterrors/clienterrors/ingest"
	"github.com/clienterrors/clienterrors/internal/app"
	"github.com/clienterrors/clienterrors/internal/apptest"
	"github.com/clienterrors/clienterrors/internal/testkit"
)

func loadSpec(t *testing.T) *openapi3.T {
	spec, err := openapi3.NewLoader().LoadFromFile(filepath.Join(testkit.Root(t), "openapi.yaml"))
	apptest.Must(t, err)
	apptest.Must(t, spec.Validate(t.Context()))
	return spec
}

// In OpenAPI 3.0 nullable does nothing without a type beside it, which kin-openapi lets pass.
func TestEveryNullableSchemaHasAType(t *testing.T) {
	t.Parallel()
	var walk func(path string, node any)
	walk = func(path string, node any) {
		switch node := node.(type) {
		case []any:
			for _, item := range node {
				walk(path, item)
			}
		case map[string]any:
			if node["nullable"] == true && node["type"] == nil {
				t.Errorf("%s has no type", path)
			}
			for name, member := range node {
				walk(path+"/"+name, member)
			}
		}
	}
	data, err := loadSpec(t).MarshalJSON()
	apptest.Must(t, err)
	var spec any
	apptest.Must(t, json.Unmarshal(data, &spec))
	walk("", spec)
}

func TestTheSpecListsExactlyThePublicRoutes(t *testing.T) {
	t.Parallel()
	var serve app.Serve
	_, err := app.Parse(&serve, []string{"--database-url", testkit.Database(t), "--jwt-secret", apptest.Secret})
	apptest.Must(t, err)
	routes, err := serve.PublicRoutes(t.Context())
	apptest.Must(t, err)

	served := map[string]bool{}
	for _, route := range routes {
		isSentrys := strings.HasPrefix(route.Path, "/api/0")
		if slices.Contains([]string{"GET", "POST", "PUT", "PATCH", "DELETE"}, route.Method) && !strings.HasSuffix(route.Name, ".PostOnly") && !isSentrys {
			served[route.Method+" "+strings.TrimSuffix(regexp.MustCompile(`:(\w+)`).ReplaceAllString(route.Path, "{$1}"), "/")] = true
		}
	}
	for path, item := range loadSpec(t).Paths.Map() {
		for method := range item.Operations() {
			route := method + " " + strings.TrimSuffix(path, "/")
			if onOps := len(item.Servers) > 0; served[route] == onOps {
				t.Errorf("%s: on the second listener in the spec: %v, served in public: %v", route, onOps, served[route])
			}
			delete(served, route)
		}
	}
	for route := range served {
		t.Errorf("openapi.yaml lacks %s", route)
	}
}

// contract checks exchanges against the spec, and notes which operations it has seen.
type contract struct {
	t    *testing.T
	spec *openapi3.T
	seen map[*openapi3.Operation]bool
}

// find prefers the path with the fewest parameters, as OpenAPI does.
func (c contract) find(request *http.Request) (*routers.Route, map[string]string) {
	for _, path := range c.spec.Paths.InMatchingOrder() {
		pattern := regexp.MustCompile("^" + regexp.MustCompile(`\{(\w+)\}`).ReplaceAllString(path, `(?P<$1>[^/]+)`) + "$")
		match, item := pattern.FindStringSubmatch(request.URL.Path), c.spec.Paths.Value(path)
		if match == nil || item.GetOperation(request.Method) == nil {
			continue
		}
		params := map[string]string{}
		for i, name := range pattern.SubexpNames()[1:] {
			params[name] = match[i+1]
		}
		return &routers.Route{Spec: c.spec, Path: path, PathItem: item, Method: request.Method, Operation: item.GetOperation(request.Method)}, params
	}
	c.t.Fatalf("openapi.yaml lacks %s %s", request.Method, request.URL.Path)
	return nil, nil
}

// check holds the answer to the spec, and the request too unless it was refused as invalid.
func (c contract) check(status int, answer apptest.Answer) {
	c.t.Helper()
	route, params := c.find(answer.Request)
	c.seen[route.Operation] = true
	answer.Request.Body = io.NopCloser(bytes.NewReader(answer.Sent))
	options := &openapi3filter.Options{IncludeResponseStatus: true, AuthenticationFunc: openapi3filter.NoopAuthenticationFunc}
	request := &openapi3filter.RequestValidationInput{Request: answer.Request, PathParams: params, Route: route, Options: options}
	if answer.Status != status {
		c.t.Errorf("%s: want %d, got %s", route.Operation.OperationID, status, answer)
	}
	if err := openapi3filter.ValidateRequest(c.t.Context(), request); err != nil && !slices.Contains([]int{400, 413, 415}, status) {
		c.t.Errorf("%s, the request: %v", route.Operation.OperationID, err)
	}
	response := &openapi3filter.ResponseValidationInput{RequestValidationInput: request, Status: answer.Status, Header: answer.Header, Options: options}
	if err := openapi3filter.ValidateResponse(c.t.Context(), response.SetBodyBytes([]byte(answer.Body))); err != nil {
		c.t.Errorf("%s, the answer: %v", route.Operation.OperationID, err)
	}
}

func TestRealExchangesMatchTheSpec(t *testing.T) {
	t.Parallel()
	s := apptest.Start(t, "--per-user-per-minute=1")
	c := contract{t, loadSpec(t), map[*openapi3.Operation]bool{}}
	admin, shop := s.AdminToken(), apptest.Shop(t)

	sourceMap, err := os.ReadFile(filepath.Join(testkit.Root(t), "testdata/shop/1.0.0/assets/index-BGjaYtjk.js.map"))
	apptest.Must(t, err)
	const upload, jsonType = "/sourcemaps?appVersion=1.0.0&file=assets/index-BGjaYtjk.js", "application/json"
	c.check(200, s.Do("PUT", upload, admin, sourceMap, "Content-Type", jsonType))
	c.check(400, s.Do("PUT", upload, admin, "{}", "Content-Type", jsonType))

	c.check(202, s.Post("ada", shop[0].Report, "User-Agent", shop[0].UserAgent))
	c.check(202, s.Post("ada", minimal))
	c.check(202, s.Post("carol", object{
		"scope": "s", "message": "every field", "errorCode": "500", "app": "shop", "environment": "production", "appVersion": "2",
		"fingerprint": "one", "tags": object{"plan": "pro", "seats": 3}, "breadcrumbs": []object{{"at": 1e12, "type": "click", "text": "a"}, {"type": "custom", "text": "b"}},
	}))
	c.check(202, s.Post("bob", `{"scope":"s","message":"m"}`, "Content-Type", "text/plain"))
	c.check(400, s.Post("ada", object{}))
	c.check(401, s.Do("POST", "", "", minimal))
	c.check(403, s.Do("POST", "", "", minimal, "Cookie", "sessionId="+admin, "Sec-Fetch-Site", "cross-site"))
	c.check(413, s.Post("ada", strings.Repeat(" ", 1<<20+1)))
	c.check(415, s.Post("ada", minimal, "Content-Encoding", "zstd"))

	c.check(200, s.Do("POST", "/session", admin, object{"appVersion": "2", "started": true}))
	c.check(400, s.Do("POST", "/session", "", "[", "Content-Type", "text/plain"))

	const envelope = `{"event_id":"9ec79c33ec9942ab8353589fcb2e04dc"}` + "\n" + `{"type":"event"}` + "\n" + `{"message":"m"}`
	c.check(200, s.Do("POST", "/sentry", s.Token("eve"), envelope, "Content-Type", "text/plain"))
	c.check(429, s.Do("POST", "/sentry/api/1/envelope/", s.Token("eve"), envelope, "Content-Type", "text/plain"))
	c.check(202, s.Do("POST", "/reporting", admin, `[{"type":"crash","url":"https://example.com/","body":{"reason":"oom"}}]`, "Content-Type", "application/reports+json"))

	s.Settle()
	report := s.Reports("userId=ada")[0]
	group := fmt.Sprint("/groups/", report["groupId"])
	for target, status := range map[string]int{
		"?limit=1": 200, "?limit=0": 400, fmt.Sprint("/", report["id"]): 200, "/999": 404,
		"/groups?limit=1&sort=count": 200, "/groups?sort=x": 400, group + "?period=7d": 200, "/groups/999": 404, "/sdk.js": 200,
		"?tag=plan:pro&app=shop": 200, "/releases?environment=production": 200, "/releases": 200, "/releases?cursor=x": 400, "/readyz": 200,
		group + "?appVersion=none": 200, group + "/users": 200, group + "/markdown": 200,
		s.Ops + "/health": 200, s.Ops + "/livez": 200, s.Ops + "/readyz": 200, s.Ops + "/metrics": 200,
		s.Ops + "/debug/pprof/profile?seconds=1": 200, s.Ops + "/debug/pprof/heap": 200,
	} {
		c.check(status, s.Get(target, admin))
	}
	c.check(403, s.Get("/groups", s.Token("ada")))
	c.check(200, s.Do("PATCH", group, admin, object{"status": "resolved", "resolvedIn": "1.1.0", "note": "fixed"}))
	c.check(409, s.Do("PATCH", group, admin, object{"status": "ignored", "ifRevision": 99}))
	c.check(200, s.Do("POST", group+"/merge", admin, object{"groupIds": []any{s.Reports("userId=bob")[0]["groupId"]}}))
	c.check(200, s.Do("DELETE", group+"/merge", admin, nil))
	bobs := s.Reports("userId=bob")[0]["groupId"]
	c.check(200, s.Do("PATCH", "/groups?status=open", admin, object{"all": true, "assignee": "me", "until": "2999-01-01T00:00:00Z", "note": "later"}))
	c.check(200, s.Do("POST", "/groups/merge", admin, object{"groupIds": []any{report["groupId"], bobs}}))
	c.check(200, s.Do("DELETE", fmt.Sprint(group, "/merge/", bobs), admin, nil))
	c.check(200, s.Get(group+"/history", admin))
	c.check(200, s.Do("POST", "/mcp", admin, object{"jsonrpc": "2.0", "id": 1, "method": "tools/list"}, "Accept", "application/json, text/event-stream"))
	c.check(200, s.Do("DELETE", fmt.Sprint("/groups/", bobs), admin, nil))
	c.check(200, s.Do("POST", "/groups/delete?app=shop", admin, object{"all": true}))
	c.check(204, s.Do("POST", "/console/session", admin, nil))
	c.check(403, s.Do("DELETE", "/users/ada", s.Token("bob"), nil))
	c.check(200, s.Do("DELETE", "/users/ada", admin, nil))

	for _, item := range c.spec.Paths.Map() {
		for _, operation := range item.Operations() {
			if !c.seen[operation] && operation.Tags[0] != "pages" {
				t.Errorf("%s was not tried", operation.OperationID)
			}
		}
	}
}

func TestTheSpecAndTheTableHaveTheDeclaredBounds(t *testing.T) {
	t.Parallel()
	s, fields := apptest.Start(t), loadSpec(t).Components.Schemas["AssistantClientErrorReportV1"].Value.Properties
	for _, field := range ingest.TextFields {
		var column int
		apptest.Must(t, s.DB.QueryRow(t.Context(), `SELECT character_maximum_length FROM information_schema.columns
			WHERE table_name = 'assistant_client_error' AND column_name = $1`, field.Column).Scan(&column))
		if inSpec := int(*fields[field.Name].Value.MaxLength); column != field.Max || inSpec != field.Max {
			t.Errorf("%s: declared %d, in the table %d, in the spec %d", field.Name, field.Max, column, inSpec)
		}
	}
}

func TestTheDocsListEverySetting(t *testing.T) {
	t.Parallel()
	page, err := os.ReadFile(filepath.Join(testkit.Root(t), "docs/settings.md"))
	apptest.Must(t, err)
	for _, field := range reflect.VisibleFields(reflect.TypeFor[app.Settings]()) {
		name, isSetting := strings.CutPrefix(field.Tag.Get("env"), "CLIENTERRORS_")
		row := regexp.MustCompile(`(?m)^\|[^|]*` + "`" + name + "`" + `[^|]*\|[^|]*` + regexp.QuoteMeta(field.Tag.Get("default")))
		if isSetting && !row.Match(page) {
			t.Errorf("docs/settings.md lacks %s or its default", name)
		}
	}
}
