package sourcemap

import (
	"bufio"
	"bytes"
	"compress/gzip"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"strings"
	"unicode"

	"github.com/clienterrors/clienterrors/ingest"
	"github.com/clienterrors/clienterrors/internal/problem"
	"github.com/clienterrors/clienterrors/scrub"
)

const (
	// MaxSize bounds the JSON of one map.
	MaxSize = 64 << 20
	maxFile = 1024
)

var (
	errTooLarge = problem.New(problem.TooLarge, "The source map is over 64 MiB.",
		"Split the bundle, or build the map without sourcesContent.")
	errUnreadable = problem.New(problem.Validation, "The body ended early, or its gzip is corrupt.", "Upload the map again.")
	errVersion    = problem.New(problem.Validation, "The app version is missing, or scrubbing would change it in a report.",
		"Give the appVersion that the app reports, such as 1.4.0, shop@1.4.0 or a git hash.")
	errFile = problem.New(problem.Validation, "The parameter file is wrong.",
		"Give the script's path within the build, such as assets/index-1a2b3c4d.js, in at most 1,024 bytes.")
)

// Stored is the answer to an upload.
type Stored struct {
	AppVersion string `json:"appVersion"`
	File       string `json:"file"`
	// Changed is false if the same map was there already.
	Changed bool `json:"changed"`
}

// Put checks and stores the map of a version's script. The body is plain or gzipped.
func (r *Resolver) Put(ctx context.Context, appVersion, file string, body io.Reader) (Stored, error) {
	appVersion, err := storedVersion(appVersion)
	if err != nil {
		return Stored{}, err
	}
	stored := Stored{AppVersion: appVersion, File: strings.TrimSuffix(strings.TrimPrefix(strings.TrimPrefix(file, "./"), "/"), ".map")}
	if !fs.ValidPath(stored.File) || len(file) > maxFile || strings.ContainsFunc(file, unicode.IsControl) {
		return Stored{}, errFile
	}

	if err := r.uploads.Acquire(ctx, 1); err != nil {
		return Stored{}, err
	}
	defer r.uploads.Release(1)
	data, err := readBody(body)
	if err != nil {
		return Stored{}, err
	}
	m, err := Parse(data)
	if err != nil {
		return Stored{}, problem.New(problem.Validation, "This is not a valid source map: "+err.Error()+".",
			"Upload the .map file as the bundler wrote it.")
	}
	// One that the cache dropped would be parsed again for every report.
	if limit := r.maps.GetMaximum() / 2; uint64(m.size()) > limit {
		return Stored{}, problem.New(problem.TooLarge,
			fmt.Sprintf("The source map takes over %d MiB of memory once it is parsed.", limit>>20), "Split the bundle.")
	}
	digest := sha256.Sum256(data)
	stored.Changed, err = r.store.PutSourceMap(ctx, stored.AppVersion, stored.File, digest[:], gzipped(data))
	return stored, err
}

// storedVersion returns an app version as reports hold it.
func storedVersion(appVersion string) (string, error) {
	scrubber := scrub.New(scrub.Options{})
	if appVersion == "" || scrubber.Clean(scrub.AppVersion, appVersion, 0) != appVersion {
		return "", errVersion
	}
	return scrubber.Clean(scrub.AppVersion, appVersion, ingest.TextFieldNamed("appVersion").Max), nil
}

func readBody(body io.Reader) ([]byte, error) {
	sent := bufio.NewReader(io.LimitReader(body, MaxSize+1))
	body = sent
	var err error
	if magic, _ := sent.Peek(2); string(magic) == "\x1f\x8b" {
		if body, err = gzip.NewReader(sent); err != nil {
			return nil, errUnreadable
		}
	}
	data, err := readMap(body)
	if err != nil && !errors.Is(err, errTooLarge) {
		return nil, errUnreadable
	}
	return data, err
}

// readMap reads a map that is within the size limit.
func readMap(source io.Reader) ([]byte, error) {
	data, err := io.ReadAll(io.LimitReader(source, MaxSize+1))
	if len(data) > MaxSize {
		return nil, errTooLarge
	}
	return data, err
}

func gzipped(data []byte) []byte {
	var packed bytes.Buffer
	packer, _ := gzip.NewWriterLevel(&packed, gzip.BestSpeed)
	_, _ = packer.Write(data) // a Buffer takes every write
	_ = packer.Close()
	return packed.Bytes()
}
