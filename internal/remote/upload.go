package remote

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"net/url"
	"os"
	"strings"
	"time"

	"github.com/clienterrors/clienterrors/internal/problem"
	"github.com/clienterrors/clienterrors/internal/sourcemap"
	"github.com/clienterrors/clienterrors/internal/wait"
)

const uploadAttempts = 4

// Upload sends the source map of every script under dir, as those of build, whose fields may be
// empty. It prints a line for each. A map that is refused does not stop the others, but makes
// Upload fail in the end.
func (c Client) Upload(ctx context.Context, progress io.Writer, dir string, build sourcemap.Build) error {
	build, err := build.Normal()
	if refusal, refused := errors.AsType[*problem.Error](err); refused {
		return fmt.Errorf("--app or --app-version: %w %s", err, refusal.Hint)
	}
	if info, err := os.Stat(dir); err != nil || !info.IsDir() {
		return fmt.Errorf("%s is not a folder; give the folder that the bundler wrote, such as dist", dir)
	}
	folder := os.DirFS(dir)
	found, err := sourcemap.FindMaps(folder)
	if err != nil {
		return fmt.Errorf("reading %s: %w", dir, err)
	}
	if len(found) == 0 {
		return fmt.Errorf("there is no source map of a script under %s; turn source maps on in the bundler", dir)
	}

	var uploaded, unchanged, skipped int
	var refused []string
	for i, m := range found {
		var outcome string
		stored, err := c.upload(ctx, folder, build, m)
		switch refusal, isRefusal := errors.AsType[*problem.Error](err); {
		case errors.Is(err, sourcemap.ErrUnfindable):
			outcome = "skipped. " + refusal.Message + " " + refusal.Hint
			skipped++
		case isRefusal:
			outcome = "refused. " + refusal.Message + " " + refusal.Hint
			refused = append(refused, m.File+": "+refusal.Message)
		case err != nil:
			return fmt.Errorf("uploading %s: %w", m.File, err)
		case stored.Changed:
			outcome = "uploaded"
			uploaded++
		default:
			outcome = "unchanged"
			unchanged++
		}
		fmt.Fprintf(progress, "[%d/%d] %s: %s\n", i+1, len(found), m.File, outcome)
	}

	counts := fmt.Sprintf("%d uploaded, %d unchanged, %d refused", uploaded, unchanged, len(refused))
	if build.AppVersion == "" {
		fmt.Fprintf(progress, "No version: %s, %d skipped.\n", counts, skipped)
	} else {
		fmt.Fprintf(progress, "Version %s: %s.\n", build.AppVersion, counts)
	}
	switch {
	case len(refused) > 0:
		return fmt.Errorf("%d of %d source maps refused:\n%s", len(refused), len(found), strings.Join(refused, "\n"))
	case skipped == len(found):
		return errors.New("no script has a content hash in its name or a debug id, so give --app-version")
	}
	return nil
}

// upload sends one map, and tries again while the service is away or busy. A *problem.Error
// is a refusal of this map; any other error would stop the next map too.
func (c Client) upload(ctx context.Context, folder fs.FS, build sourcemap.Build, m sourcemap.BuiltMap) (sourcemap.Stored, error) {
	body, err := m.Gzipped(folder)
	if err != nil {
		return sourcemap.Stored{}, err
	}
	params := url.Values{"app": {build.App}, "appVersion": {build.AppVersion}, "file": {m.Script}, "debugId": {m.DebugID}}
	for attempt := 1; ; attempt++ {
		stored, err := c.putMap(ctx, params, body)
		if !errors.Is(err, errAway) {
			return stored, err
		}
		// A proxy may lose a refusal that comes while it streams the body, so ask again with no body.
		if _, refusal := c.putMap(ctx, params, nil); errors.Is(refusal, errToken) {
			return stored, refusal
		}
		if attempt == uploadAttempts || wait.For(ctx, time.Duration(attempt)*problem.RetryAfter) != nil {
			return stored, err
		}
	}
}

func (c Client) putMap(ctx context.Context, params url.Values, gzipped []byte) (stored sourcemap.Stored, err error) {
	request, err := c.newRequest(ctx, http.MethodPut, sourcemap.Route, params, bytes.NewReader(gzipped))
	if err != nil {
		return stored, err
	}
	request.Header.Set("Content-Encoding", "gzip")
	request.Header.Set("Expect", "100-continue") // so that a proxy's refusal of its size is heard
	if _, err = c.doJSON(request, sourcemap.UploadTimeout, &stored); err == nil && stored.File == "" {
		err = c.notTheService(http.StatusOK)
	}
	return stored, err
}
