// Package clienterrors holds the files that are built into the binary. The
// program is cmd/clienterrors.
package clienterrors

import "embed"

// Migrations holds the schema, under sql/.
//
//go:embed sql/*.sql
var Migrations embed.FS
