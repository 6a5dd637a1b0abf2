package main

import (
	"fmt"
)

// chart draws the rates as horizontal bars, a cluster for each case.
func chart(results []result) []byte {
	const width, left, longest, step = 760, 290, 400, 19
	top := 0.0
	for _, r := range results {
		top = max(top, r.perSecond)
	}
	var bars []byte
	y := 30
	for i, r := range results {
		if i == 0 || r.workload != results[i-1].workload || r.connections != results[i-1].connections {
			y += step / 2
			bars = fmt.Appendf(bars, `<text x="16" y="%d" font-weight="600">%s, %d conn.</text>`+"\n", y+12, r.workload, r.connections)
		}
		colour := map[string]string{ours: "#2563eb", peer: "#d97706", alone: "#cbd5e1"}[r.contender]
		length := int(r.perSecond / top * longest)
		bars = fmt.Appendf(bars, `<text x="%d" y="%d" text-anchor="end">%s</text><rect x="%d" y="%d" width="%d" height="15" fill="%s"/><text x="%d" y="%[2]d">%.0[9]f</text>`+"\n",
			left-8, y+12, r.contender, left, y, length, colour, left+length+6, r.perSecond)
		y += step
	}
	return fmt.Appendf(nil, `<svg xmlns="http://www.w3.org/2000/svg" width="%d" height="%d" font-family="sans-serif" font-size="12" fill="#111827">
<rect width="100%%" height="100%%" fill="#fff"/>
<text x="16" y="22" font-size="15" font-weight="600">Stored reports per second</text>
%s</svg>
`, width, y+12, bars)
}
