package report

import (
	"context"
	"math"

	"pzl/internal/points"
	"pzl/store"
	"pzl/store/model"
)

// merit is a run's points, with more being better. Where fewer are better, a solution cannot win by failing.
func merit(run model.Run) float64 {
	scoring := run.Revision.Settings.Scoring
	switch {
	case !run.Grade.HasPoints || scoring.Minimise && run.Grade.Verdict != model.AC:
		return math.Inf(-1)
	case scoring.Minimise:
		return -run.Grade.Points
	default:
		return run.Grade.Points
	}
}

// comparePoints is positive if a has the better points, and 0 if they are equal or neither has any.
func comparePoints(a, b model.Run) int {
	switch {
	case points.Exceeds(merit(a), merit(b)):
		return 1
	case points.Exceeds(merit(b), merit(a)):
		return -1
	default:
		return 0
	}
}

// hasMarks reports whether a revision's points are bounded, so that any loss of them counts.
func hasMarks(revision model.Revision) bool {
	return revision.Settings.Scoring != nil && revision.Settings.Scoring.Bounded
}

// PointsCompare reports whether a later run's points and the baseline's were earned on the same cases, under the same terms.
func (c *Comparison) PointsCompare(f *Figures) bool {
	base := &c.Runs[0]
	return base.Run.Grade.HasPoints && f.Run.Grade.HasPoints && f.Unshared() == 0 && f.Cases() == base.Run.Tally.Total() &&
		f.Delta.Uncompared == 0 && !f.Delta.Unlike.Has(model.OtherChecker|model.OtherFlags)
}

// GradeChange is one group in the baseline and in a later run.
type GradeChange struct{ Before, After model.Grade }

func (c *Comparison) compareGroups(ctx context.Context, archive *store.Store) error {
	for i := range c.Runs[1:] {
		f := &c.Runs[i+1]
		if !c.PointsCompare(f) || f.Run.Repeats != nil || c.Runs[0].Run.Repeats != nil { // the groups would be those of one repeat
			continue
		}
		before, err := archive.Grades(ctx, c.Runs[0].Run)
		if err != nil {
			return err
		}
		after, err := archive.Grades(ctx, f.Run)
		if err != nil {
			return err
		}
		for at := 1; at < min(len(before), len(after)); at++ {
			if before[at].Verdict != after[at].Verdict || before[at].Points != after[at].Points {
				f.Delta.Groups = append(f.Delta.Groups, GradeChange{before[at], after[at]})
			}
		}
	}
	return nil
}
