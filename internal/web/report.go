package web

import (
	"context"
	"crypto/sha256"
	"encoding/base64"
	"fmt"
	"html/template"
	"slices"
	"strings"
	"time"

	"pzl/engine"
	"pzl/internal/ui"
	"pzl/store"
	"pzl/store/model"
	"pzl/store/report"
)

// These keep a report small enough to mail.
const (
	maxDrawnCases = 30
	maxDrawnSteps = 12
	maxDrawnBytes = 5 << 20
)

type reportView struct {
	Title, Policy string
	Style         template.CSS
	Script        template.JS
	Written       time.Time
	Comparison    comparison
	Cases         []drawnCase
	Differing     int64
	Command       string
}

func (reportView) template() string { return "report" }

// drawnCase is a case's section of a report.
type drawnCase struct {
	report.Difference
	ID, Baseline, Later string
	Facts               []ui.Fact
	Stderr              string
	Steps               int
	Frames              []template.HTML
	Opening, Last       int // indexes into Frames
}

// Report is a comparison of two or more runs as one HTML file that needs no other.
func Report(ctx context.Context, archive *store.Store, runs []model.Run) (html string, _ *report.Comparison, _ error) {
	c, spreads, err := compareWithSpreads(ctx, archive, runs, maxDrawnCases)
	if err != nil {
		return "", nil, err
	}
	style, script := staticText("pzl.css"), staticText("pzl.js")
	v := reportView{
		Title: comparisonTitle(c), Written: time.Now(), Style: template.CSS(style), Script: template.JS(script),
		Policy:  fmt.Sprintf("default-src 'none'; style-src %s; script-src %s; form-action 'none'; base-uri 'none'", hashSource(style), hashSource(script)),
		Command: "pzl compare",
	}
	for _, f := range c.Runs {
		v.Command += fmt.Sprint(" ", f.Run.ID)
		if f.Delta != nil {
			v.Differing += f.Cases() - f.Delta.Changes[report.Unchanged]
		}
	}
	if v.Cases, err = drawCases(ctx, archive, c); err != nil {
		return "", nil, err
	}
	v.Comparison = newComparison(c, spreads, false, func(runID, no int64) string {
		if id := sectionID(runID, no); slices.ContainsFunc(v.Cases, func(drawn drawnCase) bool { return drawn.ID == id }) {
			return "#" + id
		}
		return ""
	})
	html, err = render(v)
	return html, c, err
}

func staticText(name string) string {
	data, _ := files.ReadFile("static/" + name) // embedded, so it is there
	return unixLines(string(data))
}

func hashSource(text string) string {
	sum := sha256.Sum256([]byte(text))
	return "'sha256-" + base64.StdEncoding.EncodeToString(sum[:]) + "'"
}

func sectionID(runID, no int64) string { return fmt.Sprintf("run-%d-case-%d", runID, no) }

// drawCases draws the listed cases from those that matter most, until the report is full.
func drawCases(ctx context.Context, archive *store.Store, c *report.Comparison) (cases []drawnCase, _ error) {
	size := 0
	for rank := range len(byImportance(c.Runs[1].Delta)) {
		for i := range c.Runs[1:] {
			later := &c.Runs[i+1]
			list := byImportance(later.Delta)[rank]
			if rank > 0 { // regressions may fill the report; any other sort leaves room for the next
				list = list[:min(len(list), examplesShown)]
			}
			for _, d := range list {
				id := sectionID(later.Run.ID, d.After.CaseNo)
				if len(cases) == maxDrawnCases || size > maxDrawnBytes {
					return cases, nil
				}
				if slices.ContainsFunc(cases, func(drawn drawnCase) bool { return drawn.ID == id }) {
					continue
				}
				drawn := drawnCase{Difference: d, ID: id, Baseline: ui.Label(c, &c.Runs[0]), Later: ui.Label(c, later)}
				if err := drawn.draw(ctx, archive, later.Run); err != nil {
					return nil, err
				}
				for _, html := range drawn.Frames {
					size += len(html)
				}
				cases = append(cases, drawn)
			}
		}
	}
	return cases, nil
}

func byImportance(v *report.Delta) [][]report.Difference {
	return [][]report.Difference{
		v.Examples[report.Regressed], v.Drops, v.Gains, v.Examples[report.Fixed], v.Examples[report.Changed], v.Examples[report.AnswerChanged],
		v.Examples[report.TermsChanged],
	}
}

func (d *drawnCase) draw(ctx context.Context, archive *store.Store, run model.Run) error {
	stored, err := archive.Case(ctx, run.Revision, d.After.CaseNo)
	if err != nil {
		return err
	}
	result, err := archive.Result(ctx, run, stored.ID)
	if err != nil {
		return err
	}
	if result == nil {
		return fmt.Errorf("run %d was removed while the report was being written", run.ID)
	}
	d.Facts, d.Stderr = ui.CaseFacts(stored, &report.Attempt{Run: run, Result: result}), stderrOf(result)
	kind, scene, err := ui.Scene(ctx, archive, run.Revision, stored.Case, result)
	if err != nil {
		return err
	}
	return d.drawSteps(kind, scene)
}

// drawSteps draws them all or, of many, some evenly spaced from the first to the last.
func (d *drawnCase) drawSteps(kind engine.Kind, scene engine.Scene) error {
	last := kind.Draw(scene, -1)
	d.Steps, d.Last = last.Steps, min(last.Steps, maxDrawnSteps)-1
	if !opensAtStart(last, scene) {
		d.Opening = d.Last
	}
	for i := range d.Last + 1 {
		drawing := last
		if i < d.Last {
			drawing = kind.Draw(scene, i*(last.Steps-1)/d.Last)
		}
		var html strings.Builder
		if err := templates().ExecuteTemplate(&html, "frame", newFrame(drawing)); err != nil {
			return err
		}
		d.Frames = append(d.Frames, template.HTML(html.String())) // the template has escaped it
	}
	return nil
}
