package process

import (
	"errors"
	"os"
	"path/filepath"
	"slices"

	"pzl/store/model"
)

// ErrCannotConfine matches the error of a machine that lacks some part of the sandbox.
var ErrCannotConfine = errors.New("option Sandbox cannot confine programs on this machine")

// cannotConfine names what is missing, and the way out.
func cannotConfine(lack string) error {
	return model.Inputf("%w: %s; use a machine or a worker that has it, or else run only code that you trust", ErrCannotConfine, lack)
}

// CheckSandbox fails unless this machine can keep all of a sandbox's promises. It passes one that is off.
func CheckSandbox(sandbox model.Sandbox) error {
	if !sandbox.On {
		return nil
	}
	for _, folder := range sandbox.Read {
		if _, err := os.Stat(folder); err != nil {
			return model.Inputf("option Read names %s, which cannot be used: %v", folder, errors.Unwrap(err))
		}
	}
	return canConfine()
}

// Resolved spells a sandbox's folders in one way: absolute, without links and in order.
func Resolved(sandbox model.Sandbox) model.Sandbox {
	if !sandbox.On {
		return model.Sandbox{}
	}
	var folders []string
	for _, folder := range sandbox.Read {
		folders = append(folders, realPath(folder))
	}
	slices.Sort(folders)
	return model.Sandbox{On: true, Read: slices.Compact(folders)}
}

// realPath does what it can for a path that leads nowhere, which is for its user to report.
func realPath(path string) string {
	if absolute, err := filepath.Abs(path); err == nil {
		path = absolute
	}
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		return resolved
	}
	return path
}
