package report

import (
	"context"
	"path"
	"slices"
	"strconv"
	"strings"

	"pzl/store"
	"pzl/store/model"
)

// FindCase returns the case that a user means by its number or by its file's name.
// A number with a leading zero is a file's name, where the set's files are named so.
func FindCase(ctx context.Context, archive *store.Store, revision model.Revision, name string) (model.StoredCase, error) {
	given, name := name, strings.TrimSpace(name) // a pasted name often brings a space with it
	no, notNumber := strconv.ParseInt(strings.ReplaceAll(name, ",", ""), 10, 64)
	if notNumber == nil && name[0] != '0' {
		return archive.Case(ctx, revision, no)
	}
	files, err := archive.Files(ctx, revision)
	if err != nil {
		return model.StoredCase{}, err
	}
	found := filesCalled(files, given)
	if len(found) == 0 {
		found = filesCalled(files, name)
	}
	switch {
	case notNumber == nil && !slices.ContainsFunc(found, holdsOneCase) && (len(found) > 0 || !meansFile(files, name)):
		return archive.Case(ctx, revision, no)
	case len(found) == 0:
		return model.StoredCase{}, unknownFile(revision, files, name)
	case len(found) > 1:
		return model.StoredCase{}, ambiguous(name, found)
	case !holdsOneCase(found[0]):
		return model.StoredCase{}, model.Inputf("%s holds cases %d to %d; name one by its number", found[0].Name, found[0].First, found[0].Last)
	}
	return archive.Case(ctx, revision, found[0].First)
}

func filesCalled(files []model.FileSpan, name string) (found []model.FileSpan) {
	for _, file := range files {
		if base := path.Base(file.Name); name == file.Name || name == base || name+path.Ext(base) == base {
			found = append(found, file)
		}
	}
	return found
}

// meansFile reports whether a number is written as the set's files are named, so that taking it for a case's number would pick a neighbour.
func meansFile(files []model.FileSpan, number string) bool {
	return isPadded(number) && slices.ContainsFunc(files, func(file model.FileSpan) bool {
		return holdsOneCase(file) && isPadded(strings.TrimSuffix(path.Base(file.Name), path.Ext(file.Name)))
	})
}

func isPadded(text string) bool {
	return len(text) > 1 && text[0] == '0' && strings.Trim(text, "0123456789") == ""
}

func holdsOneCase(file model.FileSpan) bool { return file.First == file.Last }

func unknownFile(revision model.Revision, files []model.FileSpan, name string) error {
	names := make([]string, len(files))
	for i, file := range files {
		names[i] = file.Name
	}
	return model.Unknown("file of "+revision.SetName, name, names)
}

func ambiguous(name string, found []model.FileSpan) error {
	return model.Inputf("%q could be %s or %s; give the whole name", name, found[0].Name, found[1].Name)
}
