package console

import (
	"crypto/sha256"
	"embed"
	"fmt"
	"io/fs"
	"net/http"

	"github.com/labstack/echo/v4"
)

//go:embed assets
var assetFiles embed.FS

// assetsVersion changes with any asset, so that browsers may keep them for good.
var assetsVersion = func() string {
	sum := sha256.New()
	names, _ := fs.Glob(assetFiles, "assets/*")
	for _, name := range names {
		content, _ := assetFiles.ReadFile(name)
		sum.Write(content)
	}
	return fmt.Sprintf("%.6x", sum.Sum(nil))
}()

// Asset serves a style sheet, script or picture. It needs no sign-in.
func (*Console) Asset(c echo.Context) error {
	name := "assets/" + c.Param("file")
	if info, err := fs.Stat(assetFiles, name); err != nil || info.IsDir() {
		return errNoPage
	}
	if c.QueryParam("v") == assetsVersion {
		c.Response().Header().Set(echo.HeaderCacheControl, "public, max-age=31536000, immutable")
	}
	http.ServeFileFS(c.Response(), c.Request(), assetFiles, name)
	return nil
}
