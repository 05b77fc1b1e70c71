package report

import (
	"cmp"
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
	RankBy       model.RankBy
	// signed says that some score has no logarithm, and failureLog is what a failure counts as among logarithms.
	signed     bool
	failureLog float64
	// marks is 1 or -1 where the scores of an exact set are points, of which more or fewer are better.
	marks float64
}

// scaleOf is the scale on which some runs are compared. No other run has a say in it.
func scaleOf(objective model.Objective, rankBy model.RankBy, runs ...model.Run) Scale {
	var scores []float64
	for _, run := range runs {
		for _, repeat := range repeatsOf(run) {
			if repeat.Scored > 0 {
				scores = append(scores, repeat.LowestScore, repeat.HighestScore)
			}
		}
	}
	scale := scaleOver(objective, rankBy, scores...)
	if last := runs[len(runs)-1].Revision; hasMarks(last) && !objective.Scored() {
		scale.marks = 1
		if last.Settings.Scoring.Minimise {
			scale.marks = -1
		}
	}
	return scale
}

func scaleOver(objective model.Objective, rankBy model.RankBy, scores ...float64) Scale {
	s := Scale{Objective: objective, RankBy: model.ByTotal, signed: true}
	if !objective.Scored() {
		return s
	}
	s.RankBy = cmp.Or(rankBy, model.ByTotal)
	if len(scores) == 0 {
		return s
	}
	lowest := slices.Min(scores)
	s.signed = lowest <= 0
	if objective == model.Minimise {
		s.FailureScore = slices.Max(scores)
		s.failureLog = s.log(s.FailureScore)
	} else {
		s.FailureScore, s.failureLog = min(0, lowest), min(0, s.log(lowest))
	}
	return s
}

// scoredShare is 1 for a result whose score counts, 0 for another, and in between for a mean of repeats.
func scoredShare(o *model.Outcome) float64 {
	switch {
	case o.Verdict.Failed():
		return passedShare(o)
	case o.HasScore:
		return 1
	default:
		return 0
	}
}

// Value is what an outcome adds to a total.
func (s Scale) Value(o *model.Outcome) float64 {
	if !s.Objective.Scored() {
		return o.Score
	}
	share := scoredShare(o)
	return share*o.Score + (1-share)*s.FailureScore
}

// total is the sum of Value over a whole run.
func (s Scale) total(run model.Run) float64 {
	if !s.Objective.Scored() {
		return run.Score
	}
	var unscored int64
	for _, repeat := range repeatsOf(run) {
		unscored += repeat.Tally.Total() - repeat.Scored
	}
	return run.Score + float64(unscored)/float64(len(repeatsOf(run)))*s.FailureScore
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
	if slices.ContainsFunc(outcomes, func(o *model.Outcome) bool { return o != nil && o.Repeats != nil }) {
		s.oddSignsOfRepeats(outcomes, suspect)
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

// oddSignsOfRepeats looks at each repeat, since a mean would hide one odd score.
func (s Scale) oddSignsOfRepeats(outcomes []*model.Outcome, suspect func(i int)) {
	var (
		all    []*model.Outcome
		owners []int
	)
	for i, o := range outcomes {
		if o == nil {
			continue
		}
		for _, one := range eachOf(o) {
			all, owners = append(all, &one), append(owners, i)
		}
	}
	last := -1
	s.oddSigns(all, func(at int) {
		if owners[at] != last {
			last = owners[at]
			suspect(last)
		}
	})
}
