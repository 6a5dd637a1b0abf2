// Package clienterrors holds the files that are built into the binary. The
// program is cmd/clienterrors.
package clienterrors

import "embed"

// Migrations holds the schema, under sql/.
//
//go:embed sql/*.sql
var Migrations embed.FS

// BrowserSDK is the script that P/sdk.js serves. It is built by
// `npm run build` in sdk/browser and committed, so that `go install` needs no Node.
//
//go:embed sdk/browser/sdk.js
var BrowserSDK []byte

// BrowserSnippet is the HTML that users paste into their pages, as the README shows it.
//
//go:embed sdk/browser/snippet.html
var BrowserSnippet string
