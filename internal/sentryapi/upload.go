package sentryapi

import (
	"cmp"
	"context"
	"crypto/sha1" //nolint:gosec // Sentry's protocol names an archive by SHA-1
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"net/http"
	"regexp"
	"slices"
	"strings"

	"github.com/labstack/echo/v4"

	"github.com/clienterrors/clienterrors/internal/problem"
	"github.com/clienterrors/clienterrors/internal/sourcemap"
	"github.com/clienterrors/clienterrors/internal/web"
)

const (
	chunksPerRequest = 8
	maxRequestBytes  = chunksPerRequest * sourcemap.MaxChunkSize
	// multipartBytes is room for the headers between the chunks of a request.
	multipartBytes  = 64 << 10
	maxArchiveBytes = 1 << 30
	maxChunks       = 10_000
	// maxListedRefusals of a bundle's maps are named in the answer.
	maxListedRefusals = 10
)

var (
	errNotMultipart = problem.New(problem.Validation, "The body is not multipart/form-data with uncompressed chunks in parts named file.",
		"Keep to what GET chunk-upload gives.")
	errRequestTooLarge = problem.New(problem.TooLarge, "The request holds more than 8 chunks, or over 32 MiB.",
		"Keep to what GET chunk-upload gives.")
	errChunkList = problem.New(problem.Validation, "The checksum and each of 1 to 10,000 chunks must be a SHA-1 in hex.",
		"Send them with one of Sentry's upload tools.")
	errArchiveTooLarge = problem.New(problem.TooLarge, "The bundle is over 1 GiB.", "Upload the build in parts.")
	errArchiveChecksum = problem.New(problem.Validation, "The chunks do not add up to the bundle's checksum.", "Upload it again.")
)

// describeUploads tells a tool where to send chunks, and their limits.
func (a *API) describeUploads(c echo.Context, _ string) error {
	return answer(c, object{
		"url":              a.origin(c) + strings.TrimSuffix(c.Request().URL.EscapedPath(), "/") + "/",
		"chunkSize":        sourcemap.MaxChunkSize,
		"chunksPerRequest": chunksPerRequest,
		"maxRequestSize":   maxRequestBytes,
		"maxFileSize":      maxArchiveBytes,
		"concurrency":      2,
		"hashAlgorithm":    "sha1",
		// With none, the tools compress the archive itself, which keeps it small in the database too.
		"compression": []string{},
		// The second means that a bundle may name its scripts by release, with no debug ids.
		"accept": []string{"artifact_bundles", "artifact_bundles_v2"},
	})
}

// origin is where the tool reached the service. Where TLS ends in front of the last
// proxy, only the public URL tells that the tool must keep to HTTPS.
func (a *API) origin(c echo.Context) string {
	host := c.Request().Host
	if secure := "https://" + host; strings.HasPrefix(a.publicURL+"/", secure+"/") {
		return secure
	}
	return c.Scheme() + "://" + host
}

// takeChunks stores each part of a multipart body under its file name.
func (a *API) takeChunks(c echo.Context, _ string) error {
	request := c.Request()
	if request.ContentLength > maxRequestBytes+multipartBytes {
		return errRequestTooLarge
	}
	request.Body = http.MaxBytesReader(nil, request.Body, maxRequestBytes+multipartBytes)
	parts, err := request.MultipartReader()
	if err != nil {
		return errNotMultipart
	}
	for taken := 0; ; taken++ {
		part, err := parts.NextPart()
		switch {
		case err == io.EOF: // a body that is cut short gives a wrapped EOF
			return answer(c, object{})
		case err != nil:
			return web.BodyError(err)
		case taken == chunksPerRequest:
			return errRequestTooLarge
		case part.FormName() != "file":
			return errNotMultipart
		}
		if err := a.maps.PutChunk(request.Context(), part.FileName(), part); err != nil {
			return err
		}
	}
}

// assembly is a request to put an archive together from its chunks.
type assembly struct {
	Checksum string   `json:"checksum"`
	Chunks   []string `json:"chunks"`
	Projects []string `json:"projects"`
	Version  string   `json:"version"`
}

var checksumPattern = regexp.MustCompile(`^[0-9a-f]{40}$`)

func isNoChecksum(text string) bool { return !checksumPattern.MatchString(text) }

// assemble names the chunks that are missing or, with all there, stores the bundle's maps. Sentry
// does that later. Here the answer waits for it, so that a tool fails when its maps are refused.
func (a *API) assemble(c echo.Context, _ string) error {
	var sent assembly
	if err := readJSON(c, &sent); err != nil {
		return err
	}
	if len(sent.Chunks) == 0 || len(sent.Chunks) > maxChunks || isNoChecksum(sent.Checksum) || slices.ContainsFunc(sent.Chunks, isNoChecksum) {
		return errChunkList
	}
	ctx := c.Request().Context()
	archive, missing, err := a.maps.OpenArchive(ctx, sent.Chunks)
	if err != nil {
		return err
	}
	if len(missing) > 0 {
		return answer(c, object{"state": "not_found", "missingChunks": missing})
	}

	result := object{"state": "ok", "missingChunks": []string{}}
	err = a.storeBundle(ctx, archive, sent)
	if archive.Err() != nil {
		return archive.Err()
	}
	if p, refused := refusal(err); refused {
		result["state"], result["detail"] = "error", p.Message+" "+p.Hint
	} else if err != nil {
		return err
	}
	if err := archive.Discard(); err != nil {
		return err
	}
	return answer(c, result)
}

// refusal returns the problem if err blames what was uploaded, so that trying again would not help.
func refusal(err error) (*problem.Error, bool) {
	p, ok := errors.AsType[*problem.Error](err)
	return p, ok && (p.Code == problem.Validation || p.Code == problem.TooLarge)
}

func (a *API) storeBundle(ctx context.Context, archive *sourcemap.Archive, sent assembly) error {
	if archive.Size() > maxArchiveBytes {
		return errArchiveTooLarge
	}
	if err := a.reading.Acquire(ctx, 1); err != nil {
		return err
	}
	defer a.reading.Release(1)

	sum := sha1.New() //nolint:gosec // see the import
	if _, err := io.Copy(sum, io.NewSectionReader(archive, 0, archive.Size())); err != nil {
		return err
	}
	if hex.EncodeToString(sum.Sum(nil)) != sent.Checksum {
		return errArchiveChecksum
	}
	maps, err := readBundle(archive, archive.Size())
	if err != nil {
		return err
	}
	return a.storeMaps(ctx, maps, sent)
}

// storeMaps stores all the maps that it can, and then names those that were refused.
func (a *API) storeMaps(ctx context.Context, maps []bundledMap, sent assembly) error {
	// No report can hold a version that scrubbing would change, but hashes and debug ids work without one.
	build, versionErr := sourcemap.Build{AppVersion: sent.Version}.Normal()
	var project string
	if len(sent.Projects) == 1 {
		asApp, _ := sourcemap.Build{App: sent.Projects[0]}.Normal() // a name that no app could have is left out
		project = asApp.App
	}

	var refused []string
	var unfindable int
	for _, m := range maps {
		err := a.storeMap(ctx, m, build.AppVersion, project)
		switch p, isRefusal := refusal(err); {
		case errors.Is(err, sourcemap.ErrUnfindable):
			unfindable++
		case isRefusal:
			refused = append(refused, fmt.Sprintf("%.200s: %s", m.url, p.Message))
		case err != nil:
			return err
		}
	}
	switch {
	case len(refused) > 0:
		return problem.New(problem.Validation, fmt.Sprintf("%d of %d source maps were refused.", len(refused), len(maps)),
			strings.Join(refused[:min(len(refused), maxListedRefusals)], " "))
	case unfindable > 0 && unfindable == len(maps):
		return cmp.Or(versionErr, error(errUnfindable))
	}
	return nil
}

var errUnfindable = problem.New(problem.Validation, "No script has a debug id or a content hash in its name, so no report could find these maps.",
	"Run `sourcemaps inject` first, or give --release.")

func (a *API) storeMap(ctx context.Context, m bundledMap, version, project string) error {
	body, err := m.open()
	if err != nil {
		return errArchive
	}
	defer body.Close()
	_, err = a.maps.Put(ctx, sourcemap.Script{AppVersion: version, File: m.file, DebugID: m.debugID}, project, body)
	return err
}
