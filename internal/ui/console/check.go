package console

import (
	"slices"
	"strconv"
	"strings"

	"pzl/engine/runner"
	"pzl/internal/text/human"
	"pzl/internal/ui"
	"pzl/internal/ui/table"
	"pzl/store/model"
)

// detailLines is how much the report shows of a compiler's complaint.
const detailLines = 4

// Check is the report on a problem. People get the first few flaws of each kind, and programs all.
func (out *Console) Check(r runner.CheckReport, output table.Options) error {
	if output.Format != table.Aligned {
		return table.Write(out, output, checkColumns, table.All(checkRows(r)))
	}
	out.Say("%s: %s", r.Set.SetName, human.Plural(r.Set.Cases, "case"))
	var facts []ui.Fact
	for _, fact := range ui.CheckFacts(r) {
		if last := len(facts) - 1; last >= 0 && facts[last].Topic == fact.Topic {
			facts[last].Text += "\n" + fact.Text
		} else {
			facts = append(facts, ui.Fact{Topic: fact.Topic, Text: fact.Text})
		}
	}
	out.sayFacts(facts)
	for _, part := range []struct {
		title    string
		severity runner.Severity
	}{{"Faults", runner.Fault}, {"Not checked, and essential", runner.Missing}, {"Not checked", runner.Unchecked}, {"Warnings", runner.Warning}} {
		flaws := slices.DeleteFunc(slices.Clone(r.Flaws), func(f runner.Flaw) bool { return f.Severity != part.severity })
		if len(flaws) > 0 {
			out.Say("")
			out.Say("%s:", part.title)
			out.sayFlaws(r, flaws, output.Limit)
		}
	}
	out.Say("")
	out.Say("%s", ui.CheckConclusion(r))
	return nil
}

// sayFlaws shows so many of each kind, or all for 0.
func (out *Console) sayFlaws(r runner.CheckReport, flaws []runner.Flaw, most int) {
	for len(flaws) > 0 {
		count := slices.IndexFunc(flaws, func(f runner.Flaw) bool { return f.Kind != flaws[0].Kind })
		if count < 0 {
			count = len(flaws)
		}
		shown := count
		if most > 0 && count > most+1 { // one more takes no more room than saying that there is one
			shown = most
		}
		for _, flaw := range flaws[:shown] {
			out.sayFlaw(r, flaw)
		}
		if shown < count {
			out.Say("  … and %s more like that; --limit 0 lists all", human.Count(count-shown))
		}
		if first := flaws[0]; first.Severity == runner.Fault && first.RunID != 0 && first.Case != 0 {
			if first.Kind == runner.FlawPromiseBroken && count > 1 && flaws[count-1].Place == first.Place {
				out.Say("  All %s fail on %s, so the fault may be that test's.", human.Count(count), ui.DescribePlace(r, first.Place))
			}
			out.Say("  Look closer: %s", out.Command("show", r.Set.SetName, strconv.FormatInt(first.Case, 10), "--run", strconv.FormatInt(first.RunID, 10)))
		}
		flaws = flaws[count:]
	}
}

func (out *Console) sayFlaw(r runner.CheckReport, flaw runner.Flaw) {
	lines := strings.Split(strings.TrimSpace(ui.DescribeFlaw(r, flaw)), "\n")
	out.Say("  %s", lines[0])
	for _, line := range lines[1:min(len(lines), detailLines)] {
		out.Say("    %s", strings.TrimRight(line, "\r"))
	}
	if len(lines) > detailLines {
		out.Say("    …")
	}
}

// checkRow is a fact, a solution, a flaw or the conclusion.
type checkRow struct {
	kind, status, text string
	runner.Timed       // its Solution is any subject
	runner.Passed
}

func checkRows(r runner.CheckReport) (rows []checkRow) {
	for _, fact := range ui.CheckFacts(r) {
		rows = append(rows, checkRow{fact.Key, "info", fact.Text, fact.Timed, fact.Passed})
	}
	for _, o := range r.Solutions {
		text := remark(o)
		if o.Err == nil {
			text = strings.TrimSuffix(DescribeTotals(o.Run)+"; "+text, "; ")
		}
		rows = append(rows, checkRow{"solution", "info", text, runner.Timed{Solution: o.Label, RunID: o.Run.ID}, runner.Passed{Count: o.Run.Tally[model.AC], Of: o.Run.Tally.Total()}})
	}
	for _, f := range r.Flaws {
		rows = append(rows, checkRow{kind: string(f.Kind), status: string(f.Severity), text: ui.DescribeFlaw(r, f),
			Timed: runner.Timed{Solution: f.Subject, Place: f.Place, RunID: f.RunID, Time: f.Time}})
	}
	status := "not_ready"
	if r.Ready() {
		status = "ready"
	}
	return append(rows, checkRow{kind: "conclusion", status: status, text: ui.CheckConclusion(r)})
}

var checkColumns = []table.Column[checkRow]{
	{Key: "kind", Title: "Kind", Value: func(r checkRow) table.Value { return table.Text(r.kind) }},
	{Key: "status", Title: "Status", Value: func(r checkRow) table.Value { return table.Text(r.status) }},
	{Key: "subject", Title: "Subject", Value: func(r checkRow) table.Value { return table.Text(r.Solution).NonZero() }},
	{Key: "file", Value: func(r checkRow) table.Value { return table.Text(r.File).NonZero() }},
	{Key: "case", Value: func(r checkRow) table.Value { return table.Int(r.Case).NonZero() }},
	{Key: "run", Value: func(r checkRow) table.Value { return table.Int(r.RunID).NonZero() }},
	{Key: "count", Value: func(r checkRow) table.Value { return table.Int(r.Count).If(r.Of > 0) }},
	{Key: "total", Value: func(r checkRow) table.Value { return table.Int(r.Of).NonZero() }},
	{Key: "time_ms", Value: func(r checkRow) table.Value { return table.Millis(r.Time).If(r.Time > 0) }},
	{Key: "timed_out", Value: func(r checkRow) table.Value { return table.Bool(r.Over).If(r.Time > 0 && r.RunID != 0) }},
	{Key: "message", Title: "Message", Value: func(r checkRow) table.Value { return table.Text(r.text) }},
}
