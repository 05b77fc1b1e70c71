package checker

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"pzl/engine"
	"pzl/internal/process"
	"pzl/internal/scratch"
	"pzl/internal/text/safetext"
	"pzl/store/model"
)

const (
	printedKept = 1 << 20 // of the end of what a checker prints
	messageKept = 1000
)

// reply is how a checker program ended.
type reply struct {
	code    int
	printed string // stdout and stderr together
	failure string // why it could not end by itself, if it could not
	signal  string
}

// ask has the checker program judge a case.
func (c *Checker) ask(ctx context.Context, k Case) (engine.Judgement, error) {
	dir, err := scratch.Dir("check")
	if err != nil {
		return engine.Judgement{}, err
	}
	defer scratch.RemoveAll(dir) //nolint:errcheck // at worst a temporary folder stays
	r, err := c.run(ctx, dir, k)
	if err != nil {
		return engine.Judgement{}, err
	}
	method := c.settings.Checker.Method
	switch {
	case method == model.CheckScorer && r.abortedOnPurpose():
		return wrong("%s", r.explain("the scorer aborted")), nil
	case r.failure != "":
		return broken("%s", r.explain("the checker failed: "+r.failure)), nil
	case method == model.CheckTestlib:
		return c.testlib(ctx, dir, k, r)
	case method == model.CheckKattis:
		return r.kattis(dir), nil
	case method == model.CheckBOCA:
		return r.boca(), nil
	default:
		return c.scorer(ctx, dir, k, r)
	}
}

// run starts the checker program on private copies of the case's files, which it puts in dir.
func (c *Checker) run(ctx context.Context, dir string, k Case) (reply, error) {
	attempts := 0
	o, err := c.runner.Schedule(true, func() (process.Outcome, error) {
		attempts++
		spec, err := c.prepare(ctx, dir, k, attempts > 1)
		if err != nil {
			return process.Outcome{}, fmt.Errorf("preparing the checker's files: %w", err)
		}
		return c.built.Run(ctx, c.runner, spec)
	})
	if _, refused := errors.AsType[*process.StartError](err); refused {
		return reply{failure: err.Error()}, nil
	} else if err != nil {
		return reply{}, err
	}
	defer process.Discard(o.Output)
	r := reply{code: o.Process.ExitCode}
	if o.Verdict == model.RE {
		r.signal = o.Process.Signal
	}
	if r.signal != "" || o.Verdict != 0 && o.Verdict != model.RE {
		r.failure = o.Message
	}
	r.printed, err = endOf(o.Output)
	return r, err
}

// prepare puts the case's files in dir, which it first empties if a killed attempt has used it.
func (c *Checker) prepare(ctx context.Context, dir string, k Case, used bool) (spec process.Spec, err error) {
	if used {
		if err := errors.Join(scratch.RemoveAll(dir), os.Mkdir(dir, 0o700)); err != nil {
			return spec, err
		}
	}
	file := func(name string, content model.Content) string {
		path := filepath.Join(dir, name)
		if err == nil {
			err = process.WriteFile(ctx, path, content)
		}
		return path
	}
	spec = c.built.Spec
	spec.MergeStderr = true
	var args []string
	switch c.settings.Checker.Method {
	case model.CheckTestlib:
		args = []string{file("input", k.Input), file("output", k.Output), file("answer", k.Answer)}
	case model.CheckKattis:
		err = os.Mkdir(filepath.Join(dir, "feedback"), 0o700)
		args = []string{file("input", k.Input), file("answer", k.Answer), filepath.Join(dir, "feedback") + string(filepath.Separator)}
		args, spec.Stdin = slices.Concat(args, c.settings.Checker.Args, k.Args), k.Output
	case model.CheckBOCA:
		args = []string{file("output", k.Output), file("answer", k.Answer), file("input", k.Input)}
	default:
		args = []string{file("input", k.Input), file("output", k.Output)}
	}
	spec.Argv = slices.Concat(spec.Argv, args)
	return spec, err
}

func endOf(content model.Content) (string, error) {
	if content.Large == nil {
		return string(content.Bytes), nil
	}
	f, err := os.Open(content.Large.Path)
	if err != nil {
		return "", err
	}
	defer f.Close()
	end, err := io.ReadAll(io.NewSectionReader(f, max(0, content.Size()-printedKept), printedKept))
	if content.Size() > printedKept {
		return "…" + string(end), err // or the cut could pass for the start of a message
	}
	return string(end), err
}

// oneLine makes a checker's words fit in a table's cell.
func oneLine(text string) string {
	text = strings.Join(strings.Fields(text), " ")
	if len(text) > messageKept {
		text = strings.ToValidUTF8(text[:messageKept/2], "") + " … " + strings.ToValidUTF8(text[len(text)-messageKept/2:], "")
	}
	return safetext.Line(text)
}

// explain follows a summary with whatever the checker printed.
func (r reply) explain(summary string) string {
	if said := oneLine(r.printed); said != "" {
		return summary + ": " + said
	}
	return summary
}

// decided is a verdict in the checker's own words, or in the fallback's if it is a silent rejection.
func decided(verdict model.Verdict, said, fallback string) engine.Judgement {
	o := engine.Judgement{Verdict: verdict, Message: oneLine(said)}
	if o.Message == "" && verdict != model.AC {
		o.Message = fallback
	}
	return o
}

const rejected = "the checker rejected the output"

func (r reply) unexpected(convention string) engine.Judgement {
	return engine.Judgement{Verdict: model.JE, Message: r.explain(fmt.Sprintf("the checker ended with exit code %d (%s)", r.code, convention))}
}

func withScore(o engine.Judgement, number string) engine.Judgement {
	o.Score, o.HasScore = parseFloat([]byte(strings.TrimSpace(number)))
	if !o.HasScore {
		return broken("the checker gave the score %s, which is not a number", safetext.Quote([]byte(number)))
	}
	return o
}

func (r reply) kattis(dir string) engine.Judgement {
	feedback := func(name string) string {
		path := filepath.Join(dir, "feedback", name)
		if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
			return ""
		}
		text, _ := endOf(model.Content{Large: &model.Large{Path: path}}) // with no size, this reads the start
		return strings.TrimSpace(text)
	}
	said := feedback("judgemessage.txt") + " " + feedback("teammessage.txt")
	if said == " " {
		said = r.printed
	}
	switch {
	case r.code == 43:
		return decided(model.WA, said, rejected)
	case r.code != 42:
		return reply{code: r.code, printed: said}.unexpected("a Kattis validator accepts with 42 and rejects with 43")
	}
	if _, err := os.Stat(filepath.Join(dir, "feedback", "nextpass.in")); err == nil {
		return broken("the validator asks for another pass, and multi-pass problems are not supported")
	}
	for _, name := range []string{"score.txt", "score_multiplier.txt"} {
		if score := feedback(name); score != "" {
			return withScore(decided(model.AC, said, ""), score)
		}
	}
	return decided(model.AC, said, "")
}

func (r reply) boca() engine.Judgement {
	printed := strings.TrimSpace(r.printed)
	lastLine := printed[strings.LastIndexByte(printed, '\n')+1:]
	switch r.code {
	case 4:
		return decided(model.AC, lastLine, "")
	case 5:
		return engine.Judgement{Verdict: model.WA, Message: reply{printed: lastLine}.explain("presentation error")}
	case 6:
		return decided(model.WA, lastLine, rejected)
	}
	return r.unexpected("a BOCA script accepts with 4 and rejects with 5 or 6")
}
