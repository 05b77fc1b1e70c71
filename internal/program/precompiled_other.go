//go:build !linux

package program

import "context"

// headerCache is not used here: g++ is usually clang, or cannot be relied on to load a precompiled header.
type headerCache struct{}

func (*builder) headerCache() *headerCache          { return nil }
func (*headerCache) provide(context.Context) string { return "" }
func (*headerCache) noteMiss()                      {}
