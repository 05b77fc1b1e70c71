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
	Args                  []string     // the file's own checker arguments
	Worth                 *model.Worth // nil unless the set has points
}

// Finding is a judgement, with the metrics that a checker program printed on the way to it.
type Finding struct {
	engine.Judgement
	Metrics model.Vars
}

var accepted = engine.Judgement{Verdict: model.AC}

func wrong(format string, args ...any) engine.Judgement {
	return engine.Judgement{Verdict: model.WA, Message: fmt.Sprintf(format, args...)}
}

func broken(format string, args ...any) engine.Judgement {
	return engine.Judgement{Verdict: model.JE, Message: fmt.Sprintf(format, args...)}
}

// The roles of a Checker, for messages.
const checkerRole, interactorRole = "checker", "interactor"

// Checker judges the outputs of one set, or talks to its solutions. It is safe for concurrent use.
type Checker struct {
	checker  model.Checker
	role     string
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
	return prepare(ctx, &Checker{checker: settings.Checker, role: checkerRole, settings: settings, runner: runner}, 0)
}

// NewInteractor prepares a set's interactor. Its wall time leaves room for all of the solution's.
func NewInteractor(ctx context.Context, runner *process.Runner, settings model.Settings) (*Checker, error) {
	if settings.Interactor.Method == model.CheckMissing {
		return nil, model.Inputf("the set is interactive, and has no interactor that can be used: %s\n"+
			"give it one with option Interactor kattis:PATH or option Interactor testlib:PATH", settings.Interactor.Reason)
	}
	return prepare(ctx, &Checker{checker: settings.Interactor, role: interactorRole, settings: settings, runner: runner}, 2*settings.Limits.Wall+5*time.Second)
}

func prepare(ctx context.Context, c *Checker, waiting time.Duration) (_ *Checker, err error) {
	if err := Validate(c.checker, nil); err != nil || !isProgram(c.checker.Method) {
		return c, err
	}
	set := c.settings
	cpu := cmp.Or(set.CheckerTime, max(10*time.Second, set.Limits.Time))
	limits := model.Limits{Time: cpu, Wall: cpu*3/2 + waiting, MemoryMB: max(2048, set.Limits.MemoryMB), OutputMB: 64}
	if c.built, err = program.Build(ctx, c.runner, c.checker.Program, limits); err != nil {
		return nil, fmt.Errorf("the %s: %w", c.role, err)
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
	if c == nil || c.built == nil {
		return nil
	}
	return c.built.Close()
}

func isProgram(m model.Method) bool {
	return m == model.CheckTestlib || m == model.CheckKattis || m == model.CheckBOCA || m == model.CheckScorer || m == model.CheckCMS
}

// CanScore reports whether a checker has a way to give a score.
func CanScore(c model.Checker) bool { return isProgram(c.Method) && c.Method != model.CheckBOCA }

// CountsLines reports whether a checker minds which line a token is on, yet forgives blank lines at the end.
func CountsLines(c model.Checker) bool {
	return c.Method == model.CheckLines || c.Method == model.CheckStock && len(c.Args) > 0 && (c.Args[0] == "lcmp" || c.Args[0] == "fcmp")
}

// Check judges one output. An error is ctx's or pzl's own; a checker that fails is JE.
func (c *Checker) Check(ctx context.Context, k Case) (Finding, error) {
	if !k.HasAnswer && c.checker.Method != model.CheckScorer {
		return Finding{Judgement: engine.Judgement{Verdict: model.Unjudged}}, nil
	}
	if c.built != nil {
		session, err := c.Begin()
		if err != nil {
			return Finding{}, err
		}
		defer session.Close()
		return session.Check(ctx, k)
	}
	answer, err := newScanner(ctx, k.Answer)
	if err != nil {
		return Finding{}, err
	}
	defer answer.Close()
	output, err := newScanner(ctx, k.Output)
	if err != nil {
		return Finding{}, err
	}
	defer output.Close()
	opinion := c.award(ruling{Judgement: c.compare(answer, output, k.Args)}, k.Worth)
	return Finding{Judgement: opinion}, cmp.Or(answer.failure(), output.failure())
}

func (c *Checker) compare(answer, output *scanner, fileArgs []string) engine.Judgement {
	switch checker := c.checker; checker.Method {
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
