// Package collect holds the small operations on slices and maps that the standard library lacks.
package collect

import (
	"maps"
	"slices"
)

// Pluck returns one value for each of the items, such as a column to send to unnest.
func Pluck[T, V any](items []T, value func(T) V) []V {
	values := make([]V, len(items))
	for i, item := range items {
		values[i] = value(item)
	}
	return values
}

// Set holds the keys that are true.
type Set[T comparable] = map[T]bool

// Keys returns the keys of m in no order. The result is never nil, so it is no NULL in a query.
func Keys[K comparable, V any](m map[K]V) []K {
	return slices.AppendSeq(make([]K, 0, len(m)), maps.Keys(m))
}

// Entry returns the value of key in m, which it adds if need be.
func Entry[K comparable, V any](m map[K]*V, key K) *V {
	value := m[key]
	if value == nil {
		value = new(V)
		m[key] = value
	}
	return value
}

// OrNil returns nil for an empty text.
func OrNil(text string) *string {
	if text == "" {
		return nil
	}
	return &text
}
