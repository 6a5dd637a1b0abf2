package console

import (
	"time"

	"github.com/clienterrors/clienterrors/internal/signin"
)

// Tickets is the former name of signin.Tickets.
type Tickets = signin.Tickets

// Links is the former way to call Link.
type Links struct{ tickets signin.Tickets }

// NewTickets is the former way to call signin.NewTickets.
func NewTickets(secret []byte, now func() time.Time) Links {
	return Links{signin.NewTickets(secret, now)}
}

// Link is the former way to call the function Link.
func (l Links) Link(endpoint string) string { return Link(endpoint, l.tickets) }
