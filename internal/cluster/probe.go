package cluster

import (
	"bytes"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"

	"pzl/engine"
	"pzl/engine/registry"
	"pzl/internal/judge"
	"pzl/store/model"
)

// probe is a few cases with the digest of a built-in's answers to them. A released version's
// answers never change, but a build made while working on one has its number and other answers.
type probe struct {
	Inputs  [][]byte
	Answers [sha256.Size]byte
}

// builtinOf is the engine that the task runs, and its kind, unless it is a user's program or no cases can be made for it.
func builtinOf(task judge.Task) (_ registry.Engine, _ engine.Puzzle, ok bool) {
	builtin, known := registry.FindEngine(task.Builtin)
	rules, err := registry.Rules(task.Kind) // building the judge reports what is missing
	return builtin, rules, known && err == nil && !rules.Traits().Opaque
}

func newProbe(ctx context.Context, task judge.Task) (p probe, err error) {
	builtin, puzzle, ok := builtinOf(task)
	if !ok {
		return p, nil
	}
	var file bytes.Buffer
	// A game is kept short. Other kinds refuse that option.
	if puzzle.Generate(&file, engine.GenOptions{Count: 2, Seed: 1, Pieces: 40}) != nil {
		file.Reset()
		if err := puzzle.Generate(&file, engine.GenOptions{Count: 64, Seed: 1}); err != nil {
			return p, err
		}
	}
	reader := puzzle.Read(engine.Source{Name: "probe", Input: &file, Warn: func(string) {}})
	var c model.Case
	for err = reader.Next(&c); err == nil; err = reader.Next(&c) {
		p.Inputs = append(p.Inputs, bytes.Clone(c.Input.Bytes))
	}
	if !errors.Is(err, io.EOF) {
		return p, err
	}
	p.Answers = p.solve(ctx, builtin.NewSolver())
	return p, ctx.Err()
}

func (p probe) solve(ctx context.Context, solver engine.Solver) [sha256.Size]byte {
	sum := sha256.New()
	for _, input := range p.Inputs {
		output, err := solver.Solve(ctx, nil, input)
		fmt.Fprintf(sum, "%q %t\n", output, err == nil)
	}
	return [sha256.Size]byte(sum.Sum(nil))
}

// check refuses a built-in that answers otherwise than the coordinator's.
func (p probe) check(ctx context.Context, task judge.Task) error {
	builtin, _, ok := builtinOf(task)
	if !ok || p.solve(ctx, builtin.NewSolver()) == p.Answers {
		return nil
	}
	return fmt.Errorf("this build's %s gives other answers than the coordinator's; use the same pzl on both", task.Engine)
}
