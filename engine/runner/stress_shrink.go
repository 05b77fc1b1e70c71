package runner

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"iter"
	"slices"
	"time"

	"github.com/cespare/xxhash/v2"
	"golang.org/x/sync/errgroup"

	"pzl/engine"
	"pzl/internal/checker"
	"pzl/internal/judge"
	"pzl/internal/text/cuts"
	"pzl/store/model"
)

const (
	// A generic case is first set against so many more seeds, for at most so long.
	moreSeeds, moreSeedsFor = 1000, 5 * time.Second
	shrinkFor               = 30 * time.Second
)

var errShrunkEnough = errors.New("out of time")

// shrink makes a failure as small as it can with the same verdict, and says why it might be smaller yet.
// Even with an error it returns the smallest so far.
func (s *stress) shrink(ctx context.Context, found *failure, nextSeed uint64) (_ *failure, uncut string, err error) {
	if s.generator != nil {
		if err := s.warnIfUnrepeatable(ctx, found); err != nil {
			return found, "", err
		}
	}
	smaller := cuts.OfText
	if own, ok := s.rules.(engine.Stresser); ok {
		smaller = own.Smaller
	} else {
		first := found
		if found, err = s.tryMoreSeeds(ctx, found, nextSeed); err != nil {
			return found, "", err
		}
		if found != first {
			s.Notify(fmt.Sprintf("Among further seeds, %d gives a smaller one", found.seed()))
		}
		uncut, err = s.whyNoCuts(ctx)
		if err != nil || uncut != "" {
			smaller = func([]byte) iter.Seq[[]byte] { return slices.Values([][]byte{}) }
		}
	}
	if err == nil && found.verdict == model.TLE && uncut == "" {
		var done bool
		found, done, err = s.shrinkInHaste(ctx, found, smaller)
		if done {
			return found, "", err
		}
	}
	if err == nil {
		found, err = s.descend(ctx, s.judged, found, smaller)
	}
	if errors.Is(err, errShrunkEnough) {
		return found, fmt.Sprintf("the search for a smaller one ended after %s", shrinkFor), nil
	}
	return found, uncut, err
}

func (s *stress) warnIfUnrepeatable(ctx context.Context, found *failure) error {
	again, err := s.casesFor(ctx, found.seed())
	if !slices.ContainsFunc(again, func(c specimen) bool { return bytes.Equal(c.input, found.cases[found.at].input) }) && ctx.Err() == nil {
		s.Warn(fmt.Sprintf("the generator %s gives another case each time for seed %d, so only the kept case can repeat this", s.generator.label, found.seed()))
	}
	return unlessInput(err)
}

// unlessInput drops the failure of a user's program, where that only rules out one way to a smaller case.
func unlessInput(err error) error {
	if model.IsInput(err) {
		return nil
	}
	return err
}

func (s *stress) tryMoreSeeds(ctx context.Context, found *failure, first uint64) (*failure, error) {
	deadline, end := time.Now().Add(moreSeedsFor), first+moreSeeds
	for first < end && time.Now().Before(deadline) && !s.together {
		hunt := &search{stress: s, first: first, seeds: int64(end - first), lasting: max(1, time.Until(deadline)), rival: found}
		smaller, err := hunt.run(ctx)
		if model.IsInput(err) {
			s.Warn(fmt.Sprintf("the search for a smaller case has stopped: %v", err))
		}
		if err != nil || smaller == nil {
			return found, unlessInput(err)
		}
		found, first = smaller, smaller.seed()+1
	}
	return found, nil
}

// whyNoCuts is empty if validators can vouch for what is cut from a generic case.
func (s *stress) whyNoCuts(ctx context.Context) (string, error) {
	if !s.rules.Traits().Opaque {
		return "the kind has no way to cut a case down", nil
	}
	if len(s.validators) == 0 {
		return "lines and tokens are cut only where an input validator vouches for the rest; option Validators gives one", nil
	}
	if i := slices.IndexFunc(s.validators, func(v *checker.Validator) bool { return v.Unusable != "" }); i >= 0 {
		return fmt.Sprintf("the validator %s cannot vouch for cuts here", s.validators[i].Name), nil
	}
	err := s.validate(ctx, specimen{input: []byte("\x01 ~junk~ -\n\n \n")})
	if err == nil {
		return "the validators accept junk, and so cannot vouch for cuts", nil
	}
	return "", unlessInput(err)
}

// shrinkInHaste takes an engine that outlasts a short limit to be in an endless loop. Only the real limit confirms that.
func (s *stress) shrinkInHaste(ctx context.Context, found *failure, smaller func([]byte) iter.Seq[[]byte]) (_ *failure, done bool, _ error) {
	task, patience := s.task, 100*time.Millisecond+4*time.Duration(s.quickest.Load())
	if 2*patience > task.Settings.Limits.Time {
		return found, false, nil
	}
	task.Settings.Limits.Time, task.Settings.Limits.Wall = patience, 3*patience
	hasty, err := s.newJudge(ctx, task)
	if err != nil {
		return found, false, err
	}
	lead, stopped := s.descend(ctx, hasty, found, smaller)
	if stopped != nil && !errors.Is(stopped, errShrunkEnough) {
		return found, false, stopped
	}
	if lead == found {
		return found, stopped == nil, nil
	}
	_, confirmed, err := s.try(ctx, s.judged, lead.cases)
	if confirmed == nil || confirmed.verdict != model.TLE {
		return found, false, unlessInput(err)
	}
	return confirmed, stopped == nil, nil
}

// descent takes step after step to a smaller failure.
type descent struct {
	*stress
	engine   *judge.Judge
	best     *failure
	passed   map[uint64]bool // the steps that were no good, by their digests
	deadline time.Time
}

// descend drops cases from a sequence and makes each case smaller, until neither gets any further.
func (s *stress) descend(ctx context.Context, engine *judge.Judge, found *failure, smaller func([]byte) iter.Seq[[]byte]) (*failure, error) {
	d := &descent{s, engine, found, map[uint64]bool{}, time.Now().Add(shrinkFor)}
	for before := (*failure)(nil); before != d.best; {
		before = d.best
		err := d.follow(ctx, cuts.OfList)
		for i := 0; i < len(d.best.cases) && err == nil; i++ {
			err = d.follow(ctx, func(cases []specimen) iter.Seq[[]specimen] { return withEach(cases, i, smaller(cases[i].input)) })
		}
		if err != nil {
			return d.best, err
		}
	}
	return d.best, nil
}

// withEach yields the cases with each of some inputs in turn at one place.
func withEach(cases []specimen, place int, inputs iter.Seq[[]byte]) iter.Seq[[]specimen] {
	return func(yield func([]specimen) bool) {
		for input := range inputs {
			changed := slices.Clone(cases)
			changed[place] = specimen{seed: cases[place].seed, input: input}
			if !yield(changed) {
				return
			}
		}
	}
}

func (d *descent) follow(ctx context.Context, steps func([]specimen) iter.Seq[[]specimen]) error {
	for {
		next, err := d.firstFailing(ctx, steps(d.best.cases))
		if next == nil {
			return err
		}
		d.best = next
	}
}

// firstFailing tries as many steps at once as there are jobs, and takes the earliest that keeps the verdict.
func (d *descent) firstFailing(ctx context.Context, steps iter.Seq[[]specimen]) (*failure, error) {
	var round [][]specimen
	for cases := range steps {
		if time.Now().After(d.deadline) {
			return nil, errShrunkEnough
		}
		if d.passed[xxhash.Sum64(d.fileOf(cases))] {
			continue
		}
		round = append(round, cases)
		if len(round) < d.Jobs {
			continue
		}
		if found, err := d.tryAll(ctx, round); found != nil || err != nil {
			return found, err
		}
		round = nil
	}
	return d.tryAll(ctx, round)
}

func (d *descent) tryAll(ctx context.Context, round [][]specimen) (first *failure, err error) {
	found := make([]*failure, len(round))
	var jobs errgroup.Group
	for i, cases := range round {
		jobs.Go(func() (err error) {
			found[i], err = d.tryStep(ctx, cases)
			return unlessInput(err)
		})
	}
	if err := errors.Join(jobs.Wait(), ctx.Err()); err != nil {
		return nil, err
	}
	for i, f := range slices.Backward(found) {
		if f == nil {
			d.passed[xxhash.Sum64(d.fileOf(round[i]))] = true
		} else {
			first = f
		}
	}
	return first, nil
}

func (d *descent) tryStep(ctx context.Context, cases []specimen) (*failure, error) {
	if err := d.prepare(ctx, cases); err != nil {
		return nil, err
	}
	_, found, err := d.try(ctx, d.engine, cases)
	if found == nil || found.verdict != d.best.verdict {
		return nil, err
	}
	if err := d.vouch(ctx, found.cases[found.at]); err != nil {
		return nil, err
	}
	return found, nil
}
