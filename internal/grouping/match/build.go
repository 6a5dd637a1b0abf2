package match

import "slices"

// Rebuilt reports whether build comes from a script that has been built again.
// seen holds the elements of every Build that the bug has had under the same version.
func Rebuilt(seen, build []int64) bool {
	return slices.ContainsFunc(build, func(script int64) bool {
		sameScript := func(other int64) bool { return other>>32 == script>>32 }
		return !slices.Contains(seen, script) && slices.ContainsFunc(seen, sameScript)
	})
}
