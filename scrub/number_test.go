package scrub_test

import (
	"testing"

	"github.com/clienterrors/clienterrors/scrub"
)

func TestNumber(t *testing.T) {
	removes(t, scrub.Number,
		"⟦85.03.14-123.45⟧ and ⟦415・555・0191⟧",
		"Order ⟦8841207⟧ not found, unlike 884120",
		"card ⟦4242 4242 4242 4242⟧, ⟦5500-1273-9046-8812⟧ or ⟦06.39.98.41.27⟧",
		"call ⟦(312) 555-0187⟧ or ⟦+44 (0)20 7946 0958⟧ or ⟦030/555 0134⟧",
		"Transfer to ⟦NL91 ABNA 0417 1643 00⟧ bounced",
		"電話⟦０９０ー５５５０ー１８３４⟧です رقم ⟦٠٥٥٥٠١٧٣٤٢٩⟧ and ⟦555–0191⟧",
		"/contacts/⟦%2B1%20415%20555%200168⟧/calls",
		"epoch ⟦1718023456789⟧, ⟦10485760⟧ bytes",
		"version ⟦4155550191⟧, Chrome/⟦415.555.0174⟧, member ⟦2024-8817-5530⟧",
		"error code ⟦4155550191⟧ and report-⟦4155550191⟧.pdf",
	)
}

func TestErrorCodesStay(t *testing.T) {
	keeps(t,
		"Gave up after statuses 502, 503, 504 in 12000 ms",
		"NS_ERROR_FAILURE 0x80004005, HRESULT -2147024891, errno 10002003",
		"AADSTS7000215, E0000011, PGRST116, SQLSTATE 23505, React error #418",
	)
}
