//go:build !linux

package program

import (
	"context"

	"pzl/internal/process"
)

// compileSooner has no precompiled header here: g++ is usually clang, or cannot be relied on to load one.
func (b *builder) compileSooner(ctx context.Context, argv []string, spec process.Spec) (reading, error) {
	return b.runCompiler(ctx, argv, spec)
}
