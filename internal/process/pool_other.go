//go:build !linux

package process

import (
	"os"
	"runtime"

	"pzl/store/model"
)

// launcherPool is empty: only Linux has launchers.
type launcherPool struct{}

func (*launcherPool) start(e *execution, sandbox model.Sandbox) (Process, error) {
	if sandbox.On {
		return nil, canConfine()
	}
	return startPortably(e)
}

func (*launcherPool) close() error { return nil }

func canConfine() error { return otherSystem() }

// Readable is empty: only Linux confines programs.
func Readable(model.Sandbox) []string { return nil }

// Warnings names the limits that this machine cannot enforce.
func Warnings(model.Limits) []string { return []string{"on " + runtime.GOOS + ", " + portableWarning} }

// StackBytes is the stack that a program's main thread gets under these limits.
func StackBytes(model.Limits) int64 {
	if runtime.GOOS == "windows" {
		return 1 << 20
	}
	return 8 << 20
}

// Pipe is os.Pipe.
func Pipe() (read, write *os.File, err error) { return os.Pipe() }

// ReadingEnd is nil: only Linux can open a pipe again.
func ReadingEnd(*os.File) *os.File { return nil }
