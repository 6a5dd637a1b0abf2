// Package sessions counts the visits to each release and those that crashed, and says
// whether a release is worse than the one before it. It keeps only counts.
package sessions

// Release names a version of an app in one environment. Any part may be empty.
type Release struct{ App, Environment, Version string }

// Update is what one request, or one item of it, says about a release's sessions.
type Update struct {
	Release
	// Started and Crashed are numbers of sessions.
	Started, Crashed int64
}
