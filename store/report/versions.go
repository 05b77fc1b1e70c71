package report

import (
	"cmp"
	"context"
	"math"
	"slices"
	"strconv"

	"pzl/store"
	"pzl/store/model"
)

// Standing is one engine version's figures on a set: from its newest
// complete run under the reference terms or, if it has none, under any.
type Standing struct {
	Run   model.Run
	Total float64 // of Scale.Value, among the versions under the same terms
	Mean  float64
	// Outdated is how its terms differ from the reference, if they do.
	Outdated model.Mismatch

	// Leaderboard sets these.
	Rank     int
	Relative float64 // in a scored set
	OddSigns CaseCount

	// History sets these, for each version but the first.
	Previous   *model.Run
	Delta      *Delta
	Conclusion Conclusion
	// Skipped are the program's versions since Previous, which have no complete run of the set.
	Skipped []string
}

// IsStep reports whether the version follows an earlier one of the same program, so that it can have broken or fixed a case.
func (s Standing) IsStep() bool {
	return s.Previous != nil && s.Previous.Engine.Name == s.Run.Engine.Name
}

// referenceTerms are the set's own, but with the newest run's limits if no run has had the set's.
// So someone who gives the same limit to every run finds none of them outdated.
func referenceTerms(set model.Revision, runs []model.Run) model.Terms {
	terms := set.Terms()
	for _, run := range runs {
		if run.Status != model.Complete {
			continue
		}
		if !run.Terms().Unlike(set.Terms()).Has(model.OtherLimits) {
			return set.Terms()
		}
		terms.Limits = run.Terms().Limits
	}
	return terms
}

func standingsAmong(set model.Revision, all []model.Run) []Standing {
	reference := referenceTerms(set, all)
	chosen := make(map[int64]model.Run) // by version
	for _, run := range all {
		if earlier, ok := chosen[run.Engine.ID]; run.Status == model.Complete && (!ok || sameTerms(reference, run) || !sameTerms(reference, earlier)) {
			chosen[run.Engine.ID] = run
		}
	}
	var runs []model.Run
	alike := make(map[model.Terms][]model.Run)
	for _, run := range chosen {
		runs, alike[run.Terms()] = append(runs, run), append(alike[run.Terms()], run)
	}
	scales := make(map[model.Terms]Scale)
	for terms, group := range alike {
		scales[terms] = scaleOf(group[0].Revision.Settings.Objective, group...)
	}
	var standings []Standing
	for _, run := range inVersionOrder(runs) {
		total := scales[run.Terms()].total(run)
		standings = append(standings, Standing{Run: run, Total: total, Mean: total / float64(run.Tally.Total()), Outdated: run.Terms().Unlike(reference)})
	}
	return standings
}

// HistoryOptions steer History.
type HistoryOptions struct {
	Top int // how many cases of each change to list
	// TotalsOnly leaves out what each version changed. No result is read then, so it is as quick on any set.
	TotalsOnly bool
}

// History returns a set's versions in order, with what each changed.
func History(ctx context.Context, archive *store.Store, set model.Revision, options HistoryOptions) ([]Standing, error) {
	all, err := archive.Runs(ctx, model.RunFilter{SetID: set.SetID})
	standings := standingsAmong(set, all)
	if err != nil || options.TotalsOnly {
		return standings, err
	}
	versions, err := archive.Engines(ctx)
	var earlier []model.Run
	for i := range standings {
		s := &standings[i]
		s.Previous = predecessor(earlier, s.Run)
		earlier = append(earlier, s.Run)
		switch {
		case s.Previous == nil:
		case Identical(*s.Previous, s.Run):
			s.Delta, s.Conclusion = &Delta{Ties: s.Run.Tally.Total()}, Same
			s.Delta.Changes[Unchanged] = s.Delta.Ties
		default:
			c, err := Compare(ctx, archive, []model.Run{*s.Previous, s.Run}, CompareOptions{Top: options.Top})
			if err != nil {
				return nil, err
			}
			s.Delta, s.Conclusion, s.OddSigns = c.Runs[1].Delta, c.Conclude(&c.Runs[1]), c.Runs[1].OddSigns
			s.Skipped = versionsBetween(versions, s.Previous.Engine, s.Run.Engine)
		}
	}
	return standings, err
}

// versionsBetween labels the versions that lie between two of one program.
func versionsBetween(versions []model.EngineVersion, older, newer model.EngineVersion) (labels []string) {
	if older.Name != newer.Name {
		return nil
	}
	if newer.Builtin { // they come into the archive only when run
		from, _ := strconv.Atoi(older.Version)
		to, _ := strconv.Atoi(newer.Version)
		for number := from + 1; number < to; number++ {
			labels = append(labels, newer.Name+"@"+strconv.Itoa(number))
		}
		return labels
	}
	for _, version := range versions {
		if version.Name == newer.Name && older.Compare(version) < 0 && version.Compare(newer) < 0 {
			labels = append(labels, version.Label())
		}
	}
	return labels
}

// LeaderboardOptions steer Leaderboard.
type LeaderboardOptions struct {
	// TotalsOnly leaves out Relative and OddSigns, for which every version's results are read.
	TotalsOnly bool
}

// Leaderboard returns a set's versions, ranked.
func Leaderboard(ctx context.Context, archive *store.Store, set model.Revision, options LeaderboardOptions) ([]Standing, error) {
	all, err := archive.Runs(ctx, model.RunFilter{SetID: set.SetID})
	standings := standingsAmong(set, all)
	byTerms := make(map[model.Terms][]*Standing)
	for i, s := range standings {
		byTerms[s.Run.Terms()] = append(byTerms[s.Run.Terms()], &standings[i])
	}
	for _, alike := range byTerms {
		if err == nil && !options.TotalsOnly {
			err = readScores(ctx, archive, alike, all)
		}
	}
	return rank(standings), err
}

// rank orders a set's versions: by points where it has those, and otherwise by accepted cases or by mean score.
// Equal versions share a rank, the faster first. Figures under different terms do not
// compare, so outdated versions come last, each group apart and the latest group first.
func rank(standings []Standing) []Standing {
	newest := make(map[model.Terms]model.Run)
	for _, s := range standings {
		newest[s.Run.Terms()] = slices.MaxFunc([]model.Run{s.Run, newest[s.Run.Terms()]}, model.Run.Compare)
	}
	byMerit := func(a, b Standing) int {
		order := cmp.Or(cmp.Compare(min(a.Outdated, 1), min(b.Outdated, 1)), newest[b.Run.Terms()].Compare(newest[a.Run.Terms()]), comparePoints(b.Run, a.Run))
		if a.Run.Grade.HasPoints && b.Run.Grade.HasPoints && !math.IsInf(merit(a.Run), 0) {
			return order
		}
		if scale := (Scale{Objective: a.Run.Revision.Settings.Objective}); scale.Objective.Scored() {
			order = cmp.Or(order, cmp.Compare(scale.Gain(b.Mean), scale.Gain(a.Mean)))
		}
		return cmp.Or(order, cmp.Compare(b.Run.Tally[model.AC], a.Run.Tally[model.AC]))
	}
	slices.SortStableFunc(standings, func(a, b Standing) int { return cmp.Or(byMerit(a, b), cmp.Compare(a.Run.Time, b.Run.Time)) })
	for i := range standings {
		standings[i].Rank = i + 1
		if i > 0 && byMerit(standings[i-1], standings[i]) == 0 {
			standings[i].Rank = standings[i-1].Rank
		}
	}
	return standings
}

// readScores reads the best known scores once, beside the results of versions under the same terms.
func readScores(ctx context.Context, archive *store.Store, standings []*Standing, all []model.Run) error {
	scale := Scale{Objective: standings[0].Run.Revision.Settings.Objective}
	if !scale.Objective.Scored() {
		return nil
	}
	sources := []source{bestKnown(archive, standings[0].Run, all)}
	for _, s := range standings {
		sources = append(sources, outcomesOf(archive, s.Run, false))
	}
	err := merge(ctx, sources, 1, func(outcomes []*model.Outcome) error {
		best, own := outcomes[0], outcomes[1:]
		for i := range own {
			if own[i] != nil {
				standings[i].Relative += relative(own[i], best)
			}
		}
		scale.oddSigns(own, func(i int) { standings[i].OddSigns.add(own[i].CaseNo) })
		return nil
	})
	for i := range standings {
		standings[i].Relative /= float64(standings[i].Run.Tally.Total())
	}
	return err
}
