package console

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"pzl/internal/text/human"
	"pzl/internal/text/safetext"
	"pzl/internal/ui"
	"pzl/internal/ui/table"
	"pzl/store/model"
	"pzl/store/report"
)

// figuresRow is one run's figures, over all shared cases or over one slice of them.
type figuresRow struct {
	*report.Figures
	slice string
}

// Comparison prints the figures of a comparison, broken down unless by is empty.
func (out *Console) Comparison(c *report.Comparison, by string, output table.Options) error {
	var whole, sliced []figuresRow
	for i := range c.Runs {
		whole = append(whole, figuresRow{Figures: &c.Runs[i]})
	}
	for _, slice := range c.Slices {
		for i := range slice.Runs {
			sliced = append(sliced, figuresRow{&slice.Runs[i], slice.Name})
		}
	}
	if !output.Format.ForPeople() {
		if by != "" {
			whole = sliced
		}
		return table.Write(out, output, figuresColumns(c, by), table.All(whole))
	}
	p := prose{out, output.Format == table.Markdown}
	settings := c.Runs[len(c.Runs)-1].Run.Revision.Settings
	settings.RankBy = c.Scale.RankBy
	p.heading(fmt.Sprintf("%s: %s, %s", c.Set, human.Plural(c.Shared, "case"), ui.DescribeRanking(settings)))
	if err := table.Write(out, table.Options{Format: output.Format}, figuresColumns(c, ""), table.All(whole)); err != nil {
		return err
	}
	notes := ui.Notes(c)
	if p.markdown { // a pull request has no stderr
		for _, warning := range ui.Warnings(c) {
			notes = append(notes, "Warning: "+warning+".")
		}
	}
	p.notes(notes)
	for i := range c.Runs[1:] {
		later := &c.Runs[i+1]
		p.finding(ui.Headline(c, later), append(ui.Facts(c, later), exampleFacts(c, later.Delta)...))
	}
	if by == "" {
		return nil
	}
	out.Say("")
	if err := table.Write(out, output, figuresColumns(c, by), table.All(sliced)); err != nil {
		return err
	}
	for i := 1; i < len(c.Runs); i++ {
		if summary := ui.DescribeSlices(c, i); summary != "" {
			p.notes([]string{fmt.Sprintf("%s is %s.", ui.Label(c, &c.Runs[i]), summary)})
		}
	}
	return nil
}

// exampleFacts names the cases behind the counts.
func exampleFacts(c *report.Comparison, v *report.Delta) (facts []ui.Fact) {
	add := func(topic string, examples []report.Difference, total int64, word func(report.Difference) string) {
		var lines []string
		for _, d := range examples {
			lines = append(lines, fmt.Sprintf("case %d (%s:%d): %s", d.After.CaseNo, d.File, d.Line, word(d)))
		}
		if more := total - int64(len(examples)); len(examples) > 0 && more > 0 {
			lines = append(lines, "… and "+human.Count(more)+" more; --list has all")
		}
		if len(lines) > 0 {
			facts = append(facts, ui.Fact{Topic: topic, Text: strings.Join(lines, "\n")})
		}
	}
	verdicts := func(d report.Difference) string {
		return ui.DescribeOutcome(d.Before) + " → " + ui.DescribeOutcome(d.After)
	}
	scores := func(d report.Difference) string {
		if d.Change != report.Changed {
			return verdicts(d)
		}
		return fmt.Sprintf("%s → %s (%s)", human.Score(d.Before.Score), human.Score(d.After.Score), human.Signed(d.Delta))
	}
	add("Regressed", v.Examples[report.Regressed], v.Changes[report.Regressed], verdicts)
	add("Fixed", v.Examples[report.Fixed], v.Changes[report.Fixed], verdicts)
	add("Answer changed", v.Examples[report.AnswerChanged], v.Changes[report.AnswerChanged], verdicts)
	add("Terms changed", v.Examples[report.TermsChanged], v.Changes[report.TermsChanged], verdicts)
	if c.Scale.Objective.Scored() {
		add("Top gains", v.Gains, 0, scores)
		add("Top losses", v.Drops, 0, scores)
	} else {
		add("Changed", v.Examples[report.Changed], v.Changes[report.Changed], verdicts)
	}
	return facts
}

func figuresColumns(c *report.Comparison, by string) []table.Column[figuresRow] {
	scored := c.Scale.Objective.Scored()
	versus := func(r figuresRow) *report.Delta { return r.Delta }
	test := func(key string, value func(report.Test) float64, evenIfTooFew bool) table.Column[figuresRow] {
		return versusColumn(key, versus, func(v *report.Delta) table.Value {
			return table.Float(value(v.Test())).If(scored && v.Wins+v.Ties+v.Losses > 0 && (evenIfTooFew || !v.Test().TooFew))
		})
	}
	var slice []table.Column[figuresRow]
	if by != "" {
		key, title := "value", by // a user's name could be that of another field
		if slices.Contains(report.Breakdowns, by) {
			key, title = by, strings.ToUpper(by[:1])+by[1:]
		}
		slice = append(slice, table.Column[figuresRow]{Key: key, Title: title, Value: func(r figuresRow) table.Value { return table.Text(r.slice) }})
	}
	conclusion := func(r figuresRow) table.Value {
		if r.Delta == nil {
			return table.Null
		}
		return table.Text(string(c.Conclude(r.Figures)))
	}
	shownPoints, points := pointsColumns(func(r figuresRow) model.Grade {
		if by != "" {
			return model.Grade{}
		}
		return r.Run.Grade
	})
	shownPoints.Title = titleIf(by == "" && c.Runs[0].Run.Revision.Settings.Scoring != nil, shownPoints.Title)
	run := func(r figuresRow) *model.Run { return &r.Run }
	geometric := func(r figuresRow) float64 { return c.GeometricMean(r.Figures) }
	slowest := slowestColumn(run)
	slowest.Title = titleIf(by == "", slowest.Title)
	return slices.Concat(slice,
		append(engineColumns(run), shownPoints),
		tallyColumns(func(r figuresRow) model.Tally { return r.Tally }),
		[]table.Column[figuresRow]{
			{Key: "unshared", Value: func(r figuresRow) table.Value { return table.Int(r.Unshared()).If(by == "") }},
			scoreColumn("total_score", titleIf(scored && by == "", "Total"), func(r figuresRow) (float64, bool) { return r.Total, scored || r.Scored > 0 }),
			scoreColumn("mean_score", titleIf(scored, "Mean"), func(r figuresRow) (float64, bool) { return r.Mean(), scored || r.Scored > 0 }),
			relativeColumn(scored, func(r figuresRow) float64 { return r.Relative() }),
			geometricColumn("", titleIf(c.Scale.RankBy == model.ByLog, "Geo. mean"), scored, geometric),
			timeColumn(func(r figuresRow) time.Duration { return r.Time }),
			slowest,
			memoryColumn(func(r figuresRow) int64 {
				if by != "" { // only the whole run's peak is at hand
					return 0
				}
				return r.Run.MemoryKB
			}),
			{Key: "conclusion", Title: titleIf(by != "", "Conclusion"), Value: conclusion},
		},
		changeColumns(versus, versus),
		[]table.Column[figuresRow]{
			test("mean_difference", func(t report.Test) float64 { return t.Mean }, true),
			test("interval_low", func(t report.Test) float64 { return t.Low }, false),
			test("interval_high", func(t report.Test) float64 { return t.High }, false),
			test("p_value", func(t report.Test) float64 { return t.P }, false),
			versusColumn("time_ratio", versus, func(v *report.Delta) table.Value { return table.Float(v.Timing().Ratio).NonZero() }),
			versusColumn("time_change", versus, func(v *report.Delta) table.Value { return table.Text(ui.TimeChange(v)).NonZero() }),
		},
		append(termsColumns(versus), points, geometricColumn("geometric_mean", "", scored, geometric),
			table.Column[figuresRow]{Key: "rank_by", Value: func(figuresRow) table.Value { return table.Text(string(c.Scale.RankBy)).If(scored) }}),
		givenColumns(run),
	)
}

// prose writes the sentences around a table, as plain text or as Markdown.
type prose struct {
	*Console
	markdown bool
}

func (p prose) heading(text string) {
	if p.markdown {
		text = "### " + safetext.Markdown(text)
	}
	p.Say("%s", text)
	p.Say("")
}

func (p prose) notes(notes []string) {
	for _, note := range notes {
		if p.markdown {
			p.Say("")
			note = safetext.Markdown(note)
		}
		p.Say("%s", note)
	}
}

func (p prose) finding(headline string, facts []ui.Fact) {
	p.Say("")
	if !p.markdown {
		p.Say("%s", headline)
		p.sayFacts(facts)
		return
	}
	p.Say("**%s**", safetext.Markdown(headline))
	p.Say("")
	for _, fact := range facts {
		lines := strings.Split(fact.Text, "\n")
		if len(lines) == 1 {
			p.Say("- %s: %s", fact.Topic, safetext.Markdown(fact.Text))
			continue
		}
		p.Say("- %s:", fact.Topic)
		for _, line := range lines {
			p.Say("  - %s", safetext.Markdown(line))
		}
	}
}
