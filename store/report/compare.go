// Package report works out how runs compare: Compare, Gate, History and Leaderboard. It only reads
// the archive, and gives figures, never sentences; wording them is the caller's.
package report

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"time"

	"pzl/internal/stats"
	"pzl/store"
	"pzl/store/model"
)

// Comparison is some runs of one set, on the cases that all of them have.
type Comparison struct {
	Set    string
	Scale  Scale
	Shared int64
	Runs   []Figures // the baseline first
	By     Breakdown
	Slices []Slice
	// OneSided says that By is a metric which not every run has.
	OneSided bool
}

// Figures are one run's, over the cases being compared.
type Figures struct {
	Run      model.Run
	Tally    model.Tally
	Scored   int64
	Total    float64 // of Scale.Value
	Time     time.Duration
	relative float64
	logs     float64
	Delta    *Delta    // nil for the baseline
	OddSigns CaseCount // cases whose score has a sign that no other run's has there
}

// Delta is how a run stands against the baseline.
type Delta struct {
	Changes [Regressed + 1]int64 // cases, by Change
	// Uncompared counts the cases whose two results say nothing of each other. Unlike has all that differed in any case's terms.
	Uncompared int64
	Unlike     model.Mismatch
	// Wins, ties and losses are of the other cases. They go by score in a scored set and by verdict in an exact one.
	Wins, Ties, Losses int64
	timing             stats.Timing
	cutOff             int64
	scores             [len(rankings)]stats.Paired
	rankBy             model.RankBy

	// Examples has the first cases of each Change but Unchanged. Gains and Drops
	// have the largest changes of score, those to or from a failure first.
	Examples     [Regressed + 1][]Difference
	Gains, Drops []Difference
	// Groups are those whose verdict or points changed, where the two runs' points compare.
	Groups []GradeChange
}

// CompareOptions say what to gather beside the figures.
type CompareOptions struct {
	Top int       // the length of each list in a Delta
	By  Breakdown // empty for none
	// RankBy stands in for the set's own ranking, unless it is empty.
	RankBy model.RankBy
	// NoRelative leaves out Figures.Relative, for which the results of all the set's runs are read.
	NoRelative bool
	// Visit, unless nil, sees every shared case of every later run, in order of case identity.
	// The run is an index into Comparison.Runs, and the Difference is reused.
	Visit func(run int, d *Difference) error
}

// Compare sets runs against the first, in one pass and constant memory.
func Compare(ctx context.Context, archive *store.Store, runs []model.Run, options CompareOptions) (*Comparison, error) {
	if err := checkComparable(runs); err != nil {
		return nil, err
	}
	last := runs[len(runs)-1].Revision
	rankBy, err := rankingFor(ctx, archive, last, options.RankBy)
	if err != nil {
		return nil, err
	}
	c := newComparer(runs, rankBy, options)
	if c.slicer, err = newSlicer(ctx, archive, runs, options.By); err != nil {
		return nil, err
	}
	var sources []source
	sources, c.bestOf, err = outcomeSources(ctx, archive, runs, c.Scale.Objective.Scored() && !options.NoRelative, options.By == BySize)
	if err != nil {
		return nil, err
	}
	if err := merge(ctx, sources, len(runs), c.add); err != nil {
		return nil, err
	}
	c.By, c.Slices, c.OneSided = options.By, c.slicer.sorted(), c.slicer.oneSided
	err = c.compareGroups(ctx, archive)
	for _, f := range c.Runs[1:] {
		err = cmp.Or(err, placeExamples(ctx, archive, f.Run.Revision, f.Delta))
	}
	return c.Comparison, err
}

// comparer gathers a Comparison case by case.
type comparer struct {
	*Comparison
	options     CompareOptions
	slicer      *slicer
	bestOf      []int // as outcomeSources gives it
	pairs       []pairing
	differences []Difference
}

func newComparer(runs []model.Run, rankBy model.RankBy, options CompareOptions) *comparer {
	scale := scaleOf(runs[len(runs)-1].Revision.Settings.Objective, rankBy, runs...)
	c := &comparer{
		Comparison: &Comparison{Set: runs[0].Revision.SetName, Scale: scale, Runs: newFigures(runs)},
		options:    options, slicer: &slicer{}, differences: make([]Difference, len(runs)),
	}
	for _, run := range runs {
		c.pairs = append(c.pairs, pair(runs[0], run))
	}
	return c
}

// add takes one case's outcomes: each run's, and then any best known ones.
func (c *comparer) add(outcomes []*model.Outcome) error {
	scale, own := c.Scale, outcomes[:len(c.Runs)]
	c.Shared++
	scale.oddSigns(own, func(i int) { c.Runs[i].OddSigns.add(own[i].CaseNo) })
	slice := c.slicer.of(own[len(own)-1])
	var bestHere, bestKnown *model.Outcome
	for i := range own {
		c.pairs[i].describe(&c.differences[i], own[0], own[i], scale)
		if c.differences[i].Compares {
			bestHere = scale.better(bestHere, own[i])
		}
	}
	for i := range own {
		d := &c.differences[i]
		if i > 0 { // the baseline has no Delta
			scale.weigh(d, bestHere)
		}
		if c.bestOf != nil {
			bestKnown = outcomes[c.bestOf[i]]
		}
		c.Runs[i].add(scale, d, bestKnown, c.options.Top)
		if slice != nil {
			slice.Runs[i].add(scale, d, bestKnown, 0)
		}
		if i > 0 && c.options.Visit != nil {
			if err := c.options.Visit(i, d); err != nil {
				return err
			}
		}
	}
	return nil
}

func checkComparable(runs []model.Run) error {
	if len(runs) < 2 {
		return model.Inputf("a comparison needs two or more runs, the baseline first")
	}
	for _, run := range runs {
		if run.Revision.SetID != runs[0].Revision.SetID {
			return model.Inputf("run %d is of %s and run %d is of %s; only runs of one set can be compared",
				runs[0].ID, runs[0].Revision.SetName, run.ID, run.Revision.SetName)
		}
	}
	return nil
}

// outcomeSources has one source a run. WithBest, those of the best known scores follow, and bestOf says which is each run's.
func outcomeSources(ctx context.Context, archive *store.Store, runs []model.Run, withBest, withCases bool) (sources []source, bestOf []int, _ error) {
	withCases = withCases || !sameTerms(runs[0].Terms(), runs...)
	for _, run := range runs {
		sources = append(sources, outcomesOf(archive, run, withCases))
	}
	if !withBest {
		return sources, nil, nil
	}
	all, err := archive.Runs(ctx, model.RunFilter{SetID: runs[0].Revision.SetID})
	for _, run := range runs {
		if earlier := slices.IndexFunc(runs, func(other model.Run) bool { return sameTerms(run.Terms(), other) }); earlier < len(bestOf) {
			bestOf = append(bestOf, bestOf[earlier])
			continue
		}
		bestOf, sources = append(bestOf, len(sources)), append(sources, bestKnown(archive, run, all))
	}
	return sources, bestOf, err
}

func newFigures(runs []model.Run) []Figures {
	figures := make([]Figures, len(runs))
	for i, run := range runs {
		figures[i].Run = run
		if i > 0 {
			figures[i].Delta = &Delta{}
		}
	}
	return figures
}

func (f *Figures) add(scale Scale, d *Difference, best *model.Outcome, top int) {
	f.Tally[d.After.Verdict]++
	f.Total += scale.Value(&d.After)
	f.Time += d.After.Time
	if scale.Objective.Scored() {
		f.relative += relative(&d.After, best)
		f.logs += scale.logValue(&d.After)
	}
	if d.After.HasScore {
		f.Scored++
	}
	if f.Delta != nil {
		f.Delta.add(scale, d, top)
	}
}

func (v *Delta) add(scale Scale, d *Difference, top int) {
	v.Changes[d.Change]++
	v.timing.Add(d.Before.Time, d.After.Time)
	if d.CutOff {
		v.cutOff++
	}
	if d.Change != Unchanged {
		v.Examples[d.Change] = keepTop(v.Examples[d.Change], d, top, byCaseNumber)
	}
	v.Unlike |= d.Unlike
	if !d.Compares {
		v.Uncompared++
		return
	}
	gain := d.Gain
	if scale.Objective.Scored() {
		for i, change := range d.changes {
			v.scores[i].Add(change)
		}
		v.rankBy, gain = scale.RankBy, scale.Gain(d.Delta)
	}
	switch {
	case d.Change == Fixed || gain > 0:
		v.Wins++
		if scale.Objective.Scored() {
			v.Gains = keepTop(v.Gains, d, top, byLargestChange)
		}
	case d.Change == Regressed || gain < 0:
		v.Losses++
		if scale.Objective.Scored() {
			v.Drops = keepTop(v.Drops, d, top, byLargestChange)
		}
	default:
		v.Ties++
	}
}

// Cases is how many the figures cover.
func (f *Figures) Cases() int64 { return f.Tally.Total() }

// Unshared is how many of the run's results were left out because another run lacks their case.
func (f *Figures) Unshared() int64 { return f.Run.Tally.Total() - f.Cases() }

// Mean is the mean of Scale.Value.
func (f *Figures) Mean() float64 { return f.Total / float64(max(f.Cases(), 1)) }

// Relative is, in a scored set, the mean share of the best score known for each case.
func (f *Figures) Relative() float64 { return f.relative / float64(max(f.Cases(), 1)) }

// GeometricMean is, in a scored set, what ranking by logarithms goes by.
func (c *Comparison) GeometricMean(f *Figures) float64 {
	return c.Scale.geometricMean(f.logs / float64(max(f.Cases(), 1)))
}

// placeExamples gives a file and a line to the listed cases of some runs of one list of cases.
func placeExamples(ctx context.Context, archive *store.Store, revision model.Revision, deltas ...*Delta) error {
	listed := make(map[int64][]*Difference)
	for _, v := range deltas {
		for _, list := range append(v.Examples[:], v.Gains, v.Drops) {
			for i := range list {
				listed[list[i].After.CaseNo] = append(listed[list[i].After.CaseNo], &list[i])
			}
		}
	}
	if len(listed) == 0 {
		return nil
	}
	return archive.Places(ctx, revision, slices.Collect(maps.Keys(listed)), func(no int64, file string, line int64) {
		for _, d := range listed[no] {
			d.File, d.Line = file, line
		}
	})
}

// Identical reports, without reading their results, that two runs compare on every case and did the same.
func Identical(a, b model.Run) bool {
	return a.Repeats == nil && b.Repeats == nil && sameTerms(a.Terms(), b) && a.Tally == b.Tally && a.Checksum == b.Checksum && a.Tally[model.JE]+a.Tally[model.TLE] == 0
}

// CaseCount is some cases of a run.
type CaseCount struct {
	Count int64
	First int64 // the lowest of their numbers
}

func (c *CaseCount) add(caseNo int64) {
	if c.Count == 0 || caseNo < c.First {
		c.First = caseNo
	}
	c.Count++
}
