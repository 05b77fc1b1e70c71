package runner

import (
	"cmp"
	"context"
	"math/rand/v2"
	"slices"

	"pzl/internal/judge"
	"pzl/store/model"
)

// shuffle is a run's batches in a seeded order. That is the same for every run, so that stopped ones share their cases.
type shuffle struct {
	batches []model.Selection
	place   []int32 // of each case's batch, by the case's number
	taken   int     // batches so far
	cases   int64   // in them
}

func (s *session) newShuffle(ctx context.Context, e *entrant) (*shuffle, error) {
	task := judge.Task{Kind: s.set.Kind, Program: e.program, Settings: s.set.Settings, Isolate: s.Isolate}
	size, err := task.Batching()
	if err != nil {
		return nil, err
	}
	order := &shuffle{place: make([]int32, s.set.Cases+1)}
	all := func(*model.Case) bool { return true }
	f := &feeder{store: s.archive, revision: s.set, selection: e.cases, size: size, belongs: all, pending: all}
	err = f.cut(ctx, func(batch judge.Batch) error {
		spans := make([]model.Span, len(batch.Cases))
		for i, c := range batch.Cases {
			spans[i] = model.Span{First: c.No, Last: c.No}
		}
		order.batches = append(order.batches, model.SelectionOf(spans))
		return nil
	})
	// A batch draws its lot by its own number, so cases that are added at the end leave the order of the others alone.
	lot := func(batch model.Selection) uint64 { return rand.NewPCG(1, uint64(batch[0].First)).Uint64() }
	slices.SortFunc(order.batches, func(a, b model.Selection) int { return cmp.Compare(lot(a), lot(b)) })
	for place, batch := range order.batches {
		for _, span := range batch {
			for no := span.First; no <= span.Last; no++ {
				order.place[no] = int32(place)
			}
		}
	}
	return order, err
}

// take returns the next batches, enough to bring the cases taken up to a count.
func (order *shuffle) take(count int64) model.Selection {
	var spans []model.Span
	for ; !order.done() && order.cases < count; order.taken++ {
		batch := order.batches[order.taken]
		spans, order.cases = append(spans, batch...), order.cases+batch.Count(int64(len(order.place)))
	}
	return model.SelectionOf(spans)
}

func (order *shuffle) done() bool { return order.taken == len(order.batches) }
