package webhook

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"sync/atomic"
	"time"
)

const (
	everyApp = "*"
	// webhookRoute is the name and the id of WEBHOOK_URL. So its events outlive a change of the URL.
	webhookRoute = "webhook"
)

// RouteSettings say where events go.
type RouteSettings struct {
	// URL gets every event.
	URL string
	// Routes is a list of APP=URL.
	Routes string
	// Secret is whsec_ and a key in base64. Without one, events are not signed.
	Secret string
	// TextOnly posts an event's text and no other field.
	TextOnly bool
}

// Check returns what is wrong with the settings, if anything. It quotes no URL.
func (s RouteSettings) Check() error {
	_, err := s.routes()
	return err
}

// A receiver is one webhook, mailbox or chat.
type receiver interface {
	// send makes one attempt. On failure, retryAfter is the wait that the receiver asked
	// for, if any. The error quotes neither the receiver's URL nor the message.
	send(ctx context.Context, m message) (retryAfter time.Duration, err error)
	// address tells the receiver from all others. It leaves out passwords, so that a
	// digest of it gives none away, and waiting events outlive a change of password.
	address() string
}

// A route is a receiver with the apps whose events it gets.
type route struct {
	receiver
	// name stands for the route in logs and metrics, and id in the database.
	name, id string
	// apps is nil for a route that gets every event.
	apps []string
	// gone is set once the receiver has answered 410.
	gone atomic.Bool
	// due wakes the route's delivery loop.
	due chan struct{}
}

func (r *route) digest() []byte {
	digest := sha256.Sum256([]byte(r.address()))
	return digest[:]
}

func (r *route) takes(app string) bool { return r.apps == nil || slices.Contains(r.apps, app) }

// routeList holds each receiver once, so that none gets an event twice.
type routeList []*route

func (l *routeList) add(name, app string, to receiver) {
	i := slices.IndexFunc(*l, func(r *route) bool { return r.address() == to.address() })
	if i < 0 {
		r := &route{receiver: to, name: name, id: name, apps: []string{}, due: make(chan struct{}, 1)}
		if name != webhookRoute {
			r.id = hex.EncodeToString(r.digest()[:16])
		}
		i, *l = len(*l), append(*l, r)
	}
	switch r := (*l)[i]; {
	case app == everyApp:
		r.apps = nil
	case !r.takes(app):
		r.apps = append(r.apps, app)
	}
}

func (s RouteSettings) routes() (routeList, error) {
	signer, err := newSigner(s.Secret)
	if err != nil {
		return nil, fmt.Errorf(`CLIENTERRORS_WEBHOOK_SECRET %w; make one with: echo "whsec_$(openssl rand -base64 32)"`, err)
	}
	format := webhookFormat{signer, s.TextOnly}
	var routes routeList
	if s.URL != "" {
		address, err := url.Parse(s.URL)
		if err != nil || !isHTTP(address) {
			return nil, errors.New("CLIENTERRORS_WEBHOOK_URL is not an http:// or https:// URL")
		}
		routes.add(webhookRoute, everyApp, format.at(address))
	}
	for i, entry := range splitEntries(s.Routes) {
		app, address, err := parseEntry(entry)
		var receivers []receiver
		if err == nil {
			receivers, err = receiversAt(address, format)
		}
		if err != nil {
			return nil, fmt.Errorf("entry %d of CLIENTERRORS_ALERT_ROUTES is wrong: %w", i+1, err)
		}
		for j, to := range receivers {
			name := fmt.Sprint("route-", i+1)
			if len(receivers) > 1 {
				name += fmt.Sprint(".", j+1)
			}
			routes.add(name, app, to)
		}
	}
	return routes, nil
}

// receiversAt returns the receivers that a URL names. Each recipient of a mail and each
// chat is one, so that a retry for one of them sends the others nothing again.
func receiversAt(address *url.URL, format webhookFormat) ([]receiver, error) {
	switch address.Scheme {
	case "http", "https":
		if !isHTTP(address) {
			return nil, errors.New("its URL has no host")
		}
		return []receiver{format.at(address)}, nil
	case "smtp":
		return mailboxes(address)
	case "teams", "teams+https", "teams+http":
		return teamsChannel(address)
	case "telegram":
		return telegramChats(address)
	}
	return nil, errors.New("its URL must start with https://, http://, smtp://, teams+https:// or telegram://")
}

func isHTTP(address *url.URL) bool {
	return address.Hostname() != "" && (address.Scheme == "http" || address.Scheme == "https")
}

const (
	appPattern    = `[^,=&?:\n]+`
	schemePattern = `[a-zA-Z][a-zA-Z0-9+]*://`
)

var (
	// A URL may hold "," and "=". So a comma ends an entry only if a URL, or APP= and a URL, comes next.
	// A comma, a space and APP= always does, since no URL is written so.
	entryEnd     = regexp.MustCompile(`\n|,(?:` + appPattern + `=)?\s*` + schemePattern + `|,[ \t]` + appPattern + `=`)
	entryPattern = regexp.MustCompile(`^(` + appPattern + `)=\s*(` + schemePattern + `.*)$`)
	// secondURL finds an entry that follows another with no comma between them.
	secondURL = regexp.MustCompile(`[\s;](?:` + appPattern + `=)?` + schemePattern)
)

// splitEntries cuts a list at its line breaks, and at those commas that are no part of a URL.
func splitEntries(list string) (entries []string) {
	add := func(entry string) {
		if entry = strings.Trim(entry, ", \t\r\n"); entry != "" {
			entries = append(entries, entry)
		}
	}
	start := 0
	for _, end := range entryEnd.FindAllStringIndex(list, -1) {
		add(list[start:end[0]])
		start = end[0]
	}
	add(list[start:])
	return entries
}

func parseEntry(entry string) (app string, address *url.URL, err error) {
	parts := entryPattern.FindStringSubmatch(entry)
	switch {
	case parts == nil:
		return "", nil, errors.New("give APP=URL, such as shop=https://chat.example/hook, where * is every app")
	case secondURL.MatchString(parts[2]):
		return "", nil, errors.New("it holds two URLs; put a comma or a line break between entries")
	}
	if address, err = url.Parse(parts[2]); err != nil {
		return "", nil, errors.New("its URL cannot be read; percent-encode characters such as # / ? % in a password")
	}
	return strings.TrimSpace(parts[1]), address, nil
}

// trimmedItems returns the items of a list in a URL, which people write with spaces after the commas.
func trimmedItems(items []string) (trimmed []string) {
	for _, item := range items {
		if item = strings.TrimSpace(item); item != "" {
			trimmed = append(trimmed, item)
		}
	}
	return trimmed
}
