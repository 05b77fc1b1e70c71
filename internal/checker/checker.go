// Package checker decides whether an output answers a case: by comparing it with the answer, or by
// asking a checker program. It never runs a solution, and knows no particular kind and no archive.
package checker

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"pzl/engine"
	"pzl/internal/process"
	"pzl/internal/program"
	"pzl/store/model"
)

// Case is one output to judge.
type Case struct {
	Input, Answer, Output model.Content
	HasAnswer             bool
	Args                  []string // the file's own checker arguments
}

var accepted = engine.Judgement{Verdict: model.AC}

func wrong(format string, args ...any) engine.Judgement {
	return engine.Judgement{Verdict: model.WA, Message: fmt.Sprintf(format, args...)}
}

func broken(format string, args ...any) engine.Judgement {
	return engine.Judgement{Verdict: model.JE, Message: fmt.Sprintf(format, args...)}
}

// Checker judges the outputs of one set. It is safe for concurrent use.
type Checker struct {
	settings model.Settings
	runner   *process.Runner
	built    *program.Built // nil unless the checker is a program
}

// New prepares a set's checker, building its program if it has one.
func New(ctx context.Context, runner *process.Runner, settings model.Settings) (*Checker, error) {
	if settings.Checker.Method == model.CheckMissing {
		return nil, model.Inputf("the set needs its own checker and has none that can be used: %s\n"+
			"give it one with option Checker, such as option Checker kattis:PATH, or option Checker tokens if comparing tokens is right for it",
			settings.Checker.Reason)
	}
	if err := Validate(settings.Checker, nil); err != nil {
		return nil, err
	}
	c := &Checker{settings: settings, runner: runner}
	if isProgram(settings.Checker.Method) {
		cpu := max(10*time.Second, settings.Limits.Time)
		limits := model.Limits{Time: cpu, Wall: cpu * 3 / 2, MemoryMB: max(2048, settings.Limits.MemoryMB), OutputMB: 64}
		var err error
		c.built, err = program.Build(ctx, runner, settings.Checker.Program, limits)
		if err != nil {
			return nil, fmt.Errorf("the checker: %w", err)
		}
	}
	return c, nil
}

// Warnings says what a checker program may depend on that is not kept with it.
func (c *Checker) Warnings() []string {
	if c == nil || c.built == nil {
		return nil
	}
	return c.built.Warnings
}

// Close removes the copies of a checker program's build.
func (c *Checker) Close() error {
	if c.built == nil {
		return nil
	}
	return c.built.Close()
}

func isProgram(m model.Method) bool {
	return m == model.CheckTestlib || m == model.CheckKattis || m == model.CheckBOCA || m == model.CheckScorer
}

// CanScore reports whether a checker has a way to give a score.
func CanScore(c model.Checker) bool { return isProgram(c.Method) && c.Method != model.CheckBOCA }

// CountsLines reports whether a checker minds which line a token is on, yet forgives blank lines at the end.
func CountsLines(c model.Checker) bool {
	return c.Method == model.CheckLines || c.Method == model.CheckStock && len(c.Args) > 0 && (c.Args[0] == "lcmp" || c.Args[0] == "fcmp")
}

// Check judges one output. An error is ctx's or pzl's own; a checker that fails is JE.
func (c *Checker) Check(ctx context.Context, k Case) (engine.Judgement, error) {
	if !k.HasAnswer && c.settings.Checker.Method != model.CheckScorer {
		return engine.Judgement{Verdict: model.Unjudged}, nil
	}
	if c.built != nil {
		return c.ask(ctx, k)
	}
	answer, err := newScanner(ctx, k.Answer)
	if err != nil {
		return engine.Judgement{}, err
	}
	defer answer.Close()
	output, err := newScanner(ctx, k.Output)
	if err != nil {
		return engine.Judgement{}, err
	}
	defer output.Close()
	opinion := c.compare(answer, output, k.Args)
	return opinion, cmp.Or(answer.failure(), output.failure())
}

func (c *Checker) compare(answer, output *scanner, fileArgs []string) engine.Judgement {
	switch checker := c.settings.Checker; checker.Method {
	case model.CheckExact:
		return compareBytes(answer, output)
	case model.CheckLines:
		return byLines.compare(answer, output)
	case model.CheckStock:
		return compareStock(checker.Args[0], answer, output)
	default:
		return rulesOf(checker.Args, fileArgs).compare(answer, output)
	}
}
