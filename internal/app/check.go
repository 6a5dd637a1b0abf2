package app

import (
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"reflect"
	"regexp"
	"strconv"
	"strings"

	"github.com/go-playground/validator/v10"

	"github.com/clienterrors/clienterrors/internal/auth"
	"github.com/clienterrors/clienterrors/internal/webhook"
	"github.com/clienterrors/clienterrors/ratelimit"
)

var pathPattern = regexp.MustCompile(`^(/[\w~-][\w.~-]*)+/?$`)

// settingRules are the validate tags that settings use beside validator's own.
var settingRules = map[string]func(string) bool{
	"address": func(text string) bool {
		_, port, _ := net.SplitHostPort(text)
		_, err := strconv.ParseUint(port, 10, 16)
		return err == nil
	},
	"path":    pathPattern.MatchString,
	"secret":  func(text string) bool { return len(text) >= auth.MinSecretBytes },
	"cookie":  func(text string) bool { return (&http.Cookie{Name: text}).Valid() == nil },
	"origin":  func(text string) bool { return isSpace(text) || parseOrigin(text) != "" },
	"network": func(text string) bool { return isSpace(text) || parseNetwork(text).IsValid() },
}

// check returns an error that names each wrong setting of command. It quotes no
// value, as some are credentials.
func check(command any) error {
	v := validator.New()
	// validator adds a list's index to the name, so the name ends in a line
	// break at which that can be cut off.
	v.RegisterTagNameFunc(func(field reflect.StructField) string {
		return fmt.Sprintf("%s is wrong: give %s\n", field.Tag.Get("env"), field.Tag.Get("want"))
	})
	for tag, valid := range settingRules {
		if err := v.RegisterValidation(tag, func(f validator.FieldLevel) bool { return valid(f.Field().String()) }); err != nil {
			return err
		}
	}
	err := v.Struct(command)
	faults, ok := errors.AsType[validator.ValidationErrors](err)
	if !ok {
		return err
	}
	var errs []error
	for _, fault := range faults {
		message, _, _ := strings.Cut(fault.Field(), "\n")
		errs = append(errs, errors.New(message))
	}
	return errors.Join(errs...)
}

// checkPeers checks the settings whose form only their own packages know.
func (s *Settings) checkPeers() error {
	err := webhook.Check(s.WebhookURL, s.WebhookSecret)
	if s.RedisURL != "" {
		err = errors.Join(err, ratelimit.CheckRedisURL(s.RedisURL))
	}
	return err
}

// parseOrigin returns text as a browser would send it in Origin, or "".
func parseOrigin(text string) string {
	u, err := url.Parse(strings.ToLower(strings.TrimSuffix(strings.TrimSpace(text), "/")))
	if err != nil || u.Scheme == "" || u.Host == "" || strings.Contains(u.Host, "*") || u.String() != u.Scheme+"://"+u.Host {
		return ""
	}
	if u.Scheme == "http" && u.Port() == "80" || u.Scheme == "https" && u.Port() == "443" {
		return strings.TrimSuffix(u.String(), ":"+u.Port())
	}
	return u.String()
}

// parseNetwork reads a CIDR, or an address as a network of one.
func parseNetwork(text string) netip.Prefix {
	text = strings.TrimSpace(text)
	if address, err := netip.ParseAddr(text); err == nil {
		return netip.PrefixFrom(address, address.BitLen())
	}
	network, _ := netip.ParsePrefix(text)
	return network
}

// parseList parses each item of a list as people type one: with spaces after
// the commas, or a comma at the end.
func parseList[T any](items []string, parse func(string) T) (parsed []T) {
	for _, item := range items {
		if !isSpace(item) {
			parsed = append(parsed, parse(item))
		}
	}
	return parsed
}

func isSpace(text string) bool { return strings.TrimSpace(text) == "" }
