package web

import (
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	"fmt"
	"net/http"
	"strings"
	"time"

	"github.com/labstack/echo/v4"
)

// Script serves a script that any page may load, packed and with an ETag.
func Script(source []byte) echo.HandlerFunc {
	var packed bytes.Buffer
	packer, _ := gzip.NewWriterLevel(&packed, gzip.BestCompression)
	_, _ = packer.Write(source)
	_ = packer.Close()
	sum := sha256.Sum256(source)
	etag := fmt.Sprintf(`W/"%x"`, sum[:8])

	return func(c echo.Context) error {
		header, content := c.Response().Header(), source
		header.Set(echo.HeaderContentType, "text/javascript; charset=utf-8")
		header.Set(echo.HeaderXContentTypeOptions, "nosniff")
		header.Set(echo.HeaderCacheControl, "public, max-age=3600, stale-while-revalidate=86400")
		header.Set("Cross-Origin-Resource-Policy", "cross-origin")
		header.Set(echo.HeaderAccessControlAllowOrigin, "*")
		header.Set("ETag", etag)
		header.Add(echo.HeaderVary, echo.HeaderAcceptEncoding)
		if strings.Contains(c.Request().Header.Get(echo.HeaderAcceptEncoding), "gzip") {
			header.Set(echo.HeaderContentEncoding, "gzip")
			content = packed.Bytes()
		}
		http.ServeContent(c.Response(), c.Request(), "", time.Time{}, bytes.NewReader(content))
		return nil
	}
}
