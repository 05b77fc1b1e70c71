package runner

import (
	"context"
	"os"

	"pzl/internal/judge"
	"pzl/store"
	"pzl/store/model"
)

// Picture runs a set's scorer on a case and a kept output, and returns the picture that it writes in its working folder,
// as a contest's visualiser does. Of several, it prefers one whose name has the given ending, such as ".svg". It records nothing.
func Picture(ctx context.Context, archive *store.Store, set model.Revision, c model.StoredCase, output model.Content, ending string, sandbox model.Sandbox) (name string, data []byte, err error) {
	settings, err := archive.Settings(ctx, set)
	if err != nil {
		return "", nil, err
	}
	if settings.Checker.Method != model.CheckScorer {
		return "", nil, model.Inputf("%s has no scorer to draw a picture; give it one with option Checker scorer:PATH", set.SetName)
	}
	f := &feeder{store: archive}
	defer func() { _ = os.RemoveAll(f.scratch) }() // at worst a temporary folder stays
	for _, content := range []*model.Content{&c.Input, &output} {
		if content.Large != nil {
			content.Large = new(*content.Large) // the caller's gets no path to a file that will be gone
		}
		if err := f.extract(ctx, *content); err != nil {
			return "", nil, err
		}
	}
	return judge.Picture(ctx, set.Kind, settings, c, output, ending, sandbox)
}
