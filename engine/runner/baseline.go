package runner

import (
	"context"
	"slices"
	"time"

	"pzl/store/model"
	"pzl/store/report"
)

// findAgainst resolves Options.Against.
func (s *session) findAgainst(ctx context.Context) error {
	if s.Against == "" {
		return nil
	}
	runs, err := report.PickRuns(ctx, s.archive, []string{s.Against}, s.set.SetName)
	if err == nil {
		s.against = &runs[0]
	}
	return err
}

// findBaseline gives a run that has just begun the one to measure it by: the one asked for, or the previous version's.
func (s *session) findBaseline(ctx context.Context, e *entrant) (err error) {
	if e.baseline != nil || !s.StopEarly && !s.showsScore() {
		return nil
	}
	e.baseline = s.against
	if e.baseline == nil {
		e.baseline, err = report.PreviousVersion(ctx, s.archive, e.run)
	}
	// One run less a mean of several is lopsided even for equal versions, which the early test could take for a loss.
	if e.baseline != nil && e.baseline.Repeats != nil {
		repeats := e.baseline.Repeats
		e.baseline = &repeats[max(0, slices.IndexFunc(repeats, func(repeat model.Run) bool { return repeat.Seed == e.seed }))]
	}
	return err
}

func (s *session) showsScore() bool { return s.Scoring != nil && s.set.Settings.Objective.Scored() }

// liveScore tells Events.Scoring how a run stands, as often as takes a twentieth of the time.
func (s *session) liveScore(ctx context.Context, e *entrant) func(model.Run) {
	var due time.Time
	return func(run model.Run) {
		start := time.Now()
		if !s.showsScore() || start.Before(due) {
			return
		}
		var c *report.Comparison
		if e.baseline != nil { // without it, the line is only shorter
			c, _ = report.Compare(ctx, s.archive, []model.Run{*e.baseline, run}, report.CompareOptions{NoRelative: true})
		}
		s.Scoring(run, c)
		due = start.Add(20 * time.Since(start))
	}
}
