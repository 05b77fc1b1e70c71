package runner

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"pzl/engine/generic"
	"pzl/internal/judge"
	"pzl/internal/program"
	"pzl/store/model"
)

// newJudge makes one that has a stand-in for a solution, or with none is given outputs. It takes every case as a file's bytes.
func (c *check) newJudge(ctx context.Context, settings model.Settings, standIn *model.Program) (*judge.Judge, error) {
	settings.Limits, settings.Included = c.checkerLimits(), nil
	if standIn != nil {
		settings.InputFile, settings.OutputFile = "", ""
	}
	return judge.New(ctx, judge.Task{Kind: generic.Kind.Name(), Engine: "a stand-in", Program: standIn, Rechecking: standIn == nil,
		Settings: settings, Sandbox: c.Sandbox})
}

// checkerLimits has only as much of the solutions' limits as raises a checker's own, so that most edits of those leave its findings alone.
func (c *check) checkerLimits() model.Limits {
	given, usual := c.options.Limits.Or(c.settings.Limits), model.Limits{}.WithDefaults()
	return model.Limits{Time: max(given.Time, usual.Time), MemoryMB: max(given.MemoryMB, 2*usual.MemoryMB)}
}

// judgesLive reports whether the set's judge must meet a running solution, and cannot be handed an output.
func (c *check) judgesLive() bool {
	return c.settings.Interactor.Method != model.CheckDefault || c.settings.Passes > 1
}

func (c *check) ignoresAnswers() bool {
	s := c.settings
	return s.Checker.Method == model.CheckScorer || s.Interactor.Method == model.CheckTester ||
		c.rules.traits.IgnoresAnswers && s.Checker.Method == model.CheckDefault
}

// checkJudging tries the checker and then the solutions, which cannot be judged without it.
func (c *check) checkJudging(ctx context.Context, solutions []*solution) error {
	var err error
	switch {
	case c.judgesLive():
		err = c.checkLiveJudge(ctx)
	case c.rules.traits.Opaque || c.settings.Checker.Method != model.CheckDefault || c.settings.Unsupported != "":
		err = c.checkChecker(ctx)
	default:
		c.passOverOutputExamples("a built-in kind judges this set; option Kind generic would leave that to a checker")
	}
	if model.IsInput(err) {
		severity := Fault
		if errors.Is(err, program.ErrUnavailable) || c.settings.Unsupported != "" {
			severity = Missing
		}
		c.flag(Flaw{Kind: FlawCheckerUnusable, Severity: severity, Detail: err.Error()})
		return nil
	}
	if err == nil {
		err = c.checkSolutions(ctx, solutions)
	}
	if slices.ContainsFunc(c.report.Solutions, func(o Outcome) bool { return o.Run.Tally[model.AC] > 0 }) {
		c.memo.trust(c.checkerDigest())
	}
	c.excuseHints()
	return err
}

func (c *check) checkerDigest() string {
	return fmt.Sprint(c.set.CheckerDigest, c.checkerLimits(), c.Sandbox)
}

// checkerQuestion is about a test, and still lacks its output.
func (c *check) checkerQuestion(t *test) question {
	q := question{Program: c.checkerDigest(), Input: digestOf(t.Input), Args: t.file.CheckerArgs, Extras: t.file.Extras}
	if t.HasAnswer {
		q.Answer = digestOf(t.Answer)
	}
	return q
}

// judgeOutput has a checker say what it makes of an output. Pzl's own comparisons are not worth remembering.
func (c *check) judgeOutput(ctx context.Context, j *judge.Judge, t *test, q question, output model.Content) (model.Checked, error) {
	run := func() (model.Checked, error) {
		if err := c.withFiles(ctx, t.Input, t.Answer); err != nil {
			return model.Checked{}, err
		}
		results, err := j.Recheck(ctx, judge.Batch{File: t.file, Cases: []model.Case{t.Case}}, []model.Result{{Output: output}})
		return c.checked(results), err
	}
	if c.settings.Checker.Program == nil {
		return run()
	}
	q.Output = digestOf(output)
	return c.memo.ask(q, run)
}

// worthless stands for an acceptance that earns nothing, which will do for a right output and for a wrong one alike.
const worthless = model.Unjudged

func (c *check) checked(results []model.Result) model.Checked {
	if len(results) == 0 {
		return model.Checked{}
	}
	r := results[0]
	if r.Verdict == model.AC && r.HasScore && r.Score == 0 && c.settings.Objective == model.Maximise && c.settings.Scoring == nil {
		r.Verdict = worthless
	}
	return model.Checked{Verdict: r.Verdict, Message: r.Message}
}

// mustPass gives the flaw, if any, of what was said of a right output.
func mustPass(said model.Checked, kind FlawKind, place Place) []Flaw {
	switch {
	case said.Verdict == model.JE:
		return []Flaw{{Kind: FlawCheckerFailed, Severity: Fault, Place: place, Detail: said.Message}}
	case said.Verdict.Failed():
		return []Flaw{{Kind: kind, Severity: Fault, Place: place, Detail: said.Message}}
	}
	return nil
}

// mustFail is mustPass for a wrong output. Where outputs are scored, doing nothing may be a poor answer and yet a legal one.
func (c *check) mustFail(said model.Checked, kind FlawKind, place Place) []Flaw {
	switch {
	case said.Verdict == model.JE:
		given := map[FlawKind]string{FlawEmptyAccepted: "empty output", FlawJunkAccepted: "junk output"}[kind]
		return []Flaw{{Kind: FlawCheckerFailed, Severity: Fault, Place: place, Subject: given, Detail: said.Message}}
	case said.Verdict != model.AC:
		return nil
	case kind == FlawEmptyAccepted && (c.ignoresAnswers() || c.settings.Objective.Scored() && c.settings.Scoring == nil):
		return []Flaw{{Kind: kind, Severity: Warning, Place: place}}
	}
	return []Flaw{{Kind: kind, Severity: Fault, Place: place}}
}

func hasBlankAnswer(t *test) bool {
	return t.HasAnswer && t.Answer.Large == nil && len(bytes.TrimSpace(t.Answer.Bytes)) == 0
}

// badOutput is one that no test should take.
type badOutput struct {
	flaw FlawKind // if it is taken
	text string
}

var badOutputs = []badOutput{{FlawEmptyAccepted, ""}, {FlawJunkAccepted, junk + "\n"}}

// tryBadOutputs leaves out the empty one where that is the answer.
func (c *check) tryBadOutputs(t *test, give func(badOutput) (model.Checked, error)) error {
	var flaws []Flaw
	for _, bad := range badOutputs {
		if bad.text == "" && hasBlankAnswer(t) && c.settings.Interactor.Method == model.CheckDefault {
			c.mutex.Lock()
			c.report.Blank++
			c.mutex.Unlock()
			continue
		}
		said, err := give(bad)
		if err != nil {
			return err
		}
		flaws = append(flaws, c.mustFail(said, bad.flaw, t.place())...)
	}
	c.count(&c.report.Junk, flaws)
	return nil
}

// checkChecker gives the checker each test's answer, nothing and junk, and then the examples.
func (c *check) checkChecker(ctx context.Context) error {
	settings := c.settings
	if !c.rules.traits.Opaque && !c.ignoresAnswers() { // the kind gives the scores
		settings.Objective = model.Exact
	}
	j, err := c.newJudge(ctx, settings, nil)
	if err != nil {
		return err
	}
	defer j.Close()
	err = c.tryAll(ctx, "answers", c.set.Cases, c.eachCase(ctx), func(ctx context.Context, t *test) error {
		if !t.HasAnswer && !c.ignoresAnswers() {
			return nil
		}
		q := c.checkerQuestion(t)
		if !c.ignoresAnswers() {
			said, err := c.judgeOutput(ctx, j, t, q, t.Answer)
			if err != nil {
				return err
			}
			c.count(&c.report.Answers, mustPass(said, FlawAnswerRejected, Place{File: cmp.Or(t.file.AnswerName, t.file.Name), Case: t.No}))
		}
		return c.tryBadOutputs(t, func(bad badOutput) (model.Checked, error) {
			return c.judgeOutput(ctx, j, t, q, model.Content{Bytes: []byte(bad.text)})
		})
	})
	if err != nil {
		return err
	}
	// A checker that rejects blank answers has no use for them, and has been reported for that.
	if answers := c.report.Answers; answers.Count > 0 && c.report.Blank == answers.Of {
		c.flag(Flaw{Kind: FlawBlankAnswers, Severity: Fault})
	}
	return c.checkOutputExamples(ctx)
}

func (c *check) checkOutputExamples(ctx context.Context) error {
	valid, invalid := c.examplesIn("valid_output"), c.examplesIn("invalid_output")
	if len(valid)+len(invalid) == 0 {
		return nil
	}
	settings := c.settings
	settings.Objective, settings.Scoring = model.Exact, nil // an example is worth nothing
	j, err := c.newJudge(ctx, settings, nil)
	if err != nil {
		return err
	}
	defer j.Close()
	for i, e := range slices.Concat(valid, invalid) {
		e.file.CheckerArgs = c.checkerArgsFor(e.file.Name)
		said, err := c.judgeOutput(ctx, j, &e.test, c.checkerQuestion(&e.test), model.Content{Bytes: e.output.Data})
		if err != nil {
			return err
		}
		place := c.placeOfExample(cmp.Or(e.output.Name, e.file.Name))
		if i < len(valid) {
			c.count(&c.report.OutputExamples, mustPass(said, FlawValidRejected, place))
		} else {
			c.count(&c.report.OutputExamples, c.mustFail(said, FlawWrongAccepted, place))
		}
	}
	return nil
}

func (c *check) checkerArgsFor(example string) (args []string) {
	for _, given := range c.vetting.CheckerArgs {
		if slices.Contains(given.Inputs, example) {
			args = append(args, given.Args...)
		}
	}
	return args
}

func (c *check) passOverOutputExamples(why string) {
	for _, e := range slices.Concat(c.examplesIn("valid_output"), c.examplesIn("invalid_output")) {
		c.flag(Flaw{Kind: FlawUnread, Severity: Unchecked, Place: c.placeOfExample(cmp.Or(e.output.Name, e.file.Name)), Detail: why})
	}
}

// checkLiveJudge has an interactor, or the validator of several passes, meet a program that says nothing and one that says junk.
// The answer files of such a set are no outputs.
func (c *check) checkLiveJudge(ctx context.Context) error {
	c.passOverOutputExamples("an interactive or multi-pass set has no one output to judge")
	judges := make(map[badOutput]*judge.Judge)
	for _, bad := range badOutputs {
		standIn, err := program.Command([]string{"printf", "%s", bad.text})
		if err != nil {
			c.flag(Flaw{Kind: FlawUnread, Severity: Unchecked, Detail: "empty and junk output: " + err.Error()})
			return nil
		}
		if judges[bad], err = c.newJudge(ctx, c.settings, standIn); err != nil {
			return err
		}
		defer judges[bad].Close()
	}
	return c.tryAll(ctx, "junk", c.set.Cases, c.eachCase(ctx), func(ctx context.Context, t *test) error {
		q := c.checkerQuestion(t)
		t.file.Args = nil // they are a solution's
		return c.tryBadOutputs(t, func(bad badOutput) (model.Checked, error) {
			q.Output = digestOf(model.Content{Bytes: []byte(bad.text)})
			return c.memo.ask(q, func() (model.Checked, error) {
				if err := c.withFiles(ctx, t.Input, t.Answer); err != nil {
					return model.Checked{}, err
				}
				results, err := judges[bad].Run(ctx, judge.Batch{File: t.file, Cases: []model.Case{t.Case}})
				judge.DiscardOutputs(results)
				return c.checked(results), err
			})
		})
	})
}

// excuseHints is for a Kattis validator that takes no answer file for an output, and yet accepts a solution on every test.
// The format lets those files be mere hints.
func (c *check) excuseHints() {
	answers := c.report.Answers
	solved := slices.ContainsFunc(c.report.Solutions, func(o Outcome) bool { return o.Run.Tally[model.AC] == c.set.Cases })
	if c.settings.Checker.Method != model.CheckKattis || answers.Count > 0 || answers.Of < 2 || !solved {
		return
	}
	for i, flaw := range c.report.Flaws {
		if flaw.Kind == FlawAnswerRejected {
			c.report.Flaws[i].Severity = Warning
		}
	}
}
