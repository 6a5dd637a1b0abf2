package main

import (
	"strings"
	"testing"
)

func TestABarIsLabelledWithItsRate(t *testing.T) {
	svg := string(chart([]result{{"storm", 64, ours, figures{perSecond: 13529.4}}}))
	if !strings.Contains(svg, ">13529</text>") || strings.Contains(svg, "%!") {
		t.Error(svg)
	}
}
