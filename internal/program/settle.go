package program

import (
	"bytes"
	"context"
	"errors"
	"path/filepath"
	"slices"
	"strings"

	"pzl/internal/process"
	"pzl/store/model"
)

// Settle builds a program that Load has read, and makes its libraries those that the compiler read. That may change
// its digest, so it comes before the program is kept. A later Build finds the work in the cache. Any other program,
// or nil, is left as it is, and so is one that this machine cannot build.
func Settle(ctx context.Context, p *model.Program, sandbox model.Sandbox) error {
	if p == nil || originOf(p) == nil || languages[p.Language].interpreted || p.Language == executable {
		return nil
	}
	runner := process.Runner{Sandbox: sandbox}
	settled, err := settle(ctx, &runner, p)
	switch {
	case err == nil:
		*p = *settled
		forgetOrigin(p)
	case errors.Is(err, ErrUnavailable):
		err = nil
	}
	return errors.Join(err, runner.Close())
}

func settle(ctx context.Context, runner *process.Runner, p *model.Program) (*model.Program, error) {
	libs := newLibraries(p, originOf(p))
	guess, err := libs.program()
	if err != nil {
		return nil, model.Inputf("cannot keep the libraries of %s: %w", libs.origin.main, err)
	}
	first, err := newBuilder(ctx, runner, guess, model.Limits{}.WithDefaults())
	if err != nil {
		return nil, err
	}
	first.fallback = libs.fallback()
	made, err := first.compileOnce(ctx)
	if _, failed := errors.AsType[*CompileError](err); failed && p.Language == "java" && len(ambientDirs(p)) > 0 {
		return guess, nil // Build offers it the classes and jars, and warns that they are not kept
	}
	if err != nil {
		return nil, err
	}
	defer made.close() //nolint:errcheck // at worst a temporary folder stays
	libs.reading = made.reading
	settled, err := libs.program()
	if err != nil {
		return nil, model.Inputf("cannot keep the libraries of %s: %w", libs.origin.main, err)
	}
	if made.temporary || len(first.fallback) == 0 && settled.Digest() == guess.Digest() {
		return settled, nil
	}
	final, err := newBuilder(ctx, runner, settled, first.limits)
	if err != nil || final.key() == first.key() {
		return settled, err
	}
	// Without the compiler's word for it, a header that the scan missed may have come from this machine's folders.
	if libs.misread || !made.reading.Listed && libs.computesIncludes() {
		return settled, nil
	}
	copied, err := cached(ctx, final.key(), func(root string) (reading, error) {
		first.root, final.root = made.root, root
		return reading{Listed: made.reading.Listed, Outside: settled.Unkept, Unpinned: made.reading.Unpinned}, final.inherit(first, made)
	})
	if err != nil {
		return nil, err
	}
	return settled, copied.close()
}

// inherit fills b's folder with what another builder made from the same text, whose files may lie at another depth.
func (b *builder) inherit(other *builder, made *image) error {
	if err := WriteFiles(b.Program, b.dir()); err != nil {
		return err
	}
	for _, entry := range made.entries {
		from, to := other.root, b.root
		file := filepath.Join(from, entry.name)
		isSource := slices.ContainsFunc(other.Files, func(f model.ProgramFile) bool {
			return filepath.Join(other.dir(), f.Name) == file && bytes.Equal(f.Data, entry.data)
		})
		if isSource {
			continue
		}
		if strings.HasPrefix(file, other.home()+string(filepath.Separator)) && other.Main != b.Main {
			from, to = other.home(), b.home()
		}
		if err := entry.write(to+file[len(from):], from, to); err != nil {
			return err
		}
	}
	return nil
}

// Unchanged reports whether a program that Load has read still is a kept version, as far as can be told without a build.
func Unchanged(loaded, kept *model.Program) bool {
	if loaded.Digest() == kept.Digest() {
		return true
	}
	from := originOf(loaded)
	if from == nil || firstChanged(kept.Unkept) != "" {
		return false
	}
	libs := newLibraries(loaded, from)
	libs.reading.Listed = true
	for _, f := range kept.Files {
		libs.reading.Kept = append(libs.reading.Kept, between(filepath.Dir(kept.Main), f.Name))
	}
	libs.reading.Outside = kept.Unkept
	narrowed, err := libs.program()
	return err == nil && narrowed.Digest() == kept.Digest()
}
