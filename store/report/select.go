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

// SelectCases reads a list, separated by commas, of ranges such as 7 or 1-100, files, globs such as 'secret/*',
// failed and worst:N. The last two go by the last run of any version of the named engine. An empty list is every case.
func SelectCases(ctx context.Context, archive *store.Store, set model.Revision, list, engineName string) (model.Selection, error) {
	if strings.TrimSpace(list) == "" {
		return nil, nil
	}
	files, err := archive.Files(ctx, set)
	if err != nil {
		return nil, err
	}
	var all []model.Span
	for part := range strings.SplitSeq(list, ",") {
		var spans []model.Span
		switch part = strings.TrimSpace(part); {
		case part == "failed" || part == "worst" || strings.HasPrefix(part, "worst:"):
			spans, err = selectFromLastRun(ctx, archive, set, part, engineName)
		case strings.Trim(part, "0123456789-. ") == "":
			spans, err = selectRange(files, part)
		default:
			spans, err = selectFiles(set, files, part)
		}
		if err != nil {
			return nil, err
		}
		all = append(all, spans...)
	}
	selection := model.SelectionOf(all)
	switch {
	case selection == nil:
		return nil, model.Inputf("option Cases %s selects nothing: no case of %s failed in the last run of %s", list, set.SetName, engineName)
	case selection.Count(set.Cases) == 0:
		return nil, model.Inputf("option Cases %s selects nothing: the cases of %s go from 1 to %d", selection, set.SetName, set.Cases)
	}
	return selection, nil
}

// selectRange takes a range that starts with a zero for files' names, where there are such files.
func selectRange(files []model.FileSpan, text string) ([]model.Span, error) {
	ends := strings.SplitN(strings.ReplaceAll(text, "..", "-"), "-", 2)
	byName := false
	for i, end := range ends {
		end = strings.TrimSpace(end)
		found := filesCalled(files, end)
		switch {
		case end == "":
		case len(found) == 0 && byName:
			return nil, model.Inputf("the range %s starts at a file, and no file is called %s", text, end)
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

func selectFromLastRun(ctx context.Context, archive *store.Store, set model.Revision, which, engineName string) ([]model.Span, error) {
	count, err := strconv.Atoi(strings.TrimPrefix(which, "worst:"))
	if which != "failed" && (err != nil || count < 1) {
		return nil, model.Inputf("found %q, expected worst: and a number of cases, such as worst:10", which)
	}
	runs, err := archive.Runs(ctx, model.RunFilter{SetID: set.SetID})
	if err != nil {
		return nil, err
	}
	runs = slices.DeleteFunc(runs, func(run model.Run) bool { return run.Engine.Name != engineName || run.Tally.Total() == 0 })
	if len(runs) == 0 {
		return nil, model.Inputf("option Cases %s goes by the engine's last run of %s, and it has none", which, set.SetName)
	}
	last := withRepeats(runs[len(runs)-1], runs)
	shares := make(map[int64]float64) // of the cases that may be chosen, by identity
	switch {
	case which == "failed":
		err = outcomesOf(archive, last, false)(ctx, func(o model.Outcome) error {
			if o.Verdict.Failed() {
				shares[o.CaseID] = 0
			}
			return nil
		})
		count = len(shares)
	case last.Revision.Settings.Objective.Scored():
		err = sharesOfBest(ctx, archive, last, func(o *model.Outcome, share float64) { shares[o.CaseID] = share })
	default:
		err = model.Inputf("option Cases %s needs scores, and the objective of %s is %s; try failed", which, set.SetName, model.Exact)
	}
	if err != nil {
		return nil, err
	}
	return lowestCases(ctx, archive, set, shares, count)
}

// lowestCases numbers cases as the set does now, which may not be as it did in the run.
func lowestCases(ctx context.Context, archive *store.Store, set model.Revision, shares map[int64]float64, count int) (spans []model.Span, err error) {
	type candidate struct {
		no    int64
		share float64
	}
	var candidates []candidate
	err = archive.CaseTerms(ctx, set, false, func(c model.Outcome) error {
		if share, ok := shares[c.CaseID]; ok {
			candidates = append(candidates, candidate{c.CaseNo, share})
		}
		return nil
	})
	if err == nil && len(candidates) == 0 && len(shares) > 0 {
		err = model.Inputf("%s no longer has the cases that the engine's last run picks out", set.SetName)
	}
	slices.SortFunc(candidates, func(a, b candidate) int { return cmp.Or(cmp.Compare(a.share, b.share), cmp.Compare(a.no, b.no)) })
	for _, c := range candidates[:min(count, len(candidates))] {
		spans = append(spans, model.Span{First: c.no, Last: c.no})
	}
	return spans, err
}
