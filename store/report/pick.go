package report

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strconv"
	"strings"

	"pzl/internal/text/safetext"
	"pzl/store"
	"pzl/store/model"
)

// PickRuns finds the runs that a user means by run ids and engine versions. A version stands for
// its newest complete run, and a bare name for the content last given under it. With no names, they are the
// last two runs. Without setName, the set is that of a named run, or else the one most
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
		runs := ofSet(all, all[len(all)-1].Revision.SetID)
		if len(runs) < 2 {
			return nil, model.Inputf("%s has only one run; run another version, then compare", runs[0].Revision.SetName)
		}
		return runs[len(runs)-2:], nil
	}
	if names, err = pinVersions(ctx, archive, names); err != nil {
		return nil, err
	}
	for _, name := range names {
		if id, err := strconv.ParseInt(name, 10, 64); err == nil {
			run, err := archive.Run(ctx, id)
			if err == nil && setName != "" && run.Revision.SetName != setName {
				err = model.Inputf("run %d is of %s, not of %s", id, run.Revision.SetName, setName)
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
		version, known := model.FindVersion(versions, name)
		if !known {
			var labels []string
			for _, version := range slices.Backward(versions) {
				labels = append(labels, version.Label())
			}
			return nil, model.Unknown("engine version in the archive", name, labels)
		}
		if !version.Builtin {
			pinned[i] = version.Label()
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
	return run.Engine.Label() == name || run.Engine.Name == name
}

func ofSet(runs []model.Run, setID int64) []model.Run {
	return slices.DeleteFunc(slices.Clone(runs), func(run model.Run) bool { return run.Revision.SetID != setID })
}

func pickAll(ctx context.Context, archive *store.Store, names []string, runs []model.Run) (picked []model.Run, err error) {
	picked = make([]model.Run, len(names))
	var unfinished error
	for i, name := range names {
		if id, parseErr := strconv.ParseInt(name, 10, 64); parseErr == nil {
			picked[i], err = archive.Run(ctx, id)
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

func pickVersion(name string, runs []model.Run) (model.Run, error) {
	set := runs[0].Revision.SetName
	var newest *model.Run
	for _, run := range slices.Backward(inVersionOrder(slices.Clone(runs))) {
		if newest == nil && isNamed(run, name) {
			newest = &run
		}
		// An older version never stands in for the one that a bare name means.
		if newest != nil && run.Engine.ID == newest.Engine.ID && run.Status == model.Complete {
			return run, nil
		}
	}
	if newest == nil {
		return model.Run{}, model.Unknownf("%s has not run %s; run it on that set first", name, set)
	}
	return model.Run{}, model.Inputf("%s has no complete run of %s; name its %s run by id (%d) to use that",
		newest.Engine.Label(), set, newest.Status, newest.ID)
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

// Previous returns the run to set a new one against: the last complete one of the same engine's
// name, or else of any. It returns nil if there is none.
func Previous(ctx context.Context, archive *store.Store, run model.Run) (*model.Run, error) {
	runs, err := archive.Runs(ctx, model.RunFilter{SetID: run.Revision.SetID, Status: model.Complete})
	return predecessor(slices.DeleteFunc(runs, func(other model.Run) bool { return other.Compare(run) >= 0 }), run), err
}

func predecessor(earlier []model.Run, run model.Run) *model.Run {
	for i, other := range slices.Backward(earlier) {
		if other.Engine.Name == run.Engine.Name {
			return &earlier[i]
		}
	}
	if len(earlier) == 0 {
		return nil
	}
	return &earlier[len(earlier)-1]
}
