package report

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strconv"
	"strings"

	"pzl/internal/fault"
	"pzl/internal/model"
	"pzl/internal/safetext"
	"pzl/store"
)

// PickRuns finds the runs that a user means by run ids and engine versions. A version stands for
// its newest complete run, and a bare name for its newest version. With no names, they are the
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
		return nil, fault.Unknownf("nothing has been run yet; start with `pzl run %s`", safetext.Shell(cmp.Or(setName, "SET")))
	}
	if len(names) == 0 {
		runs := ofSet(all, all[len(all)-1].Revision.SetID)
		if len(runs) < 2 {
			return nil, fault.Inputf("%s has only one run; run another version, then compare", runs[0].Revision.SetName)
		}
		return runs[len(runs)-2:], nil
	}
	for _, name := range names {
		if id, err := strconv.ParseInt(name, 10, 64); err == nil {
			run, err := archive.Run(ctx, id)
			if err == nil && setName != "" && run.Revision.SetName != setName {
				err = fault.Inputf("run %d is of %s, not of %s", id, run.Revision.SetName, setName)
			}
			if err != nil {
				return nil, err
			}
			return pickAll(ctx, archive, names, ofSet(all, run.Revision.SetID))
		}
	}
	return pickInLatestSet(ctx, archive, names, all)
}

func pickInLatestSet(ctx context.Context, archive *store.Store, names []string, all []model.Run) ([]model.Run, error) {
	var firstErr error
	tried := make(map[int64]bool)
	for _, run := range slices.Backward(all) {
		if set := run.Revision.SetID; !tried[set] {
			tried[set] = true
			picked, err := pickAll(ctx, archive, names, ofSet(all, set))
			// A version whose run here is unfinished is not to be looked for in another set.
			if !errors.Is(err, fault.ErrUnknown) {
				return picked, err
			}
			firstErr = cmp.Or(firstErr, err)
		}
	}
	return nil, firstErr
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
		if errors.Is(err, fault.ErrUnknown) {
			return nil, err
		}
		unfinished = cmp.Or(unfinished, err)
	}
	return picked, unfinished
}

func pickVersion(name string, runs []model.Run) (model.Run, error) {
	set := runs[0].Revision.SetName
	var labels []string
	var newest *model.Run
	for _, run := range slices.Backward(inVersionOrder(slices.Clone(runs))) {
		labels = append(labels, run.Engine.Label())
		if newest == nil && (run.Engine.Label() == name || run.Engine.Name == name) {
			newest = &run
		}
		// An older version never stands in for the one that a bare name means.
		if newest != nil && run.Engine.ID == newest.Engine.ID && run.Status == model.Complete {
			return run, nil
		}
	}
	if newest == nil {
		return model.Run{}, fault.Unknown("engine version that has run "+set, name, slices.Compact(labels))
	}
	return model.Run{}, fault.Inputf("%s has no complete run of %s; name its %s run by id (%d) to use that",
		newest.Engine.Label(), set, newest.Status, newest.ID)
}

// standing returns each version's newest complete run, in version order.
func standing(runs []model.Run) []model.Run {
	seen := make(map[int64]bool)
	var newest []model.Run
	for _, run := range slices.Backward(runs) {
		if run.Status == model.Complete && !seen[run.Engine.ID] {
			seen[run.Engine.ID] = true
			newest = append(newest, run)
		}
	}
	return inVersionOrder(newest)
}

// inVersionOrder sorts runs by when their version was added, except that a kind's
// built-ins, which are added when first run, keep together in the order of their numbers.
func inVersionOrder(runs []model.Run) []model.Run {
	firstBuiltin := make(map[string]int64)
	for _, run := range runs {
		if e := run.Engine; e.Builtin {
			firstBuiltin[e.Name] = min(e.ID, cmp.Or(firstBuiltin[e.Name], e.ID))
		}
	}
	slices.SortFunc(runs, func(a, b model.Run) int {
		x, y := a.Engine, b.Engine
		return cmp.Or(
			cmp.Compare(cmp.Or(firstBuiltin[x.Name], x.ID), cmp.Or(firstBuiltin[y.Name], y.ID)),
			cmp.Compare(len(x.Version), len(y.Version)), strings.Compare(x.Version, y.Version),
			cmp.Compare(a.ID, b.ID))
	})
	return runs
}

// Previous returns the run to set a new one against: the last complete one of the same engine's
// name, or else of any. It returns nil if there is none.
func Previous(ctx context.Context, archive *store.Store, run model.Run) (*model.Run, error) {
	runs, err := archive.Runs(ctx, model.RunFilter{SetID: run.Revision.SetID, Status: model.Complete})
	return predecessor(slices.DeleteFunc(runs, func(other model.Run) bool { return other.ID >= run.ID }), run), err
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
