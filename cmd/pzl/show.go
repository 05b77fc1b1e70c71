package main

import (
	"context"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"pzl/engine/registry"
	"pzl/internal/text/safetext"
	"pzl/internal/ui/terminal"
	"pzl/store"
	"pzl/store/model"
	"pzl/store/report"
)

type showFlags struct {
	run                   string
	step                  int
	input, answer, output bool
}

func (a *app) showCommand() *cobra.Command {
	var f showFlags
	cmd := &cobra.Command{
		Use:   "show SET CASE",
		Short: "Draw a case with its answer, an output and their difference",
		Long: `Draw a case with its answer, an output and their difference. CASE is a number,
or the name of a file that holds one case. The output is the latest on record;
with --run it is that run's, and the case is as that run had it.`,
		Example: `  pzl show week3 17
  pzl show week3 17 --run sol@1
  pzl show week3 17 --input | ./sol`,
		Args:              wantArgs(2, 2),
		ValidArgsFunction: firstArgument(a.completeSets()),
		RunE: func(cmd *cobra.Command, args []string) error {
			ctx := cmd.Context()
			revision, c, attempt, err := a.findAttempt(ctx, args[0], args[1], f.run)
			switch {
			case err != nil:
				return err
			case f.input || f.answer || f.output:
				return a.printRaw(ctx, revision, c, attempt, f)
			default:
				return a.drawCase(ctx, revision, c, attempt, f.step)
			}
		},
	}
	flags := cmd.Flags()
	flags.StringVar(&f.run, "run", "", "the `run` whose output to show: its number or engine version")
	flags.IntVar(&f.step, "step", -1, "draw only this wave, tie or move, counting from 0")
	flags.Lookup("step").DefValue = "0" // keeps the -1 out of the help
	flags.BoolVar(&f.input, "input", false, "print only the input, as a file ready to feed to a program")
	flags.BoolVar(&f.answer, "answer", false, "print only the answer")
	flags.BoolVar(&f.output, "output", false, "print only the output")
	completeFlag(cmd, "run", a.completeRuns())
	return cmd
}

// findAttempt finds a case and the result to show with it, which is nil if there is none.
func (a *app) findAttempt(ctx context.Context, setName, caseName, runName string) (revision model.Revision, c model.StoredCase, _ *report.Attempt, err error) {
	if revision, err = a.findSet(ctx, setName, store.Options{}); err != nil {
		return revision, c, nil, err
	}
	var runs []model.Run
	if runName != "" {
		if runs, err = report.PickRuns(ctx, a.archive, []string{runName}, setName); err != nil {
			return revision, c, nil, err
		}
		revision = runs[0].Revision
	}
	if c, err = report.FindCase(ctx, a.archive, revision, caseName); err != nil {
		return revision, c, nil, err
	}
	if runName == "" {
		attempt, err := report.LatestOn(ctx, a.archive, revision, c)
		return revision, c, attempt, err
	}
	result, err := a.archive.Result(ctx, runs[0], c.ID)
	if err == nil && result == nil {
		err = model.Inputf("run %d is %s, and has no result for case %d", runs[0].ID, runs[0].Status, c.No)
	}
	return revision, c, &report.Attempt{Run: runs[0], Result: result}, err
}

func (a *app) drawCase(ctx context.Context, revision model.Revision, c model.StoredCase, attempt *report.Attempt, step int) error {
	a.say("%s (revision %d), case %d: %s:%d", revision.SetName, revision.Number, c.No, c.File.Name, c.Line)
	var result *model.StoredResult
	if attempt != nil {
		result = attempt.Result
	}
	a.sayFacts(report.CaseFacts(c, attempt))
	kind, scene, err := report.Scene(ctx, a.archive, revision, c.Case, result)
	if err != nil {
		return err
	}
	last := kind.Draw(scene, step)
	if step >= last.Steps {
		return model.Inputf("--step is %d, and this case's steps go from 0 to %d", step, last.Steps-1)
	}
	first := last.Step
	if step < 0 && last.Replay {
		first = 0
	}
	for i := first; i <= last.Step; i++ {
		drawing := last
		if i < last.Step {
			drawing = kind.Draw(scene, i)
		}
		a.say("")
		if err := terminal.Draw(a.stdout, drawing, terminalWidth(), useColour()); err != nil {
			return err
		}
	}
	if step < 0 && first > 0 {
		a.say("This is the last of steps 0 to %d; --step N draws another.", last.Step)
	}
	if result != nil && result.Process != nil && len(result.Process.Stderr) > 0 {
		a.say("")
		a.say("The end of its stderr:")
		a.sayBlock(string(result.Process.Stderr))
	}
	return nil
}

// printRaw writes exact bytes, except to a terminal, which might act on some.
func (a *app) printRaw(ctx context.Context, revision model.Revision, c model.StoredCase, attempt *report.Attempt, f showFlags) error {
	content := c.Input
	switch {
	case f.input && (f.answer || f.output) || f.answer && f.output:
		return model.Inputf("give one of --input, --answer and --output")
	case f.answer && !c.HasAnswer:
		return model.Inputf("case %d has no answer", c.No)
	case f.output && attempt == nil:
		return model.Inputf("case %d has not been run with the answer that it has now; --run picks an earlier run", c.No)
	case f.answer:
		content = c.Answer
	case f.output:
		content = attempt.Result.Output
	}
	puzzle, err := registry.Rules(revision.Kind)
	if err != nil {
		return err
	}
	reader := a.archive.OpenContent(ctx, content)
	if !puzzle.Traits().Opaque {
		text, err := io.ReadAll(reader)
		if err != nil {
			return err
		}
		switch {
		case f.input:
			text = append(puzzle.AppendCase(nil, text, c.File.Order), puzzle.Traits().Terminator...)
		case f.output:
			text = puzzle.Expand(c.Input.Bytes, text)
		}
		reader = strings.NewReader(strings.TrimSuffix(string(text), "\n") + "\n")
	}
	if isTerminal(os.Stdout) {
		text, err := io.ReadAll(reader)
		fmt.Fprint(a.stdout, safetext.Block(strings.ReplaceAll(string(text), "\r\n", "\n")))
		return err
	}
	_, err = io.Copy(a.stdout, reader)
	return err
}

// sayFacts prints topics and texts in two columns, passing over those with no text.
func (a *app) sayFacts(facts []report.Fact) {
	width := 0
	for _, fact := range facts {
		width = max(width, len(fact.Topic))
	}
	for _, fact := range facts {
		topic := fact.Topic
		for line := range strings.Lines(fact.Text) {
			a.say("  %-*s  %s", width, topic, strings.TrimRight(line, "\r\n"))
			topic = ""
		}
	}
}

// sayBlock prints text of many lines.
func (a *app) sayBlock(text string) {
	fmt.Fprintln(a.stdout, safetext.Block(strings.TrimSuffix(strings.ReplaceAll(text, "\r\n", "\n"), "\n")))
}
