package web

import (
	"net/http"
	"net/netip"
	"slices"
	"strings"

	"github.com/labstack/echo/v4"
)

// ClientAddress believes X-Forwarded-For from the given proxies and no others:
// the client is the nearest hop that is not one of them.
func ClientAddress(proxies []netip.Prefix) echo.IPExtractor {
	return func(r *http.Request) string {
		client := parseHop(r.RemoteAddr)
		hops := strings.Join(r.Header[echo.HeaderXForwardedFor], ",")
		for slices.ContainsFunc(proxies, func(proxy netip.Prefix) bool { return proxy.Contains(client) }) {
			comma := strings.LastIndexByte(hops, ',')
			hop := parseHop(hops[comma+1:])
			if !hop.IsValid() {
				break
			}
			client, hops = hop, hops[:max(comma, 0)]
		}
		return client.String()
	}
}

// parseHop reads an address with or without a port, which some proxies add.
func parseHop(text string) netip.Addr {
	text = strings.TrimSpace(text)
	withPort, err := netip.ParseAddrPort(text)
	address := withPort.Addr()
	if err != nil {
		address, _ = netip.ParseAddr(strings.Trim(text, "[]"))
	}
	return address.Unmap().WithZone("")
}
