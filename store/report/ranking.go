package report

import (
	"cmp"
	"context"
	"math"
	"slices"

	"pzl/store"
	"pzl/store/model"
)

// rankingFor is the ranking that was asked for, or else the one that the set has now.
func rankingFor(ctx context.Context, archive *store.Store, revision model.Revision, asked model.RankBy) (model.RankBy, error) {
	scored := revision.Settings.Objective.Scored()
	switch {
	case asked.Check() != nil:
		return "", asked.Check()
	case !scored && cmp.Or(asked, model.ByTotal) != model.ByTotal:
		return "", model.Inputf("option RankBy %s needs scores, and the objective of %s is %s", asked, revision.SetName, model.Exact)
	case !scored || asked != "":
		return asked, nil
	}
	set, err := archive.Set(ctx, revision.SetName)
	return set.Settings.RankBy, err
}

// rankings index what is kept for each.
var rankings = [3]model.RankBy(model.Rankings())

func indexOf(rankBy model.RankBy) int { return max(0, slices.Index(rankings[:], rankBy)) }

// relative is a score as a share of the best: the smaller in size over the larger.
// That has no meaning across zero, so there any score but the best counts 0, as a failure does.
func relative(own, best *model.Outcome) float64 {
	passed := passedShare(own)
	if best == nil || passed == 0 || scoredShare(own) == 0 {
		return 0
	}
	return passed * meanOver(own, func(score float64) float64 {
		switch {
		case score == best.Score:
			return 1
		case score == 0 || best.Score == 0 || score < 0 != (best.Score < 0):
			return 0
		}
		a, b := math.Abs(score), math.Abs(best.Score)
		return min(a, b) / max(a, b)
	})
}

// better gives the best accepted score that either of two outcomes has. The first may be nil, and so is the result if neither has one.
func (s Scale) better(best, o *model.Outcome) *model.Outcome {
	if passedShare(o) == 0 || scoredShare(o) == 0 {
		return best
	}
	if o.Repeats != nil && o.Repeats.Scores != nil {
		o = &model.Outcome{Score: slices.MaxFunc(o.Repeats.Scores, func(a, b float64) int { return cmp.Compare(s.Gain(a), s.Gain(b)) })}
	}
	if best == nil || s.Gain(o.Score) > s.Gain(best.Score) {
		return o
	}
	return best
}

// log goes smoothly through zero where a score is not positive, and is all but the logarithm for large ones.
func (s Scale) log(score float64) float64 {
	if s.signed {
		return math.Copysign(math.Log1p(math.Abs(score)), score)
	}
	return math.Log(score)
}

func (s Scale) logValue(o *model.Outcome) float64 {
	share := scoredShare(o)
	if share == 0 {
		return s.failureLog
	}
	return share*meanOver(o, s.log) + (1-share)*s.failureLog
}

// geometricMean undoes log for a mean of its values.
func (s Scale) geometricMean(meanLog float64) float64 {
	if s.signed {
		return math.Copysign(math.Expm1(math.Abs(meanLog)), meanLog)
	}
	return math.Exp(meanLog)
}

// gainBy turns a change in one ranking's unit into one where more is better.
func (s Scale) gainBy(rankBy model.RankBy, change float64) float64 {
	if rankBy == model.ByRelative {
		return change
	}
	return s.Gain(change)
}

// weigh completes a difference, given its case's best outcome among the runs compared.
func (s Scale) weigh(d *Difference, best *model.Outcome) {
	d.Gain = 0
	switch {
	case !d.Compares:
	case s.Objective.Scored():
		d.changes = [...]float64{d.Delta, relative(&d.After, best) - relative(&d.Before, best), s.logValue(&d.After) - s.logValue(&d.Before)}
		d.Gain = s.gainBy(s.RankBy, d.changes[indexOf(s.RankBy)])
	case d.Change == Fixed:
		d.Gain = 1
	case d.Change == Regressed:
		d.Gain = -1
	case d.Change == Changed:
		d.Gain = float64(cmp.Or(cmp.Compare(passedShare(&d.After), passedShare(&d.Before)), cmp.Compare(s.marks*d.Delta, 0)))
	}
}
