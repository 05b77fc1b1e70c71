package report

import (
	"context"
	"io"
	"path"
	"strconv"
	"strings"

	"pzl/engine"
	"pzl/engine/registry"
	"pzl/store"
	"pzl/store/model"
)

// FindCase returns the case that a user means by its number or by its file's name.
func FindCase(ctx context.Context, archive *store.Store, revision model.Revision, name string) (model.StoredCase, error) {
	if no, err := strconv.ParseInt(strings.ReplaceAll(name, ",", ""), 10, 64); err == nil {
		return archive.Case(ctx, revision, no)
	}
	files, err := archive.Files(ctx, revision)
	if err != nil {
		return model.StoredCase{}, err
	}
	var names []string
	var found []model.FileSpan
	for _, file := range files {
		names = append(names, file.Name)
		if base := path.Base(file.Name); name == file.Name || name == base || name+path.Ext(base) == base {
			found = append(found, file)
		}
	}
	switch {
	case len(found) == 0:
		return model.StoredCase{}, model.Unknown("file of "+revision.SetName, name, names)
	case len(found) > 1:
		return model.StoredCase{}, model.Inputf("%q could be %s or %s; give the whole name", name, found[0].Name, found[1].Name)
	case found[0].First != found[0].Last:
		return model.StoredCase{}, model.Inputf("%s holds cases %d to %d; name one by its number", found[0].Name, found[0].First, found[0].Last)
	}
	return archive.Case(ctx, revision, found[0].First)
}

// maxSceneBytes is how much of each text is drawn: all of any built-in kind's, and the start of a huge generic file.
const maxSceneBytes = 16 << 20

// Scene gathers what a kind needs to draw a case, with a result unless that is nil.
func Scene(ctx context.Context, archive *store.Store, revision model.Revision, c model.Case, result *model.StoredResult) (engine.Kind, engine.Scene, error) {
	scene := engine.Scene{HasAnswer: c.HasAnswer}
	kind, err := registry.Find(revision.Kind)
	read := func(content model.Content) (data []byte) {
		if scene.Cut = scene.Cut || content.Size() > maxSceneBytes; err == nil {
			data, err = io.ReadAll(io.LimitReader(archive.OpenContent(ctx, content), maxSceneBytes))
		}
		return data
	}
	scene.Input = read(c.Input)
	if c.HasAnswer {
		scene.Answer = read(c.Answer)
	}
	if result != nil {
		scene.Output, scene.HasOutput, scene.Accepted = read(result.Output), true, result.Verdict == model.AC
	}
	return kind, scene, err
}
