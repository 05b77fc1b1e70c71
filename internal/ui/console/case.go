package console

import (
	"context"
	"fmt"
	"io"
	"os"
	"strings"

	"pzl/internal/text/safetext"
	"pzl/internal/ui"
	"pzl/internal/ui/terminal"
	"pzl/store"
	"pzl/store/model"
	"pzl/store/report"
)

// Case draws a case, with a result unless attempt is nil. A negative step means the last, or all of a short replay.
func (out *Console) Case(ctx context.Context, archive *store.Store, revision model.Revision, c model.StoredCase, attempt *report.Attempt, step int) error {
	out.Say("%s (revision %d), case %d: %s:%d", revision.SetName, revision.Number, c.No, c.File.Name, c.Line)
	var result *model.StoredResult
	if attempt != nil {
		result = attempt.Result
	}
	out.sayFacts(ui.CaseFacts(c, attempt))
	scene, err := ui.NewScene(ctx, archive, revision, c, attempt)
	if err != nil {
		return err
	}
	last := scene.Draw(step)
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
			drawing = scene.Draw(i)
		}
		out.Say("")
		if err := terminal.Draw(out, drawing, terminalWidth(), useColour()); err != nil {
			return err
		}
	}
	if step < 0 && first > 0 {
		out.Say("This is the last of steps 0 to %d; --step N draws another.", last.Step)
	}
	if result != nil && result.Process != nil && len(result.Process.Transcript) > 0 {
		out.Say("")
		out.Say("Transcript (< to the solution, > from it):")
		out.sayBlock(string(result.Process.Transcript))
	}
	if result != nil && result.Process != nil && len(result.Process.Stderr) > 0 {
		out.Say("")
		out.Say("The end of its stderr:")
		out.sayBlock(string(result.Process.Stderr))
	}
	return nil
}

// Part is one of the texts of a case.
type Part struct{ Input, Answer, Output bool }

// Raw writes exact bytes, except to a terminal, which might act on some.
func (out *Console) Raw(ctx context.Context, archive *store.Store, revision model.Revision, c model.StoredCase, attempt *report.Attempt, part Part) error {
	which := ui.Input
	switch {
	case part.Input && (part.Answer || part.Output) || part.Answer && part.Output:
		return model.Inputf("give one of --input, --answer and --output")
	case part.Output && attempt == nil:
		return model.Inputf("case %d has not been run with the answer that it has now; --run picks an earlier run", c.No)
	case part.Answer:
		which = ui.Answer
	case part.Output:
		which = ui.Output
	}
	reader, _, err := ui.OpenText(ctx, archive, revision, c, attempt, which)
	if err != nil {
		return err
	}
	if isTerminal(os.Stdout) {
		text, err := io.ReadAll(reader)
		fmt.Fprint(out, safetext.Block(strings.ReplaceAll(string(text), "\r\n", "\n")))
		return err
	}
	_, err = io.Copy(out, reader)
	return err
}
