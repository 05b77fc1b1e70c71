package web

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"pzl/internal/text/human"
	"pzl/internal/ui"
	"pzl/store/model"
	"pzl/store/report"
)

type runTable struct {
	Runs    []model.Run
	HideSet bool
}

type runsView struct {
	layout
	Runs  runTable
	Pager pager
}

func runsPage(r *request) (view, error) {
	v := runsView{layout: layout{Template: "runs", Title: "Runs", Section: "Runs"}}
	var filter model.RunFilter
	if r.query.Has("set") {
		set, err := r.set("set")
		if err != nil {
			return nil, err
		}
		filter.SetID, v.Runs.HideSet = set.SetID, true
		v.Title, v.Trail = "Runs of "+set.SetName, []link{{"Sets", "/"}, setLink(set.SetName)}
	}
	runs, err := r.archive.Runs(r.ctx, filter)
	if err != nil {
		return nil, err
	}
	slices.Reverse(runs)
	v.Runs.Runs, v.Pager, err = paginate(r, runs)
	v.Live = slices.ContainsFunc(v.Runs.Runs, func(run model.Run) bool { return run.Status == model.Running })
	return v, err
}

type runView struct {
	layout
	Run         model.Run
	Planned     int64
	Facts       []ui.Fact
	Previous    *model.Run
	WithRepeats model.Run
	Resume      string
	Verdict     string
	Filters     []tab
	Results     []model.StoredResult
	Pager       pager
}

// tab is one of the ways to filter a list.
type tab struct {
	link
	Count   int64
	Current bool
}

func runPage(r *request) (view, error) {
	run, err := r.run()
	if err != nil {
		return nil, err
	}
	v := runView{
		layout: layout{
			Template: "run", Title: fmt.Sprintf("Run %d: %s", run.ID, ui.RunLabel(run)), Section: "Runs",
			Trail: []link{{"Sets", "/"}, setLink(run.Revision.SetName)}, Live: run.Status == model.Running,
		},
		Run: run, Planned: run.Selection.Count(run.Revision.Cases), Facts: runFacts(run), Verdict: r.query.Get("verdict"),
	}
	if run.Status == model.Interrupted || run.Stopped != "" {
		v.Resume = r.command("run", "--resume", strconv.FormatInt(run.ID, 10))
	}
	v.Filters = verdictTabs(run, v.Verdict)
	if v.WithRepeats, err = report.WithRepeats(r.ctx, r.archive, run); err != nil {
		return nil, err
	}
	if v.Previous, err = report.Previous(r.ctx, r.archive, v.WithRepeats); err != nil {
		return nil, err
	}
	v.Results, v.Pager, err = listResults(r, run, v.Verdict)
	return v, err
}

func listResults(r *request, run model.Run, filter string) ([]model.StoredResult, pager, error) {
	verdicts, err := parseVerdicts(filter)
	if err != nil {
		return nil, pager{}, err
	}
	var window caseWindow
	if window.from, err = r.from(); err != nil {
		return nil, pager{}, err
	}
	for _, verdict := range verdicts {
		window.total += run.Tally[verdict]
	}
	window.dense = window.total == run.Revision.Cases
	var results []model.StoredResult
	for result, err := range r.archive.Results(r.ctx, run, model.ResultFilter{Verdicts: verdicts, After: window.from - 1}) {
		if err != nil {
			return nil, pager{}, err
		}
		results = append(results, *result)
		if len(results) > pageLength {
			break
		}
	}
	results, p := cut(r, window, results, func(result model.StoredResult) int64 { return result.CaseNo })
	return results, p, nil
}

const anyFailure = "failed"

func parseVerdicts(filter string) ([]model.Verdict, error) {
	switch strings.ToLower(filter) {
	case "":
		return model.Verdicts(), nil
	case anyFailure:
		return model.Failures(), nil
	}
	verdict, err := model.ParseVerdict(filter)
	return []model.Verdict{verdict}, err
}

func verdictTabs(run model.Run, current string) []tab {
	tabs := []tab{{link{"All", runURL(run.ID)}, run.Tally.Total(), current == ""}}
	add := func(text, filter string, count int64) {
		if chosen := strings.EqualFold(filter, current); count > 0 || chosen {
			tabs = append(tabs, tab{link{text, runURL(run.ID) + "?verdict=" + filter}, count, chosen})
		}
	}
	add("Failed", anyFailure, run.Tally.Failed())
	for _, verdict := range model.Verdicts() {
		add(verdict.String(), verdict.String(), run.Tally[verdict])
	}
	return tabs
}

func runFacts(run model.Run) []ui.Fact {
	var reused, rescored string
	if run.RescoredFrom != 0 {
		rescored = fmt.Sprintf("run %d, judged again", run.RescoredFrom)
	}
	if run.Reused > 0 {
		reused = human.Plural(run.Reused, "result")
	}
	return given(
		fact("Note", run.Note),
		fact("Started", human.Moment(run.StartedAt)),
		fact("Revision", strconv.FormatInt(run.Revision.Number, 10)),
		fact("Cases chosen", run.Selection.String()),
		fact("Stopped early", run.Stopped),
		fact("Reused", reused),
		fact("Outputs of", rescored),
		fact("Slowest", ui.Slowest(run)),
		fact("Limits", ui.DescribeLimits(run.Limits)),
		fact("Ran on", strings.Join(run.Hosts(), ", ")+", "+human.Plural(run.Jobs, "job")),
		fact("Git commit", run.GitCommit),
		fact("pzl build", run.Build),
	)
}

const maxChoices = 200

// picker is the form that chooses runs to compare: a menu for each chosen run, and one to add another.
type picker struct {
	Choices []model.Run
	Chosen  []int64
	Cut     bool
}

func newPicker(all, chosen []model.Run) *picker {
	p := &picker{}
	for _, run := range chosen {
		p.Chosen = append(p.Chosen, run.ID)
	}
	for _, run := range slices.Backward(all) {
		if len(p.Choices) < maxChoices || slices.Contains(p.Chosen, run.ID) {
			p.Choices = append(p.Choices, run)
		}
	}
	p.Cut = len(p.Choices) < len(all)
	return p
}
