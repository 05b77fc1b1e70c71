package web

import (
	"context"
	"crypto/sha256"
	"encoding/base64"
	"fmt"
	"html/template"
	"slices"
	"time"

	"pzl/internal/ui"
	"pzl/store"
	"pzl/store/model"
	"pzl/store/report"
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

// Report is a comparison of two or more runs as one HTML file that needs no other.
func Report(ctx context.Context, archive *store.Store, runs []model.Run) (html string, _ *report.Comparison, _ error) {
	c, spreads, err := compareWithSpreads(ctx, archive, runs, maxDrawnCases)
	if err != nil {
		return "", nil, err
	}
	style, script := staticText("pzl.css")+staticText("case.css"), staticText("pzl.js")
	v := reportView{
		Title: comparisonTitle(c), Written: time.Now(), Style: template.CSS(style), Script: template.JS(script),
		Policy:  fmt.Sprintf("default-src 'none'; style-src %s; script-src %s; form-action 'none'; base-uri 'none'", hashSource(style), hashSource(script)),
		Command: "pzl compare",
	}
	for _, f := range c.Runs {
		v.Command += " " + ui.RunIDs(f.Run)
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
	if v.Comparison.Points, err = newPointsTable(ctx, archive, runs...); err != nil {
		return "", nil, err
	}
	if points := v.Comparison.Points; points != nil {
		for i := range points.Runs {
			points.Runs[i].URL = "" // a file has no run's page to lead to
		}
	}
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
