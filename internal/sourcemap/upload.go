package sourcemap

import (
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
	// Token is an admin's.
	Token      string
	AppVersion string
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

	var changed int
	var refused []string
	for i, m := range found {
		stored, err := service.send(ctx, build, m)
		outcome := "unchanged"
		if cause, ok := errors.AsType[*problem.Error](err); ok {
			outcome = "refused. " + cause.Message + " " + cause.Hint
			refused = append(refused, m.file+": "+cause.Message)
		} else if err != nil {
			return fmt.Errorf("uploading %s: %w", m.file, err)
		} else if stored.Changed {
			outcome = "uploaded"
			changed++
		}
		fmt.Fprintf(config.Progress, "[%d/%d] %s: %s\n", i+1, len(found), m.file, outcome)
	}
	fmt.Fprintf(config.Progress, "Version %s: %d uploaded, %d unchanged, %d refused.\n",
		config.AppVersion, changed, len(found)-changed-len(refused), len(refused))
	if len(refused) > 0 {
		return fmt.Errorf("%d of %d source maps refused:\n%s", len(refused), len(found), strings.Join(refused, "\n"))
	}
	return nil
}

func (c *client) send(ctx context.Context, build fs.FS, m builtMap) (Stored, error) {
	data, err := m.read(build)
	if errors.Is(err, errTooLarge) {
		return Stored{}, err
	} else if err != nil {
		return Stored{}, problem.New(problem.Validation, "It cannot be read: "+err.Error()+".", "Build it again.")
	}
	return c.put(ctx, m.script, gzipped(data))
}
