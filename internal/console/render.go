package console

import (
	"bytes"
	"embed"
	"errors"
	"fmt"
	"html/template"
	"strings"

	"github.com/labstack/echo/v4"

	"github.com/clienterrors/clienterrors/internal/query"
)

//go:embed templates
var templateFiles embed.FS

const (
	// repairCode marks the log line of a part that could not be shown.
	repairCode = "DISPLAY_FAILED"
	repaired   = template.HTML(`<p class="repaired">` + query.Unreadable + `</p>`)
)

// page is what a page's template is given.
type page struct {
	Name, Title string
	Viewer      viewer
	Link        links
	// Data is the handler's own.
	Data any
	// Content is the page without the layout, once that is rendered.
	Content template.HTML
}

// linked is an item for a template that shows part of a page, with the page's links.
type linked struct {
	Link links
	Item any
}

func (con *Console) parseTemplates() *template.Template {
	return template.Must(template.New("").Funcs(formats).Funcs(template.FuncMap{
		"home":   func() string { return con.home },
		"asset":  func(file string) string { return con.home + "/assets/" + file + "?v=" + assetsVersion },
		"linked": func(l links, item any) linked { return linked{l, item} },
		"part":   con.part,
	}).ParseFS(templateFiles, "templates/*.html"))
}

// render answers with the page that the template of that name makes of data.
func (con *Console) render(c echo.Context, status int, name, title string, data any) (err error) {
	p := page{Name: name, Title: title, Link: con.links(c), Data: data}
	p.Viewer, _ = c.Get(viewerKey).(viewer)
	if p.Content, err = con.execute(name, p); err != nil {
		return fmt.Errorf("rendering the page %s: %w", name, err)
	}
	whole, err := con.execute("layout", p)
	if err != nil {
		return fmt.Errorf("rendering the layout: %w", err)
	}
	return c.HTML(status, strings.ToValidUTF8(string(whole), "\uFFFD"))
}

func (con *Console) execute(name string, data any) (template.HTML, error) {
	var out bytes.Buffer
	err := con.templates.ExecuteTemplate(&out, name, data)
	return template.HTML(out.String()), err
}

// part renders a piece of a page whose failure must not cost the rest. An
// error's text may quote a report, so the log gets only its type.
func (con *Console) part(name string, data any) template.HTML {
	html, err := con.execute(name, data)
	if err == nil {
		return html
	}
	for errors.Unwrap(err) != nil {
		err = errors.Unwrap(err)
	}
	con.config.Log.Warn("a result could not be displayed", "code", repairCode, "part", name, "type", fmt.Sprintf("%T", err))
	return repaired
}
