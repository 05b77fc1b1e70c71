package runner

import (
	"cmp"
	"context"
	"slices"
	"sync"
	"time"

	"github.com/cespare/xxhash/v2"

	"pzl/store/model"
)

const (
	// The most seeds whose cases go to one process: a generator may print many for each.
	mostOwnSeeds, mostGeneratedSeeds = 256, 16
	mostCounted                      = 1_000_000
)

// search tries seeds in order, on all jobs. Its finding is that of the lowest seed, at any number of jobs.
type search struct {
	*stress
	first   uint64
	seeds   int64         // 0 for no bound
	lasting time.Duration // 0 for no bound
	// rival, unless nil, is an earlier finding. Only smaller cases are tried, and only its verdict counts.
	rival *failure

	mutex     sync.Mutex
	deadline  time.Time
	handedOut uint64
	most      uint64
	tried     int64
	seen      map[uint64]struct{}
	endedAt   uint64 // the place of the seeds that gave found or err
	found     *failure
	err       error
}

func (h *search) run(ctx context.Context) (*failure, error) {
	h.deadline, h.seen, h.most = time.Now().Add(h.lasting), map[uint64]struct{}{}, 1
	if h.together && h.generate == nil {
		h.most = mostOwnSeeds
	} else if h.together {
		h.most = mostGeneratedSeeds
	}
	var jobs sync.WaitGroup
	for range h.Jobs {
		jobs.Go(func() {
			for place, count := h.take(); count > 0; place, count = h.take() {
				cases, found, err := h.trySeeds(ctx, h.first+place, count)
				h.note(place, cases, found, cmp.Or(ctx.Err(), err))
			}
		})
	}
	jobs.Wait()
	return h.found, cmp.Or(ctx.Err(), h.err)
}

// take hands out the next seeds: one at first, and then more and more for one process.
func (h *search) take() (place, count uint64) {
	h.mutex.Lock()
	defer h.mutex.Unlock()
	place = h.handedOut
	if h.found != nil || h.err != nil || h.lasting > 0 && place > 0 && time.Now().After(h.deadline) {
		return place, 0
	}
	count = max(1, min(place/4, h.most))
	if h.seeds > 0 {
		count = min(count, uint64(h.seeds)-place)
	}
	h.handedOut += count
	return place, count
}

func (h *search) note(place uint64, cases []specimen, found *failure, err error) {
	h.mutex.Lock()
	defer h.mutex.Unlock()
	if (found != nil || err != nil) && (h.found == nil && h.err == nil || place < h.endedAt) {
		h.endedAt, h.found, h.err = place, found, err
	}
	if err != nil || h.rival != nil {
		return
	}
	h.tried += int64(len(cases))
	for _, c := range cases[:min(len(cases), mostCounted-len(h.seen))] {
		h.seen[xxhash.Sum64(c.input)] = struct{}{}
	}
	var tally model.Tally
	tally[model.AC] = h.tried
	h.Progress(tally)
}

func (h *search) trySeeds(ctx context.Context, first, count uint64) (cases []specimen, _ *failure, _ error) {
	for seed := range count {
		some, err := h.casesFor(ctx, first+seed)
		if err != nil {
			return nil, nil, err
		}
		cases = append(cases, some...)
	}
	if h.rival != nil && len(cases[0].input) >= len(h.rival.cases[0].input) {
		return nil, nil, nil
	}
	if err := h.prepare(ctx, cases); err != nil {
		return nil, nil, err
	}
	results, found, err := h.try(ctx, h.judged, cases)
	if found != nil && len(found.cases) > 1 {
		found, err = h.isolate(ctx, found, results)
	}
	if found == nil || h.rival != nil && found.verdict != h.rival.verdict {
		return cases, nil, err
	}
	if err := h.vouch(ctx, found.cases[found.at]); err != nil {
		return nil, nil, err
	}
	return cases, found, nil
}

// isolate looks among the failed cases of one process for one that also fails alone.
func (h *search) isolate(ctx context.Context, whole *failure, results []model.Result) (*failure, error) {
	for i := range results {
		if results[i].Verdict == model.AC {
			continue
		}
		if _, found, err := h.try(ctx, h.judged, whole.cases[i:i+1]); err != nil || found != nil {
			return found, err
		}
	}
	return h.unlessOnlySlow(ctx, whole)
}

// unlessOnlySlow gives nil for a process that ran out of time for the sum of its cases. No judge has promised so many.
func (h *search) unlessOnlySlow(ctx context.Context, whole *failure) (*failure, error) {
	if whole.verdict != model.TLE || len(whole.cases) == 1 {
		return whole, nil
	}
	limits, half := h.task.Settings.Limits, (len(whole.cases)+1)/2
	var cpu, wall time.Duration
	for cases := range slices.Chunk(whole.cases, half) {
		results, found, err := h.try(ctx, h.judged, cases)
		if found != nil {
			found, err = h.unlessOnlySlow(ctx, found)
		}
		if err != nil || found != nil {
			return found, err
		}
		for _, r := range results {
			cpu, wall = cpu+r.Time, wall+r.Process.Wall
		}
	}
	if cpu < limits.Time/2 && wall < limits.Wall/2 {
		return whole, nil
	}
	h.mutex.Lock()
	defer h.mutex.Unlock()
	h.most = max(1, min(h.most, uint64(half/2)))
	return nil, nil
}

// checkVariety refuses to let one case pass for many.
func (h *search) checkVariety() error {
	if h.generator == nil || h.handedOut < 10 || len(h.seen) > 1 {
		return nil
	}
	return model.Inputf("the generator %s printed the same case for all %d seeds; it is to take its last argument as the seed", h.generator.label, h.handedOut)
}
