package sourcemap

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/binary"
	"errors"
	"io"
	"io/fs"
	"strings"
	"unicode"

	"github.com/klauspost/compress/gzip"
	"github.com/prometheus/client_golang/prometheus"
	"golang.org/x/sync/semaphore"

	"github.com/clienterrors/clienterrors/ingest"
	"github.com/clienterrors/clienterrors/internal/problem"
	"github.com/clienterrors/clienterrors/internal/stack"
	"github.com/clienterrors/clienterrors/scrub"
)

const (
	// MaxSize bounds the JSON of one map.
	MaxSize      = 64 << 20
	maxFileBytes = 1024
)

var (
	// ErrUnfindable refuses a map that no report could ever find.
	ErrUnfindable = problem.New(problem.Validation, "The script has no version, no content hash in its name and no debug id, so no report could find its map.",
		"Give the version that the app reports, as with --app-version.")
	// ErrTooLarge refuses a map of more than MaxSize.
	ErrTooLarge = problem.New(problem.TooLarge, "The source map is over 64 MiB.",
		"Split the bundle, or build the map without sourcesContent.")

	errUnreadable = problem.New(problem.Validation, "The body ended early, or its gzip is corrupt.", "Upload the map again.")
	errVersion    = problem.New(problem.Validation, "Scrubbing would change this app version in a report.",
		"Give the appVersion that the app reports, such as 1.4.0, shop@1.4.0 or a git hash.")
	errApp = problem.New(problem.Validation, "Scrubbing would change this app's name in a report.",
		"Give the app that its reports name, such as shop.")
	errFile = problem.New(problem.Validation, "The parameter file is wrong.",
		"Give the script's path within the build, such as assets/index-1a2b3c4d.js, in at most 1,024 bytes.")
	errDebugID = problem.New(problem.Validation, "The debug id is not a UUID.", "Give the id that the build put in the script, or none.")
)

// Receiver checks and stores uploads.
type Receiver struct {
	resolver *Resolver
	budget   *uploadBudget
	// storing lets one upload at a time be parsed and stored, so that at most one
	// waits for the parser ahead of a map that a report needs.
	storing *semaphore.Weighted
}

// NewReceiver returns a Receiver for the maps that resolver applies.
func NewReceiver(resolver *Resolver, metrics prometheus.Registerer) *Receiver {
	return &Receiver{resolver: resolver, budget: newUploadBudget(metrics), storing: semaphore.NewWeighted(1)}
}

// Stored is the answer to an upload.
type Stored struct {
	App        string `json:"app,omitempty"`
	AppVersion string `json:"appVersion"`
	File       string `json:"file"`
	DebugID    string `json:"debugId,omitempty"`
	// Changed is false if the same map was there already.
	Changed bool `json:"changed"`
}

// Put checks and stores the map of a script. The body is plain or gzipped. A script with
// a debug id needs no File. The project is for Sentry's tools, which name no app.
func (r *Receiver) Put(ctx context.Context, script Script, project string, body io.Reader) (Stored, error) {
	script, err := script.normal()
	if err != nil {
		return Stored{}, err
	}
	received := r.budget.newBuffer()
	defer received.release()
	if err := copyGzipped(received, body); err != nil {
		return Stored{}, err
	}

	if err := r.storing.Acquire(ctx, 1); err != nil {
		return Stored{}, err
	}
	defer r.storing.Release(1)
	gzipped := received.bytes()
	m, digest, err := r.check(ctx, gzipped)
	if err != nil {
		return Stored{}, err
	}
	script.DebugID = cmp.Or(script.DebugID, m.debugID)
	// A map's own "file" seldom has its folders, so only a hash makes it tell scripts apart.
	if stated := stack.Path(m.script); script.File == "" && isFile(stated) && stack.HasContentHash(stated) {
		script.File = stated
	}
	if script.DebugID == "" && script.AppVersion == "" && !stack.HasContentHash(script.File) {
		return Stored{}, ErrUnfindable
	}
	changed, err := r.resolver.store.put(ctx, &storedMap{Script: script, project: project, digest: digest}, gzipped)
	return Stored{App: script.App, AppVersion: script.AppVersion, File: script.File, DebugID: script.DebugID, Changed: changed}, err
}

// check parses an uploaded map, and returns it with its digest.
func (r *Receiver) check(ctx context.Context, gzipped []byte) (m *Map, digest string, err error) {
	if err := r.resolver.parsing.Acquire(ctx, 1); err != nil {
		return nil, "", err
	}
	defer r.resolver.parsing.Release(1)
	data, err := gunzip(gzipped)
	if err != nil {
		return nil, "", err
	}
	sum := sha256.Sum256(data)
	switch m, err = Parse(data); {
	case errors.Is(err, errTooDense):
		return nil, "", problem.New(problem.TooLarge, "The source map would take too much memory: "+err.Error()+".", "Split the bundle.")
	case err != nil:
		return nil, "", problem.New(problem.Validation, "This is not a valid source map: "+err.Error()+".",
			"Upload the .map file as the bundler wrote it.")
	}
	return m, string(sum[:]), nil
}

// normal returns an uploaded script as it is stored, or says what is wrong with it.
func (s Script) normal() (Script, error) {
	build, err := Build{s.App, s.AppVersion}.Normal()
	if err != nil {
		return Script{}, err
	}
	normal := Script{App: build.App, AppVersion: build.AppVersion, DebugID: normalDebugID(s.DebugID)}
	normal.File = strings.TrimSuffix(strings.TrimPrefix(strings.TrimPrefix(s.File, "./"), "/"), ".map")
	switch {
	case s.DebugID != "" && normal.DebugID == "":
		return Script{}, errDebugID
	case !isFile(normal.File) && (s.File != "" || s.DebugID == ""):
		return Script{}, errFile
	}
	return normal, nil
}

func isFile(file string) bool {
	return fs.ValidPath(file) && len(file) <= maxFileBytes && !strings.ContainsFunc(file, unicode.IsControl)
}

// Normal returns a release as reports hold it. It refuses one that scrubbing would change.
func (b Build) Normal() (Build, error) {
	app, ok := asReported("app", b.App)
	if !ok {
		return Build{}, errApp
	}
	version, ok := asReported("appVersion", b.AppVersion)
	if !ok {
		return Build{}, errVersion
	}
	return Build{app, version}, nil
}

var scrubber = scrub.New(scrub.Options{})

// asReported returns the value of a report's field cut to its length, unless scrubbing would change it.
func asReported(field, value string) (string, bool) {
	value = strings.TrimSpace(value)
	stored := scrubber.Clean(scrub.AppVersion, value, ingest.FieldNamed(field).Max)
	return stored, scrubber.Clean(scrub.AppVersion, value, 0) == value
}

// copyGzipped copies a body, and compresses it on the way if it came plain.
func copyGzipped(to io.Writer, body io.Reader) error {
	sent := bufio.NewReader(io.LimitReader(body, MaxSize+1))
	var size int64
	var err error
	if magic, _ := sent.Peek(2); string(magic) == "\x1f\x8b" {
		size, err = io.Copy(to, sent)
	} else {
		compressor, _ := gzip.NewWriterLevel(to, gzip.BestSpeed) // the level is valid
		size, err = io.Copy(compressor, sent)
		err = cmp.Or(err, compressor.Close())
	}
	if size > MaxSize {
		return ErrTooLarge
	}
	return asProblem(err)
}

// asProblem words a failure to read an upload for its sender.
func asProblem(err error) error {
	if _, isProblem := errors.AsType[*problem.Error](err); err == nil || isProblem {
		return err
	}
	return errUnreadable.Because(err)
}

// gunzip returns the JSON of a map that is within MaxSize.
func gunzip(gzipped []byte) ([]byte, error) {
	plain, err := gzip.NewReader(bytes.NewReader(gzipped))
	if err != nil {
		return nil, errUnreadable
	}
	// A gzip file ends in its plain size, which spares the buffer from growing by steps.
	size := min(binary.LittleEndian.Uint32(gzipped[len(gzipped)-4:]), MaxSize)
	data := bytes.NewBuffer(make([]byte, 0, size+1+bytes.MinRead))
	if _, err := data.ReadFrom(io.LimitReader(plain, MaxSize+1)); err != nil {
		return nil, errUnreadable
	}
	if data.Len() > MaxSize {
		return nil, ErrTooLarge
	}
	return data.Bytes(), nil
}
