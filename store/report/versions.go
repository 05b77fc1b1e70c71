package report

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strconv"

	"pzl/store"
	"pzl/store/model"
)

// Standing is the figures on a set of one engine version with one choice of parameters: from its newest
// complete run under the reference terms or, if it has none, under any. A repeat brings the others with it.
type Standing struct {
	Run   model.Run
	Total float64 // of Scale.Value, among the versions under the same terms
	Mean  float64
	// Outdated is how its terms differ from the reference, if they do.
	Outdated model.Mismatch

	// Leaderboard sets these.
	Rank                    int
	Relative, GeometricMean float64 // in a scored set
	OddSigns                CaseCount

	// History sets these, for each version but the first.
	Previous   *model.Run
	Delta      *Delta
	Conclusion Conclusion
	// Skipped are the program's versions since Previous, which have no complete run of the set.
	Skipped []string

	scale Scale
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
		// A run of chosen cases, as of a check's margin, is complete only by chance, and outdates no other.
		if len(run.Selection) == 0 || terms == set.Terms() {
			terms.Limits = run.Terms().Limits
		}
	}
	return terms
}

func standingsAmong(set model.Revision, all []model.Run) []Standing {
	reference := referenceTerms(set, all)
	chosen := make(map[string]model.Run)
	for _, run := range all {
		entrant := fmt.Sprint(run.Engine.ID, run.Ambient, sortedParams(run))
		if earlier, ok := chosen[entrant]; run.Status == model.Complete && (!ok || sameTerms(reference, run) || !sameTerms(reference, earlier)) {
			chosen[entrant] = run
		}
	}
	runs := slices.Collect(maps.Values(chosen))
	for i := range runs {
		runs[i] = withRepeats(runs[i], all)
	}
	return standingsOf(inVersionOrder(runs), reference, set.Settings.RankBy)
}

func standingsOf(runs []model.Run, reference model.Terms, rankBy model.RankBy) (standings []Standing) {
	alike := make(map[model.Terms][]model.Run)
	for _, run := range runs {
		alike[run.Terms()] = append(alike[run.Terms()], run)
	}
	scales := make(map[model.Terms]Scale)
	for terms, group := range alike {
		scales[terms] = scaleOf(group[0].Revision.Settings.Objective, rankBy, group...)
	}
	for _, run := range runs {
		s := Standing{Run: run, Outdated: run.Terms().Unlike(reference), scale: scales[run.Terms()]}
		s.Total = s.scale.total(run)
		s.Mean = s.Total / float64(max(run.Tally.Total(), 1))
		standings = append(standings, s)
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
			c, err := Compare(ctx, archive, []model.Run{*s.Previous, s.Run}, CompareOptions{Top: options.Top, NoRelative: true})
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
