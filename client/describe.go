package client

import (
	"cmp"
	"errors"
	"fmt"
	"path"
	"runtime"
	"strconv"
	"strings"
)

// FromError makes a report of err, with the stack of the caller.
func FromError(scope string, err error) Report {
	report := describe(err)
	report.Scope, report.Stack = scope, stackText(callers(1))
	return report
}

// describe returns a report with the name, message and code of an error, or of anything else that a panic can carry.
func describe(value any) Report {
	name := "panic"
	var message, code string
	switch v := value.(type) {
	case nil:
		name = "nil"
	case error:
		// Unlike v.Error(), fmt survives an Error method that panics.
		name, message, code = errorName(v), fmt.Sprint(v), errorCode(v)
	case string, fmt.Stringer:
		message = fmt.Sprint(v)
	default: // Its contents may be personal data.
		message = fmt.Sprintf("a value of type %T", v)
	}
	return Report{ErrorName: name, ErrorCode: code, Message: cmp.Or(strings.TrimSpace(message), name)}
}

// errorName returns the first type in err's chain that says more than "error".
func errorName(err error) string {
	for ; err != nil; err = errors.Unwrap(err) {
		name := strings.TrimPrefix(fmt.Sprintf("%T", err), "*")
		if !strings.HasPrefix(name, "fmt.") && !strings.HasPrefix(name, "errors.") {
			return name
		}
	}
	return "error"
}

// errorCode returns the code of the first error in err's chain that has one, by the
// methods that database drivers, cloud SDKs and HTTP clients commonly give their errors.
func errorCode(err error) string {
	defer suppress()
	for ; err != nil; err = errors.Unwrap(err) {
		switch coded := err.(type) { //nolint:errorlint // The loop walks the chain, so that the outermost code wins.
		case interface{ ErrorCode() string }:
			return coded.ErrorCode()
		case interface{ SQLState() string }:
			return coded.SQLState()
		case interface{ Code() string }:
			return coded.Code()
		case interface{ StatusCode() int }:
			return strconv.Itoa(coded.StatusCode())
		}
	}
	return ""
}

// callers returns the stack from its caller on, less skip frames.
func callers(skip int) []uintptr {
	const deepest = 48
	counters := make([]uintptr, deepest)
	return counters[:runtime.Callers(skip+2, counters)]
}

// stackText writes a stack in the form that the service groups by. The runtime's
// frames are left out, and a file is named by its package, not by where it was built.
func stackText(counters []uintptr) string {
	var text []byte
	frames := runtime.CallersFrames(counters)
	for more := true; more; {
		var f runtime.Frame
		f, more = frames.Next()
		if f.Function == "" || strings.HasPrefix(f.Function, "runtime.") {
			continue
		}
		parent, function := path.Split(f.Function)
		pkg, _, _ := strings.Cut(function, ".")
		text = append(text, "    at "+function+" ("+parent+pkg+"/"+path.Base(f.File)+":"...)
		text = append(strconv.AppendInt(text, int64(f.Line), 10), ")\n"...)
	}
	return strings.TrimSuffix(string(text), "\n")
}
