package api

import (
	"bytes"
	"encoding/json"
	"fmt"
	"time"

	"github.com/labstack/echo/v4"

	"github.com/clienterrors/clienterrors/internal/auth"
	"github.com/clienterrors/clienterrors/internal/query"
	"github.com/clienterrors/clienterrors/internal/store"
	"github.com/clienterrors/clienterrors/internal/web"
)

// searchBudget is how long a search reads reports before it answers with what it has.
// Most searches of a million reports end within it, and none comes near the request's deadline.
const searchBudget = 1500 * time.Millisecond

// ListReports answers GET P. A long page is read and sent in parts, so it takes no more
// memory than a short one. If a later part cannot be read, the page ends there, and
// its cursor leads on.
func (h *Handlers) ListReports(c echo.Context, who auth.Identity) error {
	params := query.Params{Values: c.QueryParams()}
	request := params.ReportRequest(searchBudget)
	if params.Err != nil {
		return params.Err
	}
	list := listWriter{c: c}
	var end listEnd
	for {
		part, err := h.Query.Reports(c.Request().Context(), who, request)
		if err != nil && list.items == 0 {
			return err
		} else if err != nil {
			break
		}
		end = listEnd{part.NextCursor, part.SearchedTo}
		more := request.Continue(part)
		if err := list.add(part.Items); err != nil {
			return err
		}
		if !more || web.NextTurn(c) != nil {
			break
		}
	}
	list.finish(end)
	return nil
}

// listEnd holds the members that follow a page's items.
type listEnd struct {
	NextCursor *string    `json:"nextCursor"`
	SearchedTo *time.Time `json:"searchedTo,omitempty"`
}

// listWriter writes a page of reports as JSON, a few items at a time.
type listWriter struct {
	c     echo.Context
	items int
}

func (l *listWriter) add(reports []store.Report) error {
	var text bytes.Buffer
	if !l.c.Response().Committed {
		l.c.Response().Header().Set(echo.HeaderContentType, echo.MIMEApplicationJSON)
		text.WriteString(`{"items":[`)
	}
	for _, report := range reports {
		if l.items++; l.items > 1 {
			text.WriteByte(',')
		}
		item, err := report.MarshalJSON()
		if err != nil {
			return err
		}
		text.Write(item)
	}
	_, err := l.c.Response().Write(text.Bytes())
	return err
}

func (l *listWriter) finish(end listEnd) {
	members, _ := json.Marshal(end) // A cursor and a stored time always marshal.
	_, _ = fmt.Fprintf(l.c.Response(), "],%s\n", members[1:])
}
