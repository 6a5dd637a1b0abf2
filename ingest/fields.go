package ingest

import (
	"reflect"
	"slices"
	"strconv"
	"time"

	"github.com/google/uuid"

	"github.com/clienterrors/clienterrors/scrub"
)

// Field describes one stored field, as its struct tags declare it.
type Field struct {
	// Name is the field's name in JSON, or "" if it is in no request or answer.
	Name   string
	Column string
	// Type is the column's type in PostgreSQL: text, bigint, timestamptz, uuid, json or jsonb.
	Type string

	// Max is a text's stored length in characters, and Rules are its scrubbing rules.
	Max   int
	Rules scrub.Field
	// Numeric says that a JSON number is taken as the text.
	Numeric bool
	// FromTag says that a tag with the field's name or column sets it, in a format that has no such field.
	FromTag bool

	// index is the field's place in the struct that declares it.
	index []int
}

var (
	// Fields are the fields of a Report.
	Fields = fieldsOf(reflect.TypeFor[Report]())
	// TextFields are those of Fields that are a string.
	TextFields = slices.DeleteFunc(slices.Clone(Fields), func(f *Field) bool { return f.Type != "text" })
	// Columns are the fields of Values, and so all that the service writes for a report.
	Columns = fieldsOf(reflect.TypeFor[Values]())

	fieldsByName, fieldsByTag = func() (byName, byTag map[string]*Field) {
		byName, byTag = map[string]*Field{}, map[string]*Field{}
		for _, f := range Fields {
			if f.Name != "" {
				byName[f.Name] = f
			}
			if f.FromTag {
				byTag[f.Name], byTag[f.Column] = f, f
			}
		}
		return byName, byTag
	}()
)

// FieldNamed returns the field of a Report that has that JSON name, or nil.
func FieldNamed(name string) *Field { return fieldsByName[name] }

// FieldOfTag returns the field of a Report that a tag with that key sets, or nil.
func FieldOfTag(key string) *Field { return fieldsByTag[key] }

// Pointer returns a pointer to one of Fields in r.
func (f *Field) Pointer(r *Report) any { return f.in(r).Addr().Interface() }

// Text returns a pointer to one of TextFields in r.
func (f *Field) Text(r *Report) *string { return f.Pointer(r).(*string) }

// ColumnPointer returns a pointer to one of Columns in v.
func (f *Field) ColumnPointer(v *Values) any { return f.in(v).Addr().Interface() }

// Value returns the value of one of Columns in v, or nil if that is null.
func (f *Field) Value(v *Values) any {
	if value := f.in(v); !value.IsZero() {
		return value.Interface()
	}
	return nil
}

// in finds the field in the struct that owner points to.
func (f *Field) in(owner any) reflect.Value {
	return reflect.ValueOf(owner).Elem().FieldByIndex(f.index)
}

func fieldsOf(structType reflect.Type) (fields []*Field) {
	columnTypes := map[reflect.Type]string{
		reflect.TypeFor[string]():      "text",
		reflect.TypeFor[int64]():       "bigint",
		reflect.TypeFor[time.Time]():   "timestamptz",
		reflect.TypeFor[uuid.UUID]():   "uuid",
		reflect.TypeFor[Fingerprint](): "jsonb",
		reflect.TypeFor[Tags]():        "jsonb",
		reflect.TypeFor[DebugIDs]():    "jsonb",
		// No query looks inside a trail, and json is quicker to write and smaller than jsonb.
		reflect.TypeFor[Breadcrumbs](): "json",
	}
	rules := map[string]scrub.Field{
		"message": scrub.Message, "stack": scrub.Stack, "route": scrub.Route,
		"label": scrub.Label, "id": scrub.RequestID, "version": scrub.AppVersion,
	}
	for _, declared := range reflect.VisibleFields(structType) {
		tag := declared.Tag
		if tag.Get("db") == "" {
			continue
		}
		f := &Field{
			Column: tag.Get("db"), Type: columnTypes[declared.Type], Rules: rules[tag.Get("scrub")],
			Numeric: tag.Get("numeric") != "", FromTag: tag.Get("tag") != "", index: declared.Index,
		}
		f.Max, _ = strconv.Atoi(tag.Get("max"))
		if name := tag.Get("json"); name != "-" {
			f.Name = name
		}
		fields = append(fields, f)
	}
	return fields
}
