package report

import (
	"time"

	"pzl/internal/stats"
	"pzl/store/model"
)

// Conclusion is how a run stands against the baseline, in a word or two. JSON carries these texts.
type Conclusion string

// The conclusions. An exact set's cases are right or wrong, so chance plays no part there.
const (
	Better     Conclusion = "better"
	Worse      Conclusion = "worse"
	Same       Conclusion = "same"
	Mixed      Conclusion = "mixed" // an exact set with cases both fixed and regressed, as many of each
	NoEvidence Conclusion = "no evidence"
	TooFew     Conclusion = "too few cases"
)

// Conclude judges a later run's figures. A change of bounded points decides before anything else.
func (c *Comparison) Conclude(f *Figures) Conclusion { return c.ConcludeBy(f, c.Scale.RankBy) }

// ConcludeBy is what Conclude would give under another ranking.
func (c *Comparison) ConcludeBy(f *Figures, rankBy model.RankBy) Conclusion {
	scale := c.Scale
	scale.RankBy = rankBy
	if f.Delta == nil { // the baseline itself
		return Same
	}
	if hasMarks(f.Run.Revision) && c.PointsCompare(f) {
		return direction(float64(comparePoints(f.Run, c.Runs[0].Run)), f.Delta.conclude(scale))
	}
	return f.Delta.conclude(scale)
}

func (v *Delta) conclude(scale Scale) Conclusion {
	switch {
	case v.Wins+v.Ties+v.Losses == 0:
		return TooFew
	case v.Wins+v.Losses == 0 && v.Uncompared > 0:
		return NoEvidence
	case v.Wins+v.Losses == 0:
		return Same
	case !scale.Objective.Scored() || v.OnlyVerdictsMoved():
		return direction(float64(v.Wins-v.Losses), Mixed)
	}
	switch test := v.TestBy(scale.RankBy); {
	case test.TooFew:
		return TooFew
	case test.Significant:
		return direction(scale.gainBy(scale.RankBy, test.Mean), NoEvidence)
	default:
		return NoEvidence
	}
}

// OnlyVerdictsMoved reports whether a version differs only in fixing cases, or only in breaking them, and in too
// many for chance. The t-test could miss even that, since a failure may count the same as the score that it replaces.
func (v *Delta) OnlyVerdictsMoved() bool {
	moved := v.Wins + v.Losses
	return moved >= stats.MinDiffering && (moved == v.Changes[Fixed] || moved == v.Changes[Regressed])
}

func direction(gain float64, level Conclusion) Conclusion {
	switch {
	case gain > 0:
		return Better
	case gain < 0:
		return Worse
	default:
		return level
	}
}

// Test is Student's paired t-test, two-sided, of the later scores less the baseline's. Its unit is
// the ranking's: scores, shares of the best among the runs compared, or natural logarithms.
type Test struct {
	Mean        float64
	Differing   int64   // cases whose scores are not equal
	TooFew      bool    // so few differ that the fields below are unset
	Low, High   float64 // the 95% interval for the mean
	P           float64
	Significant bool // the interval leaves zero out
}

// Test tests, in a scored set, the cases that compare.
func (v *Delta) Test() Test { return v.TestBy(v.rankBy) }

// TestBy is Test under another ranking than the comparison's.
func (v *Delta) TestBy(rankBy model.RankBy) Test {
	pairs := &v.scores[indexOf(rankBy)]
	t := pairs.Test()
	return Test{t.Mean, pairs.Differing, t.TooFew, t.Low, t.High, t.P, t.Significant()}
}

// Timing is the CPU time of a later run against the baseline's.
type Timing struct {
	Before, After time.Duration
	Ratio         float64 // 0 if Before was too short to measure
	Changed       bool    // by more than noise
	TooShort      bool    // both are, for any difference to count
	CutOff        int64   // cases that timed out where the time limits differ; with any, Changed is false
}

// Timing compares the times of all shared cases.
func (v *Delta) Timing() Timing {
	t := &v.timing
	return Timing{t.Before, t.After, t.Ratio(), v.cutOff == 0 && t.Changed(), t.TooShort(), v.cutOff}
}
