package report

import (
	"cmp"
	"context"
	"slices"
	"strconv"
	"strings"

	"pzl/store"
	"pzl/store/model"
)

func lastRun(ctx context.Context, archive *store.Store, set model.Revision, options SelectOptions) (*model.Run, error) {
	runs, err := archive.Runs(ctx, model.RunFilter{SetID: set.SetID})
	if err != nil {
		return nil, err
	}
	runs = slices.DeleteFunc(runs, func(run model.Run) bool { return run.Engine.Name != options.Engine || run.Tally.Total() == 0 })
	if len(runs) == 0 {
		return nil, model.Inputf("option Cases %s goes by the engine's last run of %s, and it has none", options.List, set.SetName)
	}
	if len(options.Params) > 0 {
		runs = preferring(runs, func(run model.Run) bool { return run.Params.Equal(options.Params) })
	}
	return new(withRepeats(runs[len(runs)-1], runs)), nil
}

// poorCase is one that may be chosen. Equal shares, as in a first run that has every best, go by score.
type poorCase struct {
	share, gain float64
	no          int64
}

// selectFromRun numbers cases as the set does now, which may not be as it did in the run.
func selectFromRun(ctx context.Context, archive *store.Store, set model.Revision, run model.Run, which string) (spans []model.Span, _ error) {
	count, err := strconv.Atoi(strings.TrimPrefix(which, "worst:"))
	byID, scale := make(map[int64]poorCase), Scale{Objective: run.Revision.Settings.Objective}
	switch {
	case which == "failed":
		err = outcomesOf(archive, run, false)(ctx, func(o model.Outcome) error {
			if o.Verdict.Failed() {
				byID[o.CaseID] = poorCase{}
			}
			return nil
		})
		count = len(byID)
	case err != nil || count < 1:
		err = model.Inputf("found %q, expected worst: and a number of cases, such as worst:10", which)
	case scale.Objective.Scored():
		err = sharesOfBest(ctx, archive, run, func(o *model.Outcome, share float64) {
			byID[o.CaseID] = poorCase{share: share, gain: scale.Gain(o.Score)}
		})
	default:
		err = model.Inputf("option Cases %s needs scores, and the objective of %s is %s; try failed", which, set.SetName, model.Exact)
	}
	if err != nil {
		return nil, err
	}
	var cases []poorCase
	err = archive.CaseTerms(ctx, set, false, func(now model.Outcome) error {
		if c, ok := byID[now.CaseID]; ok {
			cases = append(cases, poorCase{c.share, c.gain, now.CaseNo})
		}
		return nil
	})
	if err == nil && len(cases) == 0 && len(byID) > 0 {
		err = model.Inputf("%s no longer has the cases that run %d picks out", set.SetName, run.ID)
	}
	slices.SortFunc(cases, func(a, b poorCase) int {
		return cmp.Or(cmp.Compare(a.share, b.share), cmp.Compare(a.gain, b.gain), cmp.Compare(a.no, b.no))
	})
	for _, c := range cases[:min(count, len(cases))] {
		spans = append(spans, model.Span{First: c.no, Last: c.no})
	}
	return spans, err
}
