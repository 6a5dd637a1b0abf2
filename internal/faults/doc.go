// Package faults has no code but its tests. They run the built program under
// load, on Linux, while its surroundings fail or its callers overload it.
package faults
