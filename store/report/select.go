package report

import (
	"cmp"
	"context"
	"path"
	"slices"
	"strconv"
	"strings"

	"pzl/store"
	"pzl/store/model"
)

// SelectOptions steer SelectCases.
type SelectOptions struct {
	// List has, between commas, ranges such as 7 or 1-100, files, globs such as secret/*, failed and worst:N. An empty one is every case.
	List string
	// Failed and worst:N go by the last run of any version of Engine, with these Params if it has one.
	Engine string
	Params model.Vars
}

// SelectCases also returns the run that it went by, if any.
func SelectCases(ctx context.Context, archive *store.Store, set model.Revision, options SelectOptions) (_ model.Selection, from *model.Run, _ error) {
	if strings.TrimSpace(options.List) == "" {
		return nil, nil, nil
	}
	files, err := archive.Files(ctx, set)
	if err != nil {
		return nil, nil, err
	}
	var all []model.Span
	for part := range strings.SplitSeq(options.List, ",") {
		var spans []model.Span
		part = strings.TrimSpace(part)
		switch {
		case part == "failed" || part == "worst" || strings.HasPrefix(part, "worst:"):
			from, err = lastRun(ctx, archive, set, options)
			if err == nil {
				spans, err = selectFromRun(ctx, archive, set, *from, part)
			}
		case strings.Trim(part, "0123456789-. ") == "":
			spans, err = selectRange(set, files, part)
		default:
			spans, err = selectFiles(set, files, part)
		}
		if err != nil {
			return nil, nil, err
		}
		all = append(all, spans...)
	}
	selection := model.SelectionOf(all)
	switch {
	case selection == nil && from.Status != model.Complete:
		return nil, nil, model.Inputf("option Cases %s selects nothing: no case failed in the last run of %s, run %d, but that had only %d of the %d cases",
			options.List, from.Label(), from.ID, from.Tally.Total(), from.Revision.Cases)
	case selection == nil:
		return nil, nil, model.Inputf("option Cases %s selects nothing: no case failed in the last run of %s, run %d", options.List, from.Label(), from.ID)
	case selection.Count(set.Cases) == 0:
		return nil, nil, model.Inputf("option Cases %s selects nothing: the cases of %s go from 1 to %d", selection, set.SetName, set.Cases)
	}
	return selection, from, nil
}

// selectRange takes a range that starts with a zero for files' names, where there are such files.
func selectRange(set model.Revision, files []model.FileSpan, text string) ([]model.Span, error) {
	ends := strings.SplitN(strings.ReplaceAll(text, "..", "-"), "-", 2)
	byName := false
	for i, end := range ends {
		end = strings.TrimSpace(end)
		found := filesCalled(files, end)
		switch {
		case end == "":
		case len(found) == 0 && byName:
			return nil, model.Inputf("the range %s starts at a file, and no file is called %s", text, end)
		case len(found) == 0 && meansFile(files, end):
			return nil, unknownFile(set, files, end)
		case !slices.ContainsFunc(found, holdsOneCase) || !byName && end[0] != '0':
		case len(found) > 1:
			return nil, ambiguous(end, found)
		default:
			ends[i], byName = strconv.FormatInt(found[0].First, 10), true
		}
	}
	if !byName {
		return model.ParseSelection(cmp.Or(text, ","))
	}
	spans, err := model.ParseSelection(strings.Join(ends, "-"))
	if err != nil {
		return nil, model.Inputf("the range %s ends before it starts", text)
	}
	return spans, nil
}

func selectFiles(set model.Revision, files []model.FileSpan, pattern string) (spans []model.Span, _ error) {
	found := filesCalled(files, pattern)
	for i := 0; i < len(files) && strings.ContainsAny(pattern, "*?[/"); i++ {
		// The user may start from a folder above or below the one that was imported.
		name := files[i].Name
		for _, candidate := range []string{name, path.Base(name), path.Dir(name) + "/", path.Join(path.Base(set.Origin), name)} {
			matches, err := path.Match(pattern, candidate)
			if err != nil {
				return nil, model.Inputf("%q is not a pattern of files: %v", pattern, err)
			}
			if matches {
				found = append(found, files[i])
				break
			}
		}
	}
	if len(found) == 0 {
		return nil, model.Inputf("%q is not a range of cases, and no file of %s matches it; write 7, 1-100, failed, worst:10, or a file such as %s or a glob",
			pattern, set.SetName, files[0].Name)
	}
	for _, file := range found {
		spans = append(spans, model.Span{First: file.First, Last: file.Last})
	}
	return spans, nil
}
