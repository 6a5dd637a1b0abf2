package app

import (
	"net/netip"
	"net/url"
	"strings"
)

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
		if !isBlank(item) {
			parsed = append(parsed, parse(item))
		}
	}
	return parsed
}

func isBlank(text string) bool { return strings.TrimSpace(text) == "" }
