package report

import (
	"math"
	"slices"

	"pzl/store/model"
)

// Scale turns outcomes into numbers that can be averaged, for one set.
type Scale struct {
	Objective model.Objective
	// FailureScore is what a case with no accepted score counts as in a scored set. It is no
	// better than any score of the runs compared, so that a crash never improves a mean.
	FailureScore float64
	// marks is 1 or -1 where the scores of an exact set are points, of which more or fewer are better.
	marks float64
}

// scaleOf is the scale on which some runs are compared. No other run has a say in it.
func scaleOf(objective model.Objective, runs ...model.Run) Scale {
	var scores []float64
	for _, run := range runs {
		if run.Scored > 0 {
			scores = append(scores, run.LowestScore, run.HighestScore)
		}
	}
	scale := scaleOver(objective, scores...)
	if last := runs[len(runs)-1].Revision; hasMarks(last) && !objective.Scored() {
		scale.marks = 1
		if last.Settings.Scoring.Minimise {
			scale.marks = -1
		}
	}
	return scale
}

func scaleOver(objective model.Objective, scores ...float64) Scale {
	switch {
	case !objective.Scored() || len(scores) == 0:
		return Scale{Objective: objective}
	case objective == model.Minimise:
		return Scale{Objective: objective, FailureScore: slices.Max(scores)}
	default:
		return Scale{Objective: objective, FailureScore: min(0, slices.Min(scores))}
	}
}

// Value is what an outcome adds to a total.
func (s Scale) Value(o *model.Outcome) float64 {
	if s.Objective.Scored() && (!o.HasScore || o.Verdict.Failed()) {
		return s.FailureScore
	}
	return o.Score
}

// total is the sum of Value over a whole run.
func (s Scale) total(run model.Run) float64 {
	if !s.Objective.Scored() {
		return run.Score
	}
	return run.Score + float64(run.Tally.Total()-run.Scored)*s.FailureScore
}

// Gain turns a change of score into one where more is better.
func (s Scale) Gain(change float64) float64 {
	if s.Objective == model.Minimise {
		return -change
	}
	return change
}

// oddSigns calls suspect for those of one case's scores whose sign sets them apart. Some scorers mark an invalid
// output with -1, which would be the best score of a min set. So the better side is suspected if it has only one value.
func (s Scale) oddSigns(outcomes []*model.Outcome, suspect func(i int)) {
	if !s.Objective.Scored() {
		return
	}
	gainOf := func(o *model.Outcome) float64 {
		if o == nil || o.Verdict != model.AC || !o.HasScore {
			return 0
		}
		return s.Gain(o.Score)
	}
	worse, lowestBetter, highestBetter := 0, math.Inf(1), 0.0
	for _, o := range outcomes {
		if gain := gainOf(o); gain < 0 {
			worse++
		} else if gain > 0 {
			lowestBetter, highestBetter = min(lowestBetter, gain), max(highestBetter, gain)
		}
	}
	if worse == 0 || highestBetter == 0 {
		return
	}
	oneValue := lowestBetter == highestBetter
	for i, o := range outcomes {
		if gain := gainOf(o); oneValue && gain > 0 || !oneValue && worse == 1 && gain < 0 {
			suspect(i)
		}
	}
}

// relative is a score as a share of the best known: the smaller in size over the larger.
// That has no meaning across zero, so there any score but the best counts 0, as a failure does.
func relative(own, best *model.Outcome) float64 {
	switch {
	case best == nil || own.Verdict != model.AC || !own.HasScore:
		return 0
	case own.Score == best.Score:
		return 1
	case own.Score == 0 || best.Score == 0 || own.Score < 0 != (best.Score < 0):
		return 0
	}
	a, b := math.Abs(own.Score), math.Abs(best.Score)
	return min(a, b) / max(a, b)
}
