package program

import (
	"context"
	"os"
	"path/filepath"
	"slices"

	"pzl/internal/process"
	"pzl/store/model"
)

// compileSooner is runCompiler with a precompiled header, where there is one that leaves the result as it is.
func (b *builder) compileSooner(ctx context.Context, argv []string, spec process.Spec) (reading, error) {
	cache := b.headerCache()
	if cache == nil {
		return b.runCompiler(ctx, argv, spec)
	}
	header := cache.provide(ctx)
	if header == "" {
		read, err := b.runCompiler(ctx, argv, spec)
		if read.Listed { // only gcc says what it read, without which no header can be known to be current
			cache.noteMiss()
		}
		return read, err
	}
	lent := spec
	lent.Readable = append(slices.Clone(spec.Readable), filepath.Dir(header))
	read, err := b.runCompiler(ctx, slices.Insert(slices.Clone(argv), 1, "-include", header), lent)
	if err != nil {
		// The header may be at fault, and messages would name it. Only a plain build's failure counts.
		_ = os.Remove(filepath.Join(b.home(), gccReadList)) // there may be none
		return b.runCompiler(ctx, argv, spec)
	}
	read.Outside = slices.DeleteFunc(read.Outside, func(f model.UnkeptFile) bool { return f.Path == header })
	return read, nil
}
