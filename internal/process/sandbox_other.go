//go:build !linux || !(amd64 || arm64)

package process

import "runtime"

func otherSystem() error {
	return cannotConfine("it takes Linux on amd64 or arm64, and this is " + runtime.GOOS + " on " + runtime.GOARCH)
}
