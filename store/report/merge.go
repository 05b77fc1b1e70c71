package report

import (
	"cmp"
	"context"
	"errors"

	"golang.org/x/sync/errgroup"

	"pzl/store"
	"pzl/store/model"
)

// source is a scan of outcomes in order of case identity.
type source func(ctx context.Context, visit func(model.Outcome) error) error

func outcomesOf(archive *store.Store, run model.Run, withCases bool) source {
	if run.Repeats != nil {
		return meanOutcomes(archive, run.Repeats, withCases)
	}
	return func(ctx context.Context, visit func(model.Outcome) error) error {
		return archive.Outcomes(ctx, run, withCases, visit)
	}
}

func casesOf(archive *store.Store, revision model.Revision, withTerms bool) source {
	return func(ctx context.Context, visit func(model.Outcome) error) error {
		return archive.CaseTerms(ctx, revision, withTerms, visit)
	}
}

// cursor reads a source that runs in its own goroutine, a chunk ahead.
type cursor struct {
	chunks chan []model.Outcome
	spare  chan []model.Outcome
	chunk  []model.Outcome
	at     int
}

const chunkLength = 1024

// cursorOver reads outcomes that are all in memory.
func cursorOver(outcomes []model.Outcome) *cursor {
	c := &cursor{chunks: make(chan []model.Outcome), chunk: outcomes}
	close(c.chunks)
	return c
}

func (c *cursor) fill(ctx context.Context, scan source) error {
	defer close(c.chunks)
	var chunk []model.Outcome
	send := func() error {
		select {
		case c.chunks <- chunk:
		case <-ctx.Done():
			return ctx.Err()
		}
		select {
		case chunk = <-c.spare:
		default:
			chunk = nil
		}
		return nil
	}
	err := scan(ctx, func(o model.Outcome) error {
		chunk = append(chunk, o)
		if len(chunk) == chunkLength {
			return send()
		}
		return nil
	})
	if err != nil {
		return err
	}
	return send()
}

// seek moves to the first outcome with at least this id, and returns nil at the end.
func (c *cursor) seek(id int64) *model.Outcome {
	for {
		for ; c.at < len(c.chunk); c.at++ {
			if c.chunk[c.at].CaseID >= id {
				return &c.chunk[c.at]
			}
		}
		select {
		case c.spare <- c.chunk[:0]:
		default:
		}
		var open bool
		c.at = 0
		c.chunk, open = <-c.chunks
		if !open {
			return nil
		}
	}
}

// merge calls visit for each case that all the required sources have, with an outcome from
// each source. The sources after them are optional, and give nil for a case that they lack.
func merge(ctx context.Context, sources []source, required int, visit func([]*model.Outcome) error) error {
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	group, scanning := errgroup.WithContext(ctx)
	cursors := make([]*cursor, len(sources))
	for i, scan := range sources {
		cursors[i] = &cursor{chunks: make(chan []model.Outcome, 4), spare: make(chan []model.Outcome, 6)}
		group.Go(func() error { return cursors[i].fill(scanning, scan) })
	}
	err := intersect(cursors, required, visit)
	interrupted := ctx.Err()
	stop() // the other sources may have cases left that no longer matter
	if scanErr := group.Wait(); scanErr != nil && !errors.Is(scanErr, context.Canceled) {
		return scanErr
	}
	return cmp.Or(err, interrupted)
}

// intersect ends when a required cursor does.
func intersect(cursors []*cursor, required int, visit func([]*model.Outcome) error) error {
	outcomes := make([]*model.Outcome, len(cursors))
	for id := int64(0); ; id++ {
		for agreed, i := 0, 0; agreed < required; i++ {
			if i == required {
				i = 0
			}
			outcomes[i] = cursors[i].seek(id)
			if outcomes[i] == nil {
				return nil
			}
			agreed++
			if outcomes[i].CaseID > id {
				id, agreed = outcomes[i].CaseID, 1
			}
		}
		for i := required; i < len(cursors); i++ {
			outcomes[i] = cursors[i].seek(id)
			if outcomes[i] != nil && outcomes[i].CaseID != id {
				outcomes[i] = nil
			}
		}
		if err := visit(outcomes); err != nil {
			return err
		}
	}
}
