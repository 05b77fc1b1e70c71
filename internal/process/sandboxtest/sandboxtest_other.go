//go:build !linux

package sandboxtest

// Supported is false: only Linux has a sandbox.
func Supported() bool { return false }
