package console

import (
	"bytes"
	"embed"
	"errors"
	"fmt"
	"html/template"
	"maps"
	"net/url"
	"strings"

	"github.com/labstack/echo/v4"

	"github.com/clienterrors/clienterrors/internal/admin"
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
	Query       params
	// Data is the handler's own.
	Data any
	// Content is the page without the layout, once that is rendered.
	Content template.HTML
}

func (con *Console) parseTemplates() *template.Template {
	return template.Must(template.New("").Funcs(formats).Funcs(template.FuncMap{
		"home":     func() string { return con.home },
		"endpoint": func() string { return con.config.Path },
		"asset":    func(file string) string { return con.home + "/assets/" + file + "?v=" + assetsVersion },
		"periods":  func() []admin.Period { return admin.Periods },
		"repaired": func() template.HTML { return repaired },
		"part":     con.part,
	}).ParseFS(templateFiles, "templates/*.html"))
}

// render answers with the page that the template of that name makes of data.
func (con *Console) render(c echo.Context, status int, name, title string, data any) (err error) {
	p := page{Name: name, Title: title, Query: params(c.QueryParams()), Data: data}
	p.Viewer, _ = c.Get(viewerKey).(viewer)
	if p.Content, err = con.execute(name, p); err != nil {
		return err
	}
	whole, err := con.execute("layout", p)
	if err != nil {
		return err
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

// params is a page's parameters, from which its links are made.
type params url.Values

// Get returns a parameter, or "".
func (q params) Get(name string) string { return strings.TrimSpace(url.Values(q).Get(name)) }

// With returns a link to the same page with other parameters, given as names
// and values in turn. An empty value removes one. A list starts over.
func (q params) With(changes ...string) string {
	values := url.Values{}
	maps.Copy(values, q)
	values.Del("cursor")
	for i := 0; i < len(changes); i += 2 {
		values.Set(changes[i], changes[i+1])
	}
	maps.DeleteFunc(values, func(_ string, v []string) bool { return v[0] == "" })
	return "?" + values.Encode()
}

// Only returns those of the named parameters that are set.
func (q params) Only(names ...string) map[string]string {
	set := map[string]string{}
	for _, name := range names {
		if value := q.Get(name); value != "" {
			set[name] = value
		}
	}
	return set
}
