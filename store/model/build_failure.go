package model

import "time"

// BuildFailure is a solution of a folder or a package that did not compile or could not be started, and so has no run.
type BuildFailure struct {
	Label   string // its path as given, or its version if a package has it
	Origin  string
	Message string
	At      time.Time // the archive sets it
}
