package sentryapi

import (
	"io"
	"net/http"
	"net/url"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/labstack/echo/v4"

	"github.com/clienterrors/clienterrors/internal/problem"
)

// Around an upload the tools check their token, create a release, attach commits and note a
// deploy. The service learns of releases from reports, so these calls get the least answer that
// the tools accept, and nothing of them is stored: commits hold their authors' addresses.

// maxJSONBytes bounds a request's JSON. The longest is the list of an archive's chunks.
const maxJSONBytes = 512 << 10

var errJSON = problem.New(problem.Validation, "The body is not the JSON that this call takes, or is over 512 KiB.",
	"Send it with one of Sentry's upload tools.")

func readJSON(c echo.Context, into any) error {
	if err := json.UnmarshalRead(http.MaxBytesReader(nil, c.Request().Body, maxJSONBytes), into); err != nil {
		return errJSON
	}
	return nil
}

func (*API) describeToken(c echo.Context, _ string) error {
	return answer(c, object{"auth": object{"scopes": []string{"org:ci", "project:releases"}}})
}

func (*API) describeUser(c echo.Context, _ string) error {
	return answer(c, object{"id": "1", "name": "clienterrors", "username": "clienterrors"})
}

func (*API) describeOrganization(c echo.Context, name string) error {
	return answer(c, object{"id": "1", "slug": name, "name": name})
}

// listRepositories lists none, so the tools take commits from their local checkout.
func (*API) listRepositories(c echo.Context, _ string) error { return answer(c, []any{}) }

func (*API) createRelease(c echo.Context, _ string) error {
	var sent struct {
		Version string `json:"version"`
	}
	if err := readJSON(c, &sent); err != nil {
		return err
	}
	return c.JSON(http.StatusCreated, release(sent.Version))
}

func (*API) describeRelease(c echo.Context, escapedVersion string) error {
	// A PUT may list commits. The tools read no answer until they have sent them all.
	_, _ = io.CopyN(io.Discard, c.Request().Body, maxRequestBytes)
	version, _ := url.PathUnescape(escapedVersion) // net/http has checked the escapes
	return answer(c, release(version))
}

func release(version string) object {
	return object{"version": version, "shortVersion": version, "dateCreated": time.Now().UTC(), "projects": []any{}}
}

// describePreviousRelease gives Sentry's answer for a first release.
func (*API) describePreviousRelease(c echo.Context, _ string) error { return answer(c, object{}) }

func (*API) createDeploy(c echo.Context, _ string) error {
	var sent struct {
		Environment string  `json:"environment"`
		Name        *string `json:"name"`
	}
	if err := readJSON(c, &sent); err != nil {
		return err
	}
	return c.JSON(http.StatusCreated, object{"id": "1", "environment": sent.Environment, "name": sent.Name})
}
