//go:build !amd64 && !arm64

package process

import "pzl/internal/process/launcher"

func newConfinement(int) (*launcher.Confinement, error) { return nil, otherSystem() }
