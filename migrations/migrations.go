// Package migrations holds the archive's schema as numbered, forward-only SQL
// files. An archive's user_version is the number of the last one applied. A
// released file is never edited: add the next one.
package migrations

import "embed"

// Files are named NNNN_what.sql and apply in name order.
//
//go:embed *.sql
var Files embed.FS
