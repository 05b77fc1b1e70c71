package report

import (
	"cmp"
	"context"
	"errors"
	"math"
	"slices"
	"strconv"
	"strings"

	"pzl/internal/text/safetext"
	"pzl/store"
	"pzl/store/model"
)

// PickRuns finds the runs that a user means by run ids and engine versions. A version stands for
// its newest complete run, and a bare name for the content last given under it. Parameters may follow, as in "sol T=5".
// With no names, they are the last two runs. An id means one repeat alone, and "7-9" the mean of those.
// Without setName, the set is that of a named run, or else the one most
// recently run among those where all the names have a run.
func PickRuns(ctx context.Context, archive *store.Store, names []string, setName string) ([]model.Run, error) {
	var filter model.RunFilter
	if setName != "" {
		set, err := archive.Set(ctx, setName)
		if err != nil {
			return nil, err
		}
		filter.SetID = set.SetID
	}
	all, err := archive.Runs(ctx, filter)
	if err != nil {
		return nil, err
	}
	if len(all) == 0 {
		return nil, model.Unknownf("nothing has been run yet; start with `pzl run %s`", safetext.Shell(cmp.Or(setName, "SET")))
	}
	if len(names) == 0 {
		runs := withoutRescored(ofSet(all, all[len(all)-1].Revision.SetID))
		last := withRepeats(runs[len(runs)-1], runs)
		runs = slices.DeleteFunc(runs, func(run model.Run) bool {
			return standsFor(last, run) || last.Repeats != nil && run.SameEntrant(last)
		})
		if len(runs) == 0 {
			return nil, model.Inputf("%s has only one run; run another version, then compare", last.Revision.SetName)
		}
		return []model.Run{withRepeats(runs[len(runs)-1], runs), last}, nil
	}
	if names, err = pinVersions(ctx, archive, names); err != nil {
		return nil, err
	}
	for _, name := range names {
		if ids := runIDs(name); ids != nil {
			run, err := archive.Run(ctx, ids[0].First)
			if err == nil && setName != "" && run.Revision.SetName != setName {
				err = model.Inputf("run %d is of %s, not of %s", run.ID, run.Revision.SetName, setName)
			}
			if err != nil {
				return nil, err
			}
			return pickAll(ctx, archive, names, ofSet(all, run.Revision.SetID))
		}
	}
	return pickInLatestSet(ctx, archive, names, all)
}

// pinVersions turns each bare name of a program into the version that it means. A built-in's
// name is left, since its versions come into the archive in whatever order they are run.
func pinVersions(ctx context.Context, archive *store.Store, names []string) ([]string, error) {
	versions, err := archive.Engines(ctx)
	if err != nil {
		return nil, err
	}
	pinned := slices.Clone(names)
	for i, name := range names {
		if _, err := strconv.ParseInt(name, 10, 64); err == nil {
			continue
		}
		name, _ = splitParams(name)
		version, known := model.FindVersion(versions, name)
		if !known && runIDs(name) != nil {
			continue
		}
		if !known {
			var labels []string
			for _, version := range slices.Backward(versions) {
				labels = append(labels, version.Label())
			}
			return nil, model.Unknown("engine version in the archive", name, labels)
		}
		if !version.Builtin {
			pinned[i] = version.Label() + names[i][len(name):]
		}
	}
	return pinned, nil
}

// pickInLatestSet blames, if no set has them all, what is missing from the set that has the most.
func pickInLatestSet(ctx context.Context, archive *store.Store, names []string, all []model.Run) ([]model.Run, error) {
	var nearestErr error
	mostFound, tried := -1, make(map[int64]bool)
	for _, run := range slices.Backward(all) {
		set := run.Revision.SetID
		if tried[set] {
			continue
		}
		tried[set] = true
		runs := ofSet(all, set)
		picked, err := pickAll(ctx, archive, names, runs)
		// A version whose run here is unfinished is not to be looked for in another set.
		if !errors.Is(err, model.ErrUnknown) {
			return picked, err
		}
		found := 0
		for _, name := range names {
			if slices.ContainsFunc(runs, func(run model.Run) bool { return isNamed(run, name) }) {
				found++
			}
		}
		if found > mostFound {
			mostFound, nearestErr = found, err
		}
	}
	return nil, nearestErr
}

func isNamed(run model.Run, name string) bool {
	name, params := splitParams(name)
	return (run.Engine.Label() == name || run.Engine.Name == name) && !slices.ContainsFunc(params, func(v model.Var) bool { return !slices.Contains(givenTo(run), v) })
}

func ofSet(runs []model.Run, setID int64) []model.Run {
	return slices.DeleteFunc(slices.Clone(runs), func(run model.Run) bool { return run.Revision.SetID != setID })
}

func pickAll(ctx context.Context, archive *store.Store, names []string, runs []model.Run) (picked []model.Run, err error) {
	picked = make([]model.Run, len(names))
	var unfinished error
	for i, name := range names {
		if ids := runIDs(name); ids != nil {
			picked[i], err = pickByID(ctx, archive, ids, runs)
		} else {
			picked[i], err = pickVersion(name, runs)
		}
		if errors.Is(err, model.ErrUnknown) {
			return nil, err
		}
		unfinished = cmp.Or(unfinished, err)
	}
	return picked, unfinished
}

// runIDs reads a run's number, or those of some repeats. It is nil for any other name.
func runIDs(name string) model.Selection {
	if id, err := strconv.ParseInt(name, 10, 64); err == nil {
		return model.Selection{{First: id, Last: id}}
	}
	ids, _ := model.ParseSelection(name)
	return ids
}

func pickByID(ctx context.Context, archive *store.Store, ids model.Selection, all []model.Run) (model.Run, error) {
	first, err := archive.Run(ctx, ids[0].First)
	count := ids.Count(math.MaxInt64)
	if err != nil || count == 1 {
		return first, err
	}
	mean := withRepeats(first, slices.DeleteFunc(slices.Clone(all), func(run model.Run) bool {
		return !slices.ContainsFunc(ids, func(span model.Span) bool { return span.First <= run.ID && run.ID <= span.Last })
	}))
	if int64(len(mean.Repeats)) != count {
		return first, model.Inputf("runs %s are not finished repeats of one another; to compare runs, name each by itself", ids)
	}
	return mean, nil
}

func pickVersion(name string, all []model.Run) (model.Run, error) {
	set := all[0].Revision.SetName
	runs := inVersionOrder(slices.DeleteFunc(slices.Clone(all), func(run model.Run) bool { return !isNamed(run, name) }))
	if len(runs) == 0 {
		return model.Run{}, model.Unknownf("%s has not run %s; run it on that set first", name, set)
	}
	// An older version never stands in for the one that a bare name means.
	version := runs[len(runs)-1].Engine
	runs = slices.DeleteFunc(runs, func(run model.Run) bool { return run.Engine.ID != version.ID })
	runs, err := withOneSetting(runs, name)
	if err != nil {
		return model.Run{}, err
	}
	newest := runs[len(runs)-1]
	runs = slices.DeleteFunc(runs, func(run model.Run) bool { return run.Status != model.Complete })
	if len(runs) == 0 {
		return model.Run{}, model.Inputf("%s has no complete run of %s; name its %s run by id (%d) to use that", newest.Label(), set, newest.Status, newest.ID)
	}
	return withRepeats(runs[len(runs)-1], runs), nil
}

// preferring keeps the runs that are wanted, unless none is.
func preferring(runs []model.Run, wanted func(model.Run) bool) []model.Run {
	if !slices.ContainsFunc(runs, wanted) {
		return runs
	}
	return slices.DeleteFunc(runs, func(run model.Run) bool { return !wanted(run) })
}

// inVersionOrder sorts runs by when their version was added, except that a kind's
// built-ins, which are added when first run, keep together in the order of their numbers.
func inVersionOrder(runs []model.Run) []model.Run {
	firstBuiltin := make(map[string]model.EngineVersion)
	for _, run := range runs {
		if first, ok := firstBuiltin[run.Engine.Name]; run.Engine.Builtin && (!ok || run.Engine.Compare(first) < 0) {
			firstBuiltin[run.Engine.Name] = run.Engine
		}
	}
	slices.SortFunc(runs, func(a, b model.Run) int {
		x, y := a.Engine, b.Engine
		return cmp.Or(
			cmp.Or(firstBuiltin[x.Name], x).Compare(cmp.Or(firstBuiltin[y.Name], y)),
			cmp.Compare(len(x.Version), len(y.Version)), strings.Compare(x.Version, y.Version),
			a.Compare(b))
	})
	return runs
}
