package report

import (
	"context"
	"path"
	"strconv"
	"strings"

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
