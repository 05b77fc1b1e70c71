package report

import (
	"context"
	"runtime"
	"slices"
	"strconv"

	"golang.org/x/sync/errgroup"

	"pzl/store"
	"pzl/store/model"
)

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
	if err != nil {
		return nil, err
	}
	var steps []*Standing // those whose results must be read
	earlier := make([]model.Run, 0, len(standings))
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
			s.Skipped, steps = versionsBetween(versions, s.Previous.Engine, s.Run.Engine), append(steps, s)
		}
	}
	if err := compareSteps(ctx, archive, steps, options.Top); err != nil {
		return nil, err
	}
	return standings, nil
}

// maxWalkers bounds the memory of a history on a machine with many cores.
const maxWalkers = 4

// compareSteps sets each standing against its Previous, with a stretch of them for each core.
func compareSteps(ctx context.Context, archive *store.Store, steps []*Standing, top int) error {
	if len(steps) == 0 {
		return nil
	}
	set, err := archive.Set(ctx, steps[0].Run.Revision.SetName)
	if err != nil {
		return err
	}
	group, ctx := errgroup.WithContext(ctx)
	walkers := min(runtime.GOMAXPROCS(0), maxWalkers)
	for stretch := range slices.Chunk(steps, (len(steps)+walkers-1)/walkers) {
		w := walker{archive: archive, rankBy: set.Settings.RankBy, top: top}
		group.Go(func() error { return w.walk(ctx, stretch) })
	}
	return group.Wait()
}

// walker compares one step after another. A step's later run is mostly the next one's earlier, so it is read only once.
type walker struct {
	archive       *store.Store
	rankBy        model.RankBy
	top           int
	before, after heldRun
}

func (w *walker) walk(ctx context.Context, steps []*Standing) error {
	deltas, revisions := make(map[int64][]*Delta), make(map[int64]model.Revision)
	for _, s := range steps {
		c, err := w.compare(ctx, []model.Run{*s.Previous, s.Run})
		if err != nil {
			return err
		}
		s.Delta, s.Conclusion, s.OddSigns = c.Runs[1].Delta, c.Conclude(&c.Runs[1]), c.Runs[1].OddSigns
		list := s.Run.Revision.ListID
		deltas[list], revisions[list] = append(deltas[list], s.Delta), s.Run.Revision
	}
	for list, revision := range revisions {
		if err := placeExamples(ctx, w.archive, revision, deltas[list]...); err != nil {
			return err
		}
	}
	return nil
}

// compare is Compare of two runs, but for the places of its examples.
func (w *walker) compare(ctx context.Context, runs []model.Run) (_ *Comparison, err error) {
	c := newComparer(runs, w.rankBy, CompareOptions{Top: w.top})
	if alike := sameTerms(runs[0].Terms(), runs[1]); alike && canHold(runs[0]) && canHold(runs[1]) {
		err = w.hold(ctx, runs[0], runs[1])
		if err == nil {
			err = intersect([]*cursor{cursorOver(w.before.outcomes), cursorOver(w.after.outcomes)}, 2, c.add)
		}
	} else {
		err = merge(ctx, []source{outcomesOf(w.archive, runs[0], !alike), outcomesOf(w.archive, runs[1], !alike)}, 2, c.add)
	}
	if err != nil {
		return nil, err
	}
	return c.Comparison, c.compareGroups(ctx, w.archive)
}

func (w *walker) hold(ctx context.Context, before, after model.Run) error {
	if w.after.id == before.ID {
		w.before, w.after = w.after, w.before
	}
	if err := w.before.read(ctx, w.archive, before); err != nil {
		return err
	}
	return w.after.read(ctx, w.archive, after)
}

// heldRun is all the outcomes of a run.
type heldRun struct {
	id       int64
	outcomes []model.Outcome
}

// maxHeld results take about 2 MB.
const maxHeld = 16 * chunkLength

func canHold(run model.Run) bool { return run.Tally.Total()*int64(len(repeatsOf(run))) <= maxHeld }

func (h *heldRun) read(ctx context.Context, archive *store.Store, run model.Run) error {
	if h.id == run.ID {
		return nil
	}
	h.id, h.outcomes = run.ID, h.outcomes[:0]
	return outcomesOf(archive, run, false)(ctx, func(o model.Outcome) error {
		h.outcomes = append(h.outcomes, o)
		return nil
	})
}

// versionsBetween labels the versions that lie between two of one program, given all from the oldest to the newest.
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
	from, _ := slices.BinarySearchFunc(versions, older, model.EngineVersion.Compare)
	to, _ := slices.BinarySearchFunc(versions, newer, model.EngineVersion.Compare)
	for _, version := range versions[from:max(from, to)] {
		if version.Name == newer.Name && version.ID != older.ID {
			labels = append(labels, version.Label())
		}
	}
	return labels
}
