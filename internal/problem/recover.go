package problem

import (
	"fmt"
	"runtime"
	"runtime/debug"
)

// Recover is deferred to turn a panic into *err. A panic's value may hold
// reported text, so only its type is kept, unless the runtime raised it.
func Recover(err *error) {
	switch value := recover().(type) {
	case nil:
	case runtime.Error:
		*err = fmt.Errorf("panic: %w\n%s", value, debug.Stack())
	default:
		*err = fmt.Errorf("panic: %T\n%s", value, debug.Stack())
	}
}
