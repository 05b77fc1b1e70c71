package web

import (
	"fmt"
	"maps"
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
	if v.Live, err = r.follow(nil, runs...); err != nil {
		return nil, err
	}
	slices.Reverse(runs)
	v.Runs.Runs, v.Pager, err = paginate(r, runs)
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
	Points      *pointsTable
	Results     resultTable
}

// tab is one of the ways to filter a list.
type tab struct {
	link
	Count   int64
	Current bool
}

// uncounted is the Count of a tab that shows none.
const uncounted = -1

func runPage(r *request) (view, error) {
	run, err := r.run()
	if err != nil {
		return nil, err
	}
	v := runView{
		layout: layout{
			Template: "run", Title: fmt.Sprintf("Run %d: %s", run.ID, ui.RunLabel(run)), Section: "Runs",
			Trail: []link{{"Sets", "/"}, setLink(run.Revision.SetName)},
		},
		Run: run, Planned: run.Selection.Count(run.Revision.Cases), Facts: runFacts(run), Verdict: r.query.Get("verdict"),
	}
	if v.Live, err = r.followUnfinished(run); err != nil {
		return nil, err
	}
	if run.Status == model.Interrupted || run.Stopped != "" {
		v.Resume = r.command("run", "--resume", strconv.FormatInt(run.ID, 10))
	}
	v.Filters = verdictTabs(r, run, v.Verdict)
	if v.WithRepeats, err = report.WithRepeats(r.ctx, r.archive, run); err != nil {
		return nil, err
	}
	if v.Previous, err = report.Previous(r.ctx, r.archive, v.WithRepeats); err != nil {
		return nil, err
	}
	if v.Points, err = newPointsTable(r.ctx, r.archive, run); err != nil {
		return nil, err
	}
	verdicts, err := parseVerdicts(v.Verdict)
	if err != nil {
		return nil, err
	}
	v.Results, err = newResultTable(r, run, verdicts)
	return v, err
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

func verdictTabs(r *request, run model.Run, current string) []tab {
	tabs := []tab{{link{"All", r.without("verdict", "from", "page")}, run.Tally.Total(), current == ""}}
	add := func(text, filter string, count int64) {
		if chosen := strings.EqualFold(filter, current); count > 0 || chosen {
			query := maps.Clone(r.query)
			query.Set("verdict", filter)
			tabs = append(tabs, tab{link{text, r.at(query, "from", "page")}, count, chosen})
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
