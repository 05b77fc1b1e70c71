package process

import "runtime"

func canConfine() error {
	return cannotConfine("it takes Linux 6.12 or later on amd64 or arm64, and this is " + runtime.GOOS + " on " + runtime.GOARCH)
}
