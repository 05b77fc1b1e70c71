package report

import (
	"fmt"
	"slices"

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

// entrantOf is the same text for the runs of one version with the same parameters.
func entrantOf(run model.Run) string {
	return fmt.Sprint(run.Engine.ID, run.Ambient, sortedParams(run))
}

// byEntrant keeps each entrant's runs in their order.
func byEntrant(runs []model.Run) map[string][]model.Run {
	groups := make(map[string][]model.Run)
	for _, run := range runs {
		entrant := entrantOf(run)
		groups[entrant] = append(groups[entrant], run)
	}
	return groups
}

func standingsAmong(set model.Revision, all []model.Run) []Standing {
	reference := referenceTerms(set, all)
	var runs []model.Run
	for _, own := range byEntrant(all) {
		var chosen *model.Run
		for i, run := range own {
			if run.Status == model.Complete && (chosen == nil || sameTerms(reference, run) || !sameTerms(reference, *chosen)) {
				chosen = &own[i]
			}
		}
		if chosen != nil {
			runs = append(runs, withRepeats(*chosen, own))
		}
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
	standings = slices.Grow(standings, len(runs))
	for _, run := range runs {
		s := Standing{Run: run, Outdated: run.Terms().Unlike(reference), scale: scales[run.Terms()]}
		s.Total = s.scale.total(run)
		s.Mean = s.Total / float64(max(run.Tally.Total(), 1))
		standings = append(standings, s)
	}
	return standings
}
