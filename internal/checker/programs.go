package checker

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"pzl/internal/model"
	"pzl/internal/process"
	"pzl/internal/safetext"
)

const (
	printedKept = 1 << 20 // of the end of what a checker prints
	messageKept = 1000
)

// reply is how a checker program ended.
type reply struct {
	code    int
	printed string // stdout and stderr together
}

// ask runs the checker program on private copies of the case's files.
func (c *Checker) ask(ctx context.Context, k Case) (Opinion, error) {
	dir, err := process.TempDir("pzl-check-")
	if err != nil {
		return Opinion{}, err
	}
	defer process.RemoveAll(dir) //nolint:errcheck // at worst a temporary folder stays
	spec, err := c.prepare(ctx, dir, k)
	if err != nil {
		return Opinion{}, fmt.Errorf("preparing the checker's files: %w", err)
	}
	o, err := c.built.Run(ctx, c.runner, spec)
	if _, refused := errors.AsType[*process.StartError](err); refused {
		return broken("the checker failed: %v", err), nil
	} else if err != nil {
		return Opinion{}, err
	}
	defer process.Discard(o.Output)
	r := reply{code: o.Process.ExitCode}
	if r.printed, err = endOf(o.Output); err != nil {
		return Opinion{}, err
	}
	if o.Process.Signal != "" || o.Verdict != 0 && o.Verdict != model.RE {
		return Opinion{Verdict: model.JE, Message: r.explain("the checker failed: " + o.Message)}, nil
	}
	switch c.settings.Checker.Method {
	case model.CheckTestlib:
		return r.testlib(c.settings), nil
	case model.CheckKattis:
		return r.kattis(dir), nil
	case model.CheckBOCA:
		return r.boca(), nil
	default:
		return r.scorer(c.settings.AllowZero), nil
	}
}

func (c *Checker) prepare(ctx context.Context, dir string, k Case) (spec process.Spec, err error) {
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
func decided(verdict model.Verdict, said, fallback string) Opinion {
	o := Opinion{Verdict: verdict, Message: oneLine(said)}
	if o.Message == "" && verdict != model.AC {
		o.Message = fallback
	}
	return o
}

const rejected = "the checker rejected the output"

func (r reply) unexpected(convention string) Opinion {
	return Opinion{Verdict: model.JE, Message: r.explain(fmt.Sprintf("the checker ended with exit code %d (%s)", r.code, convention))}
}

func (o Opinion) scored(number string) Opinion {
	if o.Score, o.HasScore = parseFloat([]byte(strings.TrimSpace(number))); !o.HasScore {
		return broken("the checker gave the score %s, which is not a number", safetext.Quote([]byte(number)))
	}
	return o
}

var (
	testlibPoints  = regexp.MustCompile(`(?m)^points[ \t]+(\S+)`)
	testlibPartial = regexp.MustCompile(`(?m)^partially correct \((\d+)\)`)
	// Python, Java, Go and Node report a crash with exit codes that mean a wrong answer to testlib.
	runtimeCrash = regexp.MustCompile(`(?m)^(Traceback \(most recent call last\)|Exception in thread "|goroutine \d+ .*\[running|Node\.js v\d)`)
	scoreLine    = regexp.MustCompile(`(?m)^[ \t]*Score[ \t]*=[ \t]*([-+.\d]\S*)[ \t\r]*$`)
)

func (r reply) testlib(settings model.Settings) Opinion {
	// A partial verdict's exit code can be any of the others, so its text comes first.
	if partial := testlibPartial.FindStringSubmatch(r.printed); partial != nil {
		if !settings.Objective.Scored() {
			return decided(model.WA, r.printed, "")
		}
		return decided(model.AC, r.printed, "").scored(partial[1])
	}
	switch points := testlibPoints.FindStringSubmatch(r.printed); {
	case r.code == 0:
		return decided(model.AC, r.printed, "")
	case runtimeCrash.MatchString(r.printed):
		return Opinion{Verdict: model.JE, Message: r.explain("the checker crashed")}
	case r.code == 1 || r.code == 2 || r.code == 4 || r.code == 8:
		return decided(model.WA, r.printed, rejected)
	case r.code == 7 && points != nil:
		o := decided(model.AC, r.printed, "").scored(points[1])
		if o.HasScore && o.Score <= 0 && !settings.Objective.Scored() && !settings.AllowZero {
			o.Verdict = model.WA
		}
		return o
	}
	return r.unexpected("a testlib checker accepts with 0, rejects with 1 or 2, and gives points with 7")
}

func (r reply) kattis(dir string) Opinion {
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
		return reply{r.code, said}.unexpected("a Kattis validator accepts with 42 and rejects with 43")
	}
	if _, err := os.Stat(filepath.Join(dir, "feedback", "nextpass.in")); err == nil {
		return broken("the validator asks for another pass, and multi-pass problems are not supported")
	}
	for _, name := range []string{"score.txt", "score_multiplier.txt"} {
		if score := feedback(name); score != "" {
			return decided(model.AC, said, "").scored(score)
		}
	}
	return decided(model.AC, said, "")
}

func (r reply) boca() Opinion {
	printed := strings.TrimSpace(r.printed)
	lastLine := printed[strings.LastIndexByte(printed, '\n')+1:]
	switch r.code {
	case 4:
		return decided(model.AC, lastLine, "")
	case 5:
		return Opinion{Verdict: model.WA, Message: reply{printed: lastLine}.explain("presentation error")}
	case 6:
		return decided(model.WA, lastLine, rejected)
	}
	return r.unexpected("a BOCA script accepts with 4 and rejects with 5 or 6")
}

func (r reply) scorer(allowZero bool) Opinion {
	lines := scoreLine.FindAllStringSubmatch(r.printed, -1)
	switch {
	case r.code != 0:
		return wrong("%s", r.explain(fmt.Sprintf("the scorer ended with exit code %d", r.code)))
	case lines == nil:
		return wrong("%s", r.explain(`the scorer printed no "Score = N" line`))
	}
	o := accepted.scored(lines[len(lines)-1][1])
	if o.HasScore && o.Score == 0 && !allowZero {
		r.printed = scoreLine.ReplaceAllString(r.printed, "")
		return wrong("%s", r.explain("Score = 0 marks an invalid output"))
	}
	return o
}
