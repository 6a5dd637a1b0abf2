package app

import (
	"context"
	"log/slog"
	"time"

	"github.com/labstack/echo/v4"

	"github.com/clienterrors/clienterrors/internal/store"
)

// PublicRoutes wires a service and returns its routes.
func (c *Serve) PublicRoutes(ctx context.Context) (routes []*echo.Route, err error) {
	p := &Process{Log: slog.New(slog.DiscardHandler), Now: time.Now}
	signIn, err := c.authConfig(c.DataDirSetting)
	if err != nil {
		return nil, err
	}
	err = c.withStore(ctx, p.Log, func(db *store.Store) error {
		s, err := newService(ctx, p, &c.Settings, signIn, db)
		if err == nil {
			routes = s.web.Echo.Routes()
		}
		return err
	})
	return routes, err
}
