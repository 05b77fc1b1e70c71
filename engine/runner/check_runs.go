package runner

import (
	"context"
	"slices"
	"time"

	"pzl/internal/judge"
	"pzl/store/model"
	"pzl/store/report"
)

// trial is what one run of a solution is to find out.
type trial struct {
	limit time.Duration
	cases model.Selection
	// untilTimeOut says that one TLE tells all that is wanted.
	untilTimeOut bool
}

// limitsFor are the limits of a run with some CPU time. A wall time that was stated grows with it.
func (c *check) limitsFor(limit time.Duration) model.Limits {
	limits := c.options.Limits.Or(c.settings.Limits)
	if limits.Time > 0 {
		limits.Wall = time.Duration(float64(limits.Wall) * (float64(limit) / float64(limits.Time)))
	}
	limits.Time = limit
	return limits.WithDefaults()
}

// runOnce gives a run that answers a trial: an earlier one if that still does, or else a new one of as little as may be.
func (c *check) runOnce(ctx context.Context, s *solution, t trial) (_ model.Run, err error) {
	c.Limits = c.limitsFor(t.limit)
	var rejudged int64
	if !c.options.Fresh && len(s.ambient) == 0 {
		if rejudged, err = c.rejudge(ctx, s, t); err != nil {
			return model.Run{}, err
		}
		earlier, err := c.standingRun(ctx, s, t)
		if err != nil || earlier.ID != 0 {
			c.countWork(0, earlier.Tally.Total(), rejudged)
			return earlier, err
		}
	}
	e := &entrant{candidate: &s.candidate, cases: t.cases, ambient: s.ambient}
	if t.untilTimeOut {
		err = c.judgeUntilTimeOut(ctx, e)
	} else {
		err = c.judge(ctx, e, e.cases)
	}
	c.countWork(e.run.Tally.Total()-e.run.Reused, e.run.Reused, rejudged)
	return e.run, err
}

// countWork takes the results that were rejudged out of the reused ones.
func (c *check) countWork(ran, reused, rejudged int64) {
	c.report.Ran += ran
	c.report.Reused += max(0, reused-rejudged)
	c.report.Rejudged += rejudged
}

func (c *check) judgeUntilTimeOut(ctx context.Context, e *entrant) error {
	// The run first gets no case, to see whether a time-out is among the results that it takes over.
	beyond := model.Selection{{First: c.set.Cases + 1, Last: c.set.Cases + 1}}
	if err := c.judge(ctx, e, beyond); err != nil || e.run.Finished() || e.run.Tally[model.TLE] > 0 {
		return err
	}
	// FailFast stops at the first verdict that a promise rules out.
	allowed := slices.DeleteFunc(model.Verdicts(), func(v model.Verdict) bool { return v == model.TLE })
	defer func(kept []model.Solution) { c.solutions, c.FailFast = kept, false }(c.solutions)
	c.solutions, c.FailFast = []model.Solution{{Engine: e.run.Engine, Promise: model.Promise{Allowed: allowed}}}, true
	return c.judge(ctx, e, e.cases)
}

// isLikeNext reports whether an earlier run is of a solution as a trial would run it, whatever the set then was.
func (c *check) isLikeNext(run model.Run, s *solution, t trial) bool {
	return run.SameEntrant(model.Run{Engine: *s.known}) && run.Seed == 0 && !run.Isolated && run.Limits.WithDefaults() == c.Limits &&
		run.Revision.Kind == c.set.Kind && slices.Equal(run.Selection, t.cases) && run.Sandbox.Equal(c.Sandbox)
}

// standingRun finds an earlier run that a new one would only copy. It is zero if there is none.
func (c *check) standingRun(ctx context.Context, s *solution, t trial) (model.Run, error) {
	runs, err := c.archive.Runs(ctx, model.RunFilter{SetID: c.set.SetID, EngineName: s.known.Name, Version: s.known.Version})
	for _, run := range slices.Backward(runs) {
		ended := run.Finished() || t.untilTimeOut && run.Status == model.Partial && run.Tally[model.TLE] > 0
		if !ended || !c.isLikeNext(run, s, t) || run.Revision.ListID != c.set.ListID || run.Revision.CheckerDigest != c.set.CheckerDigest {
			continue
		}
		doubtful, err := c.isDoubtful(ctx, s, run)
		if err != nil || doubtful {
			return model.Run{}, err
		}
		return run, nil
	}
	return model.Run{}, err
}

// isDoubtful reports whether a run's failures may be the machine's doing.
func (c *check) isDoubtful(ctx context.Context, s *solution, run model.Run) (doubtful bool, err error) {
	if run.Tally[model.JE] > 0 || run.Grade.Verdict == model.JE {
		return true, nil
	}
	if run.OnlyRejected() {
		others, err := c.archive.Runs(ctx, model.RunFilter{SetID: c.set.SetID})
		if report.CheckerUnproven(run, others) {
			return true, err
		}
	}
	if run.Tally[model.TLE] == 0 {
		return false, nil
	}
	err = c.archive.Outcomes(ctx, run, false, func(o model.Outcome) error {
		waited := o.Verdict == model.TLE && o.Time < run.Limits.Time
		doubtful = doubtful || o.Busy || waited && !slices.Contains(s.promise.Allowed, model.TLE)
		return nil
	})
	return doubtful, err
}

// rejudge has a new checker judge the outputs of the solution's last such run, so that it need not run again.
func (c *check) rejudge(ctx context.Context, s *solution, t trial) (outputs int64, _ error) {
	if !c.rules.traits.Opaque || c.judgesLive() {
		return 0, nil
	}
	runs, err := c.archive.Runs(ctx, model.RunFilter{SetID: c.set.SetID, EngineName: s.known.Name, Version: s.known.Version})
	runs = slices.DeleteFunc(runs, func(run model.Run) bool {
		return !c.isLikeNext(run, s, t) || run.Status != model.Complete && run.Status != model.Partial || run.Tally.Total() == 0
	})
	if len(runs) == 0 || slices.ContainsFunc(runs, func(run model.Run) bool { return run.Revision.CheckerDigest == c.set.CheckerDigest }) {
		return 0, err
	}
	source := runs[len(runs)-1]
	alike, err := runsAlike(ctx, c.archive, source.Revision, c.set)
	if err != nil || !alike {
		return 0, err
	}
	j, err := c.newJudge(ctx, c.settings, nil)
	if err != nil {
		return 0, err
	}
	defer j.Close()
	c.outcomes = nil
	err = c.rescore(ctx, source, judge.Task{Kind: c.set.Kind}, j)
	for _, o := range c.outcomes {
		outputs += o.Run.Tally[model.AC] + o.Run.Tally[model.WA] + o.Run.Tally[model.JE]
	}
	return outputs, err
}
