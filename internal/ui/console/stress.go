package console

import (
	"context"
	"fmt"
	"strconv"

	"pzl/engine/runner"
	"pzl/internal/text/human"
	"pzl/internal/ui"
	"pzl/internal/ui/table"
	"pzl/store"
	"pzl/store/model"
	"pzl/store/report"
)

var findingColumns = []table.Column[runner.Stressed]{
	{Key: "engine", Title: "Engine", Value: func(s runner.Stressed) table.Value { return table.Text(s.Finding.Run.Engine.Label()) }},
	{Key: "verdict", Title: "Verdict", Value: func(s runner.Stressed) table.Value { return table.Text(s.Finding.Verdict.String()) }},
	{Key: "message", Title: "Message", Value: func(s runner.Stressed) table.Value { return table.Text(s.Finding.Message) }},
	{Key: "seed", Title: "Seed", Value: func(s runner.Stressed) table.Value { return table.Unsigned(s.Finding.Seed) }},
	{Key: "set", Title: "Set", Value: func(s runner.Stressed) table.Value { return table.Text(s.Finding.Run.Revision.SetName) }},
	{Key: "case", Title: "Case", Value: func(s runner.Stressed) table.Value { return table.Int(s.Finding.Case) }},
	{Key: "cases", Value: func(s runner.Stressed) table.Value {
		return table.Int(s.Finding.Cases.Last - s.Finding.Cases.First + 1)
	}},
	{Key: "run_id", Value: func(s runner.Stressed) table.Value { return table.Int(s.Finding.Run.ID) }},
	{Key: "tried", Value: func(s runner.Stressed) table.Value { return table.Int(s.Tried) }},
	{Key: "known", Value: func(s runner.Stressed) table.Value { return table.Bool(s.Finding.Known) }},
	{Key: "unsteady", Value: func(s runner.Stressed) table.Value { return table.Bool(s.Finding.Unsteady) }},
	{Key: "input", Title: "Input", Value: func(s runner.Stressed) table.Value { return table.Text(string(s.Finding.Input)) }},
}

// Stressed says what a search found, and draws it. The other formats list the finding, and tell the rest on stderr.
func (out *Console) Stressed(ctx context.Context, archive *store.Store, s runner.Stressed, output table.Options) error {
	say := func(line string) { out.Say("%s", ui.WithFlags(line)) }
	if output.Format != table.Aligned {
		say = out.Tell
	}
	var rows []runner.Stressed
	lines := describeNoFinding(s)
	if s.Finding != nil {
		rows, lines = append(rows, s), describeFinding(s)
	}
	for _, line := range lines {
		say(line)
	}
	if output.Format != table.Aligned {
		return table.Write(out, output, findingColumns, table.All(rows))
	}
	if s.Finding == nil {
		return nil
	}
	return out.drawFinding(ctx, archive, s.Finding)
}

func describeTried(s runner.Stressed) string {
	tried := human.Plural(s.Tried, "case")
	if s.Finding == nil && s.Different < min(s.Tried, 1_000_000) {
		tried += fmt.Sprintf(" (%s different)", human.Count(s.Different))
	}
	return tried + titleIf(s.Reference != "", " against "+s.Reference) + " in " + human.Duration(s.Took)
}

func describeNoFinding(s runner.Stressed) []string {
	lines := []string{fmt.Sprintf("No failure of %s: tried %s. To go on: option Seed %d", s.Engine, describeTried(s), s.NextSeed)}
	if run := s.Earlier; run != nil {
		lines = append(lines, fmt.Sprintf("  It also passes the %s kept in %s (run %d).", human.Plural(run.Revision.Cases, "case"), run.Revision.SetName, run.ID))
	}
	if s.Scored {
		lines = append(lines, "  Every output was valid; their scores were not compared.")
	}
	return lines
}

func describeFinding(s runner.Stressed) []string {
	f := s.Finding
	engine, count := f.Run.Engine.Label(), f.Cases.Last-f.Cases.First+1
	if f.Known {
		return []string{fmt.Sprintf("%s fails a case that was found before, from seed %d: %s: %s", engine, f.Seed, f.Verdict, f.Message),
			"  No new case was tried."}
	}
	lines := []string{fmt.Sprintf("%s fails on seed %d: %s: %s", engine, f.Seed, f.Verdict, f.Message), "  Tried " + describeTried(s) + "."}
	if size := int64(len(f.Input)); size < f.FirstSize {
		lines = append(lines, fmt.Sprintf("  Cut the input from %s to %s bytes.", human.Count(f.FirstSize), human.Count(size)))
	}
	if f.Uncut != "" {
		lines = append(lines, "  There may be a smaller one: "+f.Uncut+".")
	}
	if count > 1 {
		lines = append(lines, fmt.Sprintf("  It fails only after other cases in one process: is state left over between cases? The shortest sequence found has %d.", count))
	}
	if f.Unsteady {
		lines = append(lines, "  It passed when run again, so it does not fail every time: look for chance, unset memory or a close limit.")
	}
	return lines
}

// mostDrawn is the longest sequence of which every case is drawn.
const mostDrawn = 3

func (out *Console) drawFinding(ctx context.Context, archive *store.Store, f *runner.Finding) error {
	set, drawn := f.Run.Revision, f.Cases
	if f.Known || drawn.Last-drawn.First >= mostDrawn {
		drawn = model.Span{First: f.Case, Last: f.Case}
	}
	for no := drawn.First; no <= drawn.Last; no++ {
		c, err := archive.Case(ctx, set, no)
		if err != nil {
			return err
		}
		result, err := archive.Result(ctx, f.Run, c.ID)
		if err != nil {
			return err
		}
		out.Say("")
		if err := out.Case(ctx, archive, set, c, &report.Attempt{Run: f.Run, Result: result}, -1); err != nil {
			return err
		}
	}
	kept := "case " + strconv.FormatInt(f.Case, 10)
	if f.Cases.Last > f.Cases.First {
		kept = fmt.Sprintf("cases %d to %d", f.Cases.First, f.Cases.Last)
	}
	out.Say("")
	out.Say("Kept as %s of %s. To try a fix: %s", kept, set.SetName, out.Command("run", set.SetName, "--engine", "FILE"))
	return nil
}
