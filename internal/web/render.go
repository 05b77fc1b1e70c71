package web

import (
	"embed"
	"html/template"
	"strconv"
	"strings"
	"sync"

	"pzl/internal/text/human"
	"pzl/internal/text/safetext"
	"pzl/internal/ui"
	"pzl/store/model"
)

//go:embed templates static
var files embed.FS

// templates are parsed on first use, so that other commands start without them.
var templates = sync.OnceValue(func() *template.Template {
	return template.Must(template.New("").Funcs(template.FuncMap{
		"count": human.Count[int64], "plural": human.Plural[int64], "score": human.Score, "signed": human.Signed,
		"percent": human.Percent, "duration": human.Duration, "memory": human.Memory, "moment": human.Moment,
		"accepted": ui.Accepted, "notAccepted": ui.NotAccepted, "objective": ui.DescribeObjective,
		"setURL": setURL, "casesURL": casesURL, "caseURL": caseURL, "runsURL": runsURL, "runURL": runURL,
		"runCaseURL": runCaseURL, "engineURL": engineURL, "compareURL": compareURL,
		"link":   func(text, url string) link { return link{text, url} },
		"points": ui.Points, "ranking": ui.DescribeRanking, "gradePoints": gradePoints, "runPlotURL": runPlotURL, "matrixURL": matrixURL,
		"runLabel": ui.RunLabel, "runIDs": ui.RunIDs, "status": describeStatus,
		"about": ui.About, "warnings": ui.Warnings, "notes": ui.Notes, "leftOut": ui.LeftOut, "attemptRemark": ui.AttemptRemark, "standingRemark": ui.StandingRemark,
		"wholeScore": wholeScore, "verdictTone": verdictTone, "meter": meter, "brief": brief, "n": coordinate,
	}).ParseFS(files, "templates/*.html"))
})

// view is the data of one template.
type view interface{ template() string }

// layout is what surrounds every served page.
type layout struct {
	Template string
	Title    string
	Section  string // the entry of the menu that it is under
	Trail    []link
	Live     *live // nil if nothing on it is due to change
}

func (l layout) template() string { return l.Template }

// render escapes twice over. The template keeps users' text from being markup; then control
// characters, direction overrides and broken UTF-8 are spelled out, wherever they stand.
func render(v view) (string, error) {
	var html strings.Builder
	err := templates().ExecuteTemplate(&html, v.template(), v)
	return safetext.Block(unixLines(html.String())), err
}

func unixLines(text string) string { return strings.ReplaceAll(text, "\r\n", "\n") }

// The tones are CSS classes. Each has a symbol or a shape as well as a colour.
const (
	toneGood  = "good"
	toneBad   = "bad"
	toneLevel = "level"
)

func verdictTone(v model.Verdict) string {
	switch {
	case v == model.AC:
		return toneGood
	case v.Failed():
		return toneBad
	default:
		return toneLevel
	}
}

func describeStatus(run model.Run) string {
	if run.Stopped != "" {
		return "stopped early"
	}
	return string(run.Status)
}

// wholeScore is empty for a run that was stopped early, whose few cases would look best where lower is better.
func wholeScore(run model.Run) string {
	if total, ok := ui.WholeScore(run); ok && run.Stopped == "" {
		return human.Score(total)
	}
	return ""
}

// segment is a part of a bar that is 100 long.
type segment struct {
	Tone     string
	X, Width float64
}

// meter draws a tally out of so many cases. One failure in a million still shows.
func meter(tally model.Tally, cases int64) (segments []segment) {
	const narrowest = 2
	x, scale := 0.0, (100-2*narrowest)/float64(max(cases, 1))
	add := func(tone string, count int64) {
		if count > 0 {
			width := max(float64(count)*scale, narrowest)
			segments, x = append(segments, segment{tone, x, width}), x+width
		}
	}
	add(toneGood, tally[model.AC])
	add(toneLevel, tally[model.Unjudged])
	add(toneBad, tally.Failed())
	if last := len(segments) - 1; last >= 0 && tally.Total() == cases {
		segments[last].Width = 100 - segments[last].X
	}
	return segments
}

// brief is the start of a text, on one line.
func brief(limit int, text string) string {
	start := []rune(safetext.Line(strings.Join(strings.Fields(text[:min(len(text), 8*limit)]), " ")))
	if len(start) > limit || len(text) > 8*limit {
		return string(start[:min(len(start), limit)]) + "…"
	}
	return string(start)
}

func coordinate(x float64) string {
	return strings.TrimSuffix(strconv.FormatFloat(x, 'f', 1, 64), ".0")
}

// given leaves out the facts that have no text.
func given(facts ...ui.Fact) (kept []ui.Fact) {
	for _, f := range facts {
		if f.Text != "" {
			kept = append(kept, f)
		}
	}
	return kept
}

func fact(topic, text string) ui.Fact { return ui.Fact{Topic: topic, Text: text} }
