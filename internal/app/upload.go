package app

import (
	"context"

	"github.com/clienterrors/clienterrors/internal/auth"
	"github.com/clienterrors/clienterrors/internal/sourcemap"
)

// SourceMaps holds the commands on source maps.
type SourceMaps struct {
	Upload Upload `cmd:"" help:"Upload every source map under a folder to the service."`
}

// Upload is the command that sends a build's source maps.
type Upload struct {
	Dir            string `arg:"" help:"The folder that the bundler wrote, such as dist."`
	AppVersion     string `placeholder:"VERSION" help:"The appVersion that this build reports. Scripts with a content hash in their name, or a debug id, need none."`
	App            string `placeholder:"NAME" help:"The app that this build reports, where two apps use the same versions."`
	RemoteSettings `group:"Service"`
}

// Run uploads, and prints a line for each map.
func (c *Upload) Run(ctx context.Context, p *Process) error {
	client, err := c.client(ctx, p, auth.UploadScope)
	if err != nil {
		return err
	}
	return client.Upload(ctx, p.Stdout, c.Dir, sourcemap.Build{App: c.App, AppVersion: c.AppVersion})
}
