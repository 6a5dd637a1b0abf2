package main

import (
	"context"
	"fmt"
	"net/http"
	"slices"
	"strings"
)

// Ways is the benchmark of everything but the plain accepted report.
type Ways struct {
	Timing
	Connections int      `default:"64"`
	Only        []string `help:"Run the cases whose names contain one of these."`
}

// way is one case: what is sent, to a service with which flags and tables.
type way struct {
	name string
	traffic
	flags []string
	sql   string
	// unstored is set where the table does not grow by one row for each answer.
	unstored bool
}

const appTablesSQL = `
	CREATE TABLE assistant_conversation AS SELECT id, 'user-0' AS user_id FROM generate_series(1, 100000) id;
	ALTER TABLE assistant_conversation ADD PRIMARY KEY (id);
	CREATE TABLE assistant_message (LIKE assistant_conversation INCLUDING ALL);
	CREATE TABLE assistant_turn (LIKE assistant_conversation INCLUDING ALL);
	INSERT INTO assistant_message TABLE assistant_conversation;
	INSERT INTO assistant_turn TABLE assistant_conversation;
	ANALYZE`

func (r *rig) ways(peers *peers) []way {
	native := reportsWith(r.reports, storm)
	with := func(fields map[string]any) workload { return reportsWith(r.reports, setting(fields)) }
	bearer := func(body workload) traffic { return traffic{headers: r.bearers, body: body} }
	refused := func(status int, headers []string, body workload) traffic {
		return traffic{headers: headers, body: body, status: status}
	}
	repeatedID := strings.Repeat("0", 26) + strings.Repeat(anyHex, 6)
	threeIDs := with(map[string]any{"conversationId": anyID, "messageId": anyID, "turnId": anyID})
	session := templates(`{"app":"shop","environment":"production","appVersion":"1.1.0","started":true}`)
	sentrySession := templates("{}\n" + `{"type":"session"}` + "\n" + `{"sid":"` + strings.Repeat(anyHex, 32) +
		`","init":true,"status":"ok","errors":0,"attrs":{"release":"1.1.0","environment":"production"}}`)
	return []way{
		{name: "native", traffic: bearer(native)},
		{name: "with a reportId", traffic: bearer(with(map[string]any{"reportId": strings.Repeat(anyHex, 32)}))},
		{name: "with a reportId, some repeated", traffic: bearer(with(map[string]any{"reportId": repeatedID})), unstored: true},
		{name: "full: 30 breadcrumbs, 10 tags, a reportId", traffic: bearer(reportsWith(r.reports, full))},
		{name: "gzip", traffic: traffic{headers: eachWith(r.bearers, "Content-Encoding: gzip"), body: gzipped(native)}},
		{name: "Sentry envelope", traffic: traffic{route: "/sentry", headers: r.bearers, body: r.envelopes}},
		{name: "Reporting API, one violation", traffic: traffic{route: "/reporting", headers: r.bearers, body: r.violations}},
		{name: "session", traffic: traffic{route: "/session", headers: r.bearers, body: session}, unstored: true},
		{name: "session, Sentry's", traffic: traffic{route: "/sentry", headers: r.bearers, body: sentrySession}, unstored: true},
		{name: "session, with a session URL", traffic: traffic{route: "/session", headers: peers.sessionCookies, body: session}, flags: peers.sessionFlags, unstored: true},
		{name: "cookie", traffic: traffic{headers: asCookies(r.bearers), body: native}},
		{name: "JWKS", traffic: traffic{headers: peers.providerBearers, body: native}, flags: peers.jwksFlags},
		{name: "session URL", traffic: traffic{headers: peers.sessionCookies, body: native}, flags: peers.sessionFlags},
		{name: "anonymous", traffic: traffic{headers: []string{"Accept: */*"}, body: native}, flags: []string{"--allow-anonymous", "--anonymous-per-minute=100000000"}},
		{name: "Redis", traffic: bearer(native), flags: peers.redisFlags},
		{name: "app's tables present, no ids", traffic: bearer(native), sql: appTablesSQL},
		{name: "three own ids", traffic: traffic{headers: r.bearers[:1], body: threeIDs}, sql: appTablesSQL},
		{name: "three ids, no app's tables", traffic: bearer(threeIDs)},
		{name: "a 1 MB stack", traffic: bearer(reportsWith(r.reports[:1], repeatingStack(1e6)))},
		{name: "over the limit", traffic: traffic{headers: r.bearers[:1], body: native}, flags: []string{"--per-user-per-minute=30"}, unstored: true},
		{name: "invalid", traffic: refused(http.StatusBadRequest, r.bearers, with(map[string]any{"scope": ""})), unstored: true},
		{name: "forged token", traffic: refused(http.StatusUnauthorized, []string{r.bearers[0] + "A"}, native), unstored: true},
	}
}

// Run goes through the cases in turn, once for each run.
func (c *Ways) Run(ctx context.Context) error {
	return withRig(ctx, func(r *rig) error {
		peers, err := startPeers()
		if err != nil {
			return err
		}
		defer peers.stop()
		ways := slices.DeleteFunc(r.ways(peers), func(w way) bool {
			return len(c.Only) > 0 && !slices.ContainsFunc(c.Only, func(part string) bool { return strings.Contains(w.name, part) })
		})
		runs := map[string][]figures{}
		for range c.Runs {
			for _, w := range ways {
				f, err := c.once(ctx, r, w)
				if err != nil {
					return fmt.Errorf("%s: %w", w.name, err)
				}
				runs[w.name] = append(runs[w.name], f)
			}
		}
		fmt.Printf("| request | %s |\n|---|--:|--:|--:|--:|--:|--:|\n", figuresHeading)
		for _, w := range ways {
			fmt.Printf("| %s | %s |\n", w.name, median(runs[w.name]))
		}
		return nil
	})
}

func (c *Ways) once(ctx context.Context, r *rig, w way) (figures, error) {
	if err := r.reset(ctx); err != nil {
		return figures{}, err
	}
	if _, err := r.db.Exec(ctx, w.sql); err != nil {
		return figures{}, err
	}
	service, _, err := r.serve(w.flags...)
	if err != nil {
		return figures{}, err
	}
	defer service.stop()
	return r.measure(ctx, service, w.traffic, !w.unstored, c.Connections, c.Duration)
}

func eachWith(headers []string, line string) (with []string) {
	for _, header := range headers {
		with = append(with, header+"\r\n"+line)
	}
	return with
}

func asCookies(bearers []string) (cookies []string) {
	for _, bearer := range bearers {
		cookies = append(cookies, strings.Replace(bearer, "Authorization: Bearer ", "Sec-Fetch-Site: same-origin\r\nCookie: theme=dark; sessionId=", 1))
	}
	return cookies
}
