package sourcemap

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"strings"

	"github.com/clienterrors/clienterrors/internal/problem"
)

// UploadConfig says what Upload sends, and where.
type UploadConfig struct {
	// URL is the service's origin, with or without its path. Path is added to a bare origin.
	URL, Path string
	// Token is an upload token, or an admin's.
	Token string
	// App and AppVersion are those that the build reports. Either may be empty.
	App, AppVersion string
	// Dir is the build's folder.
	Dir string
	// Progress gets a line for each map, and a summary.
	Progress io.Writer
}

// Upload sends every script's source map under a folder to the service. A map that
// is refused does not stop the others, but makes Upload fail in the end.
func Upload(ctx context.Context, config UploadConfig) error {
	service, err := newClient(config)
	if err != nil {
		return err
	}
	if info, err := os.Stat(config.Dir); err != nil || !info.IsDir() {
		return fmt.Errorf("%s is not a folder; give the folder that the bundler wrote, such as dist", config.Dir)
	}
	build := os.DirFS(config.Dir)
	found, err := findMaps(build)
	if err != nil {
		return fmt.Errorf("reading %s: %w", config.Dir, err)
	}
	if len(found) == 0 {
		return fmt.Errorf("there is no source map of a script under %s; turn source maps on in the bundler", config.Dir)
	}

	var uploaded, unchanged, skipped int
	var refused []string
	for i, m := range found {
		var outcome string
		stored, err := service.send(ctx, build, m)
		switch refusal, isRefusal := errors.AsType[*problem.Error](err); {
		case errors.Is(err, ErrUnfindable):
			outcome = "skipped. " + refusal.Message + " " + refusal.Hint
			skipped++
		case isRefusal:
			outcome = "refused. " + refusal.Message + " " + refusal.Hint
			refused = append(refused, m.file+": "+refusal.Message)
		case err != nil:
			return fmt.Errorf("uploading %s: %w", m.file, err)
		case stored.Changed:
			outcome = "uploaded"
			uploaded++
		default:
			outcome = "unchanged"
			unchanged++
		}
		fmt.Fprintf(config.Progress, "[%d/%d] %s: %s\n", i+1, len(found), m.file, outcome)
	}

	counts := fmt.Sprintf("%d uploaded, %d unchanged, %d refused", uploaded, unchanged, len(refused))
	if config.AppVersion == "" {
		fmt.Fprintf(config.Progress, "No version: %s, %d skipped.\n", counts, skipped)
	} else {
		fmt.Fprintf(config.Progress, "Version %s: %s.\n", config.AppVersion, counts)
	}
	switch {
	case len(refused) > 0:
		return fmt.Errorf("%d of %d source maps refused:\n%s", len(refused), len(found), strings.Join(refused, "\n"))
	case skipped == len(found):
		return errors.New("no script has a content hash in its name or a debug id, so give --app-version")
	}
	return nil
}

func (c *client) send(ctx context.Context, build fs.FS, m builtMap) (Stored, error) {
	data, err := m.read(build)
	if errors.Is(err, ErrTooLarge) {
		return Stored{}, err
	} else if err != nil {
		return Stored{}, problem.New(problem.Validation, "It cannot be read: "+err.Error()+".", "Build it again.")
	}
	var gzipped bytes.Buffer
	if err := copyGzipped(&gzipped, bytes.NewReader(data)); err != nil {
		return Stored{}, err
	}
	return c.put(ctx, m, gzipped.Bytes())
}
