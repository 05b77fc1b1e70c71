package runner

import (
	"cmp"
	"context"

	"pzl/engine"
	"pzl/engine/registry"
	"pzl/importer"
	"pzl/internal/judge"
	"pzl/store"
	"pzl/store/model"
)

// BlessOptions steer Bless.
type BlessOptions struct {
	Engine  string // as in Options.Engines
	Limits  model.Limits
	Jobs    int // 0 for all cores
	Sandbox model.Sandbox
	Events
}

// Blessed is what came of Bless.
type Blessed struct {
	Set    model.Revision
	Engine model.EngineVersion // zero if every case had an answer
	Cases  int64
}

// Bless gives each case without an answer the engine's output, in a new revision. If the engine fails on any, nothing changes.
func Bless(ctx context.Context, archive *store.Store, set model.Revision, options BlessOptions) (Blessed, error) {
	control := Control{Jobs: options.Jobs, Sandbox: options.Sandbox, Events: options.Events}.withDefaults()
	blessed := Blessed{Set: set, Cases: set.Cases - set.Answered}
	if err := cmp.Or(options.Limits.Check(), control.checkSandbox(), checkHidden(set, control.Sandbox, control.Warn),
		importer.WarnIfStale(ctx, archive, set, false, control.Warn)); err != nil {
		return blessed, err
	}
	c, err := resolveEngine(ctx, archive, options.Engine, fenceFor(set, control.Sandbox), control.Warn)
	if err != nil {
		return blessed, err
	}
	c.warnOfLeftOut(control.Warn)
	task, err := c.taskFor(ctx, archive, set, options.Limits, control.Sandbox)
	if err != nil || blessed.Cases == 0 {
		return blessed, c.noteFailure(ctx, archive, err)
	}
	task.Blessing = true
	built, err := judge.New(ctx, task)
	if err != nil {
		return blessed, c.noteFailure(ctx, archive, err)
	}
	defer built.Close()
	if blessed.Engine, err = c.keep(ctx, archive, control.Notify); err != nil {
		return blessed, err
	}
	task.Engine = blessed.Engine.Label()
	control.Started(Start{Label: task.Engine, Engine: blessed.Engine, Cases: blessed.Cases})
	blessed.Set, err = blessWith(ctx, archive, set, task, judge.Local{Judge: built, Jobs: control.Jobs}, control.Progress)
	return blessed, err
}

func blessWith(ctx context.Context, archive *store.Store, set model.Revision, task judge.Task, executor judge.Executor, progress func(model.Tally)) (model.Revision, error) {
	size, err := task.Batching()
	if err != nil {
		return set, err
	}
	kind, err := registry.Rules(task.Kind)
	if err != nil {
		return set, err
	}
	spool, err := newAnswerSpool()
	if err != nil {
		return set, err
	}
	defer spool.remove()

	unanswered := func(c *model.Case) bool { return !c.HasAnswer }
	f := &feeder{store: archive, revision: set, size: size, belongs: unanswered, pending: unanswered}
	err = f.judgeAll(ctx, executor, func(judged <-chan judge.Judged) error {
		var tally model.Tally
		for j := range judged {
			if err := expandAnswers(j, kind, task.Engine); err != nil {
				judge.DiscardOutputs(j.Results)
				return err
			}
			if err := spool.add(j); err != nil {
				return err
			}
			for i := range j.Results {
				tally[j.Results[i].Verdict]++
			}
			progress(tally)
		}
		return nil
	})
	if err != nil {
		return set, err
	}
	return archive.Bless(ctx, set, task.Engine, spool.inCaseOrder)
}

// expandAnswers turns each output into an answer as the archive keeps it.
func expandAnswers(j judge.Judged, rules engine.Puzzle, label string) error {
	for i := range j.Results {
		c, result := &j.Batch.Cases[i], &j.Results[i]
		if result.Verdict.Failed() {
			return model.Inputf("%s:%d: case %d: %s got %s (%s), so nothing was blessed",
				j.Batch.File.Name, c.Line, c.No, label, result.Verdict, result.Message)
		}
		if result.Output.Large == nil {
			result.Output.Bytes = rules.Expand(c.Input.Bytes, result.Output.Bytes)
		}
	}
	return nil
}
