package report

import (
	"context"
	"slices"

	"pzl/store"
	"pzl/store/model"
)

// A window of so many scores takes 8 MiB, and one of so many cases makes the cost of a query vanish.
const (
	windowScores = 1 << 19
	windowCases  = 16 * chunkLength
)

// readScores works out the figures for which versions under the same terms are set side by side on each case.
func readScores(ctx context.Context, archive *store.Store, standings []*Standing, all []model.Run) error {
	scale, first := standings[0].scale, standings[0].Run
	if !scale.Objective.Scored() {
		return nil
	}
	w := &window{archive: archive, scale: scale, standings: standings, logs: make([]float64, len(standings))}
	ranked := make(map[int64]bool)
	for _, s := range standings {
		for _, repeat := range repeatsOf(s.Run) {
			w.runIDs, ranked[repeat.ID] = append(w.runIDs, repeat.ID), true
		}
	}
	// The window has the scores of the ranked runs, so only the others are searched for better ones.
	others := slices.DeleteFunc(slices.Clone(all), func(run model.Run) bool { return ranked[run.ID] })
	length := max(1, min(windowScores/len(w.runIDs), windowCases))
	err := merge(ctx, []source{casesOf(archive, first.Revision, false), bestKnown(archive, first, others)}, 1, func(outcomes []*model.Outcome) error {
		w.cases = append(w.cases, windowCase{outcomes[0].CaseID, outcomes[0].CaseNo, scoreOf(outcomes[1])})
		if len(w.cases) < length {
			return nil
		}
		return w.flush(ctx)
	})
	if err == nil && len(w.cases) > 0 {
		err = w.flush(ctx)
	}
	for i, s := range standings {
		cases := float64(max(s.Run.Tally.Total(), 1))
		s.Relative, s.GeometricMean = s.Relative/cases, scale.geometricMean(w.logs[i]/cases)
	}
	return err
}

// window has every run's score on a stretch of cases, so that memory grows with neither their number nor that of the versions.
type window struct {
	archive   *store.Store
	scale     Scale
	standings []*Standing
	logs      []float64 // the sum for each standing
	runIDs    []int64   // the repeats of each standing in turn
	cases     []windowCase
	scores    []score // by case, and then by run
}

type windowCase struct {
	id, no       int64
	bestOfOthers score
}

// score is as much of an outcome as a leaderboard needs.
type score struct {
	value           float64
	verdict         model.Verdict
	present, scored bool
}

func scoreOf(o *model.Outcome) score {
	if o == nil {
		return score{}
	}
	return score{o.Score, o.Verdict, true, o.HasScore}
}

// into returns the outcome that it has filled in, or nil where there was none.
func (s score) into(o *model.Outcome) *model.Outcome {
	if !s.present {
		return nil
	}
	o.Verdict, o.HasScore, o.Score = s.verdict, s.scored, s.value
	return o
}

// flush adds the window's cases to the figures, and empties it.
func (w *window) flush(ctx context.Context) error {
	if err := w.read(ctx); err != nil {
		return err
	}
	var best model.Outcome
	room, each, own := make([]model.Outcome, len(w.runIDs)), make([]*model.Outcome, len(w.runIDs)), make([]*model.Outcome, len(w.standings))
	for at, c := range w.cases {
		bestKnown := c.bestOfOthers.into(&best)
		for i := range each {
			each[i] = w.scores[at*len(each)+i].into(&room[i])
			if each[i] != nil {
				bestKnown = w.scale.better(bestKnown, each[i])
			}
		}
		w.fold(own, each)
		for i, o := range own {
			if o != nil {
				w.standings[i].Relative += relative(o, bestKnown)
				w.logs[i] += w.scale.logValue(o)
			}
		}
		w.scale.oddSigns(own, func(i int) { w.standings[i].OddSigns.add(c.no) })
	}
	w.cases = w.cases[:0]
	return nil
}

func (w *window) read(ctx context.Context) error {
	runs := len(w.runIDs)
	w.scores = slices.Grow(w.scores[:0], len(w.cases)*runs)[:len(w.cases)*runs]
	clear(w.scores)
	at := 0
	return w.archive.Scores(ctx, w.runIDs, w.cases[0].id, w.cases[len(w.cases)-1].id, func(run int, o model.Outcome) {
		if w.cases[at].id > o.CaseID {
			at = 0
		}
		for w.cases[at].id < o.CaseID {
			at++
		}
		if w.cases[at].id == o.CaseID {
			w.scores[at*runs+run] = scoreOf(&o)
		}
	})
}

// fold gives each standing one outcome of a case, from each run's. It has none unless all its repeats have one.
func (w *window) fold(own, each []*model.Outcome) {
	for i, s := range w.standings {
		repeats := each[:max(1, len(s.Run.Repeats))]
		each = each[len(repeats):]
		switch {
		case slices.Contains(repeats, nil):
			own[i] = nil
		case s.Run.Repeats == nil:
			own[i] = repeats[0]
		default:
			own[i] = new(meanOf(repeats))
		}
	}
}
