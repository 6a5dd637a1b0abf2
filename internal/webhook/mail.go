package webhook

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"mime"
	"net/mail"
	"net/url"
	"strings"
	"time"

	"github.com/nicholas-fedor/shoutrrr/pkg/services/email/smtp"
)

const (
	// maxOpenSessions bounds the SMTP sessions that one mailbox may have left hanging.
	maxOpenSessions = 16
	// A session that has lasted sessionPatience is given up, and another is started.
	sessionPatience = time.Minute
)

// mailbox is one recipient of e-mail. Only its route's loop uses it.
type mailbox struct {
	// service is never used itself. Each session has a copy, since it may outlast the next.
	service smtp.Service
	to      string
	open    chan struct{}
	// late holds the sessions that have outlasted their attempt, by the id of their event.
	late map[string]session
}

// A session sends one mail. The library cannot be interrupted once it has connected.
type session struct {
	began  time.Time
	result chan error
}

// isSpent reports whether nothing more is to be had from the session: it hangs, or its event has not come back.
func (s session) isSpent() bool {
	age := time.Since(s.began)
	return age > sessionPatience && len(s.result) == 0 || age > sessionPatience+2*longestWait
}

func mailboxes(address *url.URL) ([]receiver, error) {
	var service smtp.Service
	if service.Initialize(address, nil) != nil || address.Hostname() == "" {
		return nil, errors.New("give smtp://USER:PASSWORD@HOST:PORT/?from=ADDRESS&to=ADDRESS,ADDRESS, with no unknown option")
	}
	config := service.Config
	config.ToAddresses = trimmedItems(config.ToAddresses)
	config.FixEmailTags()
	if !isMailAddress(config.FromAddress) || len(config.ToAddresses) == 0 {
		return nil, errors.New("from and to must be plain e-mail addresses, such as ops@shop.example")
	}
	var receivers []receiver
	for i, to := range config.ToAddresses {
		if !isMailAddress(to) {
			return nil, fmt.Errorf("recipient %d is not a plain e-mail address, such as ops@shop.example", i+1)
		}
		receivers = append(receivers, &mailbox{service, to, make(chan struct{}, maxOpenSessions), map[string]session{}})
	}
	return receivers, nil
}

func isMailAddress(text string) bool {
	parsed, err := mail.ParseAddress(text)
	return err == nil && parsed.Address == text
}

func (b *mailbox) address() string {
	return fmt.Sprintf("smtp://%s:%d %s", b.service.Config.Host, b.service.Config.Port, b.to)
}

// send goes on waiting for an earlier attempt's session if there is one. Otherwise a
// server that is slow but works would deliver the mail again with each attempt.
func (b *mailbox) send(ctx context.Context, m message) (time.Duration, error) {
	maps.DeleteFunc(b.late, func(_ string, s session) bool { return s.isSpent() })
	s, found := b.late[m.ID]
	if !found {
		select {
		case b.open <- struct{}{}:
			s = b.start(m)
		default:
			return 0, errNoAnswer
		}
	}
	ctx, cancel := context.WithTimeout(ctx, attemptTimeout)
	defer cancel()
	select {
	case err := <-s.result:
		delete(b.late, m.ID)
		return 0, mailCause(err)
	case <-ctx.Done():
		b.late[m.ID] = s
		return 0, safeCause(ctx.Err())
	}
}

// start begins a session, which gives its place in b.open back when it ends.
func (b *mailbox) start(m message) session {
	// The library writes headers as they are given, so they are encoded here.
	service, config := b.service, b.service.Config.Clone()
	config.ToAddresses, config.UseHTML = []string{b.to}, false
	config.Subject = encodeHeader(strings.TrimSpace(config.Subject + " " + m.Headline))
	config.FromName = strings.TrimSuffix((&mail.Address{Name: cmp.Or(config.FromName, "clienterrors")}).String(), " <@>")
	service.Config = &config

	s := session{time.Now(), make(chan error, 1)}
	go func() {
		defer func() { <-b.open }()
		s.result <- service.Send(m.lines(), nil)
	}()
	return s
}

// encodeHeader returns text as the value of a header, folded so that no line is too long.
// Text that looks encoded already is spoilt, or a mail program would decode it into anything.
func encodeHeader(text string) string {
	text = strings.ReplaceAll(text, "=?", "＝?")
	return strings.ReplaceAll(mime.QEncoding.Encode("utf-8", text), "?= =?", "?=\r\n =?")
}

// mailCause is safeCause with the step of the session that failed.
func mailCause(err error) error {
	if err == nil {
		return nil
	}
	// The library names the step before the first colon, and quotes nothing there.
	step, _, _ := strings.Cut(err.Error(), ":")
	return fmt.Errorf("%s: %w", step, safeCause(err))
}
