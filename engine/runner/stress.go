package runner

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"pzl/importer"
	"pzl/internal/text/human"
	"pzl/store"
	"pzl/store/model"
)

// StressOptions steer Stress.
type StressOptions struct {
	// Target is a stored set, whose checker and limits judge, or else a kind, or else a path to import first.
	Target string
	// Engine is the one to break and Against the reference, each as in Options.Engines.
	// With no reference, that is the kind's built-in, or one of the package's accepted solutions.
	Engine, Against string
	// Generator is a program, as in Options.Engines, and any arguments. It gets a seed after those, and prints an input.
	// A kind that is an engine.Stresser needs none.
	Generator string
	// The search tries seeds from Seed, or 1, until it has tried Count or For has passed. With neither, For is a minute.
	Seed    uint64
	Count   int64
	For     time.Duration
	Order   string // in which the programs read a case's fields; empty for the set's, or with a kind for the one that suits the engine
	Isolate bool
	// Judging goes over the target's own, which it leaves as it is.
	Judging importer.Judging
	// Create makes the archive where nil is given for one, once there is something to keep.
	Create func(context.Context) (*store.Store, error)
	// Control's Cluster and FailFast are not used. Started is told of the search with a RunID of 0.
	Control
}

// Stressed is what came of Stress.
type Stressed struct {
	Engine, Reference string // the second is empty where the checker needs no answers
	Tried, Different  int64  // new cases, and how many of them differ; that count stops at a million
	NextSeed          uint64
	Took              time.Duration
	Scored            bool       // the set ranks by score, which a search for failures does not look at
	Earlier           *model.Run // on the findings that were kept before, if there are any
	Finding           *Finding   // nil if the engine passed them all
}

// Finding is an input on which an engine has failed.
type Finding struct {
	Seed    uint64 // of the case that it was cut from
	Input   []byte // as the program gets it
	Verdict model.Verdict
	Message string
	// Run is the engine's on the set that keeps the findings. This one is the Cases there, and shows at Case.
	// Of a new finding's several cases, none was seen to fail alone.
	Run   model.Run
	Cases model.Span
	Case  int64

	Known     bool  // it was kept before, so there was no search
	Unsteady  bool  // the engine passed it in Run
	FirstSize int64 // in bytes, before it was made smaller
	// Uncut says why it may not be as small as it could be; it is empty if every step was tried.
	Uncut string
}

// Stress makes up cases until an engine fails one. It makes that case small, keeps it in a set beside the
// target, and records the engine's run on that set. It starts with the cases that the set has from before.
// A generator, reference, validator or checker that fails gives an input error. The archive may be nil.
func Stress(ctx context.Context, archive *store.Store, options StressOptions) (done Stressed, err error) {
	options.Control = options.withDefaults()
	options.Cluster, options.FailFast = nil, false
	if options.Count < 0 || options.For < 0 {
		return done, model.Inputf("option Count and option For cannot be negative")
	}
	if err := options.checkSandbox(); err != nil {
		return done, err
	}
	if options.Count == 0 {
		options.For = cmp.Or(options.For, time.Minute)
	}
	s, err := newStress(ctx, archive, options)
	if err != nil {
		return done, err
	}
	defer s.close()
	done = Stressed{Engine: s.engine.label, Scored: s.settings.Objective.Scored() || s.set.Settings.Scoring != nil, NextSeed: cmp.Or(options.Seed, 1)}
	if s.reference != nil {
		done.Reference = s.reference.label
	}
	done.Earlier, done.Finding, err = s.replay(ctx)
	if err != nil || done.Finding != nil {
		return done, err
	}

	s.Started(Start{Label: s.engine.label, Cases: options.Count})
	began := time.Now()
	hunt := &search{stress: s, first: done.NextSeed, seeds: options.Count, lasting: options.For}
	found, err := hunt.run(ctx)
	done.Tried, done.Different, done.NextSeed, done.Took = hunt.tried, int64(len(hunt.seen)), hunt.first+hunt.handedOut, time.Since(began)
	if ctx.Err() != nil {
		s.Notify(fmt.Sprintf("Stopped after %s; to go on: option Seed %d", human.Plural(done.Tried, "case"), hunt.first+hunt.endedAt))
	}
	if err != nil || found == nil {
		return done, cmp.Or(err, hunt.checkVariety())
	}
	if err := s.checkNotSilent(ctx, found); err != nil {
		return done, err
	}
	if done.Tried == int64(hunt.handedOut) { // one case a seed; how far other jobs had got beyond this one is chance
		done.Tried = int64(found.seed()-hunt.first) + 1
	}
	s.Notify(fmt.Sprintf("Seed %d gives %s; making it smaller", found.seed(), found.verdict))
	firstSize := len(s.fileOf(found.cases))
	found, uncut, err := s.shrink(ctx, found, done.NextSeed)
	if err != nil { // what has been found so far is worth keeping
		set, _, keepErr := s.keep(context.WithoutCancel(ctx), found)
		if keepErr == nil {
			s.Notify(fmt.Sprintf("Kept the smallest so far in %s", set.SetName))
		}
		return done, errors.Join(err, keepErr)
	}
	done.Finding, err = s.keepAndRecord(ctx, found)
	if err == nil {
		done.Finding.FirstSize, done.Finding.Uncut = int64(firstSize), uncut
	}
	return done, err
}
