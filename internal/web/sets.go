package web

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"pzl/internal/text/human"
	"pzl/internal/ui"
	"pzl/store/model"
	"pzl/store/report"
)

const (
	recentRuns    = 10
	gradedLeaders = 5
)

type welcomeView struct {
	layout
	Demo, Run string
}

func newWelcome(command func(...string) string) view {
	return welcomeView{
		layout{Template: "welcome", Title: "Nothing here yet", Section: "Sets", Live: awaitingArchive},
		command("demo"), command("run", "tests/", "--engine", "sol.cpp"),
	}
}

type setsView struct {
	layout
	Sets  []setRow
	Pager pager
}

type setRow struct {
	model.Revision
	Runs           int64
	Latest, Before *model.Run
}

func setsPage(r *request) (view, error) {
	all, err := r.archive.Sets(r.ctx)
	if err != nil {
		return nil, err
	}
	if len(all) == 0 {
		return newWelcome(r.command), nil
	}
	sets, p, err := paginate(r, all)
	if err != nil {
		return nil, err
	}
	runs, err := r.archive.Runs(r.ctx, model.RunFilter{})
	if err != nil {
		return nil, err
	}
	v := setsView{layout: layout{Template: "sets", Title: "Sets", Section: "Sets"}, Pager: p}
	if v.Live, err = r.follow(all, runs...); err != nil {
		return nil, err
	}
	for _, set := range sets {
		row := setRow{Revision: set}
		for i := range runs {
			if runs[i].Revision.SetID == set.SetID {
				row.Runs, row.Before, row.Latest = row.Runs+1, row.Latest, &runs[i]
			}
		}
		v.Sets = append(v.Sets, row)
	}
	return v, nil
}

type setView struct {
	layout
	Set        model.Revision
	Facts      []ui.Fact
	Scored     bool
	Standings  []report.Standing
	Relative   bool   // the standings have it
	Ranking    string // empty where it goes without saying
	Warnings   []string
	Leaders    []string // under the other rankings
	Stopped    string   // what has no standing, for having been stopped early
	Pager      pager
	HasPoints  bool
	Points     *pointsTable
	Trends     trends
	Sweeps     []sweep
	SweepNote  string
	Picker     *picker
	Runs       runTable
	RunCount   int64
	RunCommand string
}

// ByLog reports whether the standings rank by their geometric means.
func (v setView) ByLog() bool { return v.Scored && v.Set.Settings.RankBy == model.ByLog }

// "Of best" and a matrix's findings read every version's results, which a page has time for only up to this many.
const maxResultsRead = 100_000

func setPage(r *request) (view, error) {
	set, err := r.set("name")
	if err != nil {
		return nil, err
	}
	v := setView{
		layout: layout{Template: "set", Title: set.SetName, Section: "Sets", Trail: []link{{"Sets", "/"}}},
		Set:    set, Facts: setFacts(set), Scored: set.Settings.Objective.Scored(),
	}
	var runs []model.Run
	if v.Live, runs, err = r.followSet(set); err != nil {
		return nil, err
	}
	solutions, err := r.archive.Solutions(r.ctx, set)
	if err != nil {
		return nil, err
	}
	v.RunCommand = ui.FirstRun(r.command, set, solutions)
	versions, err := report.History(r.ctx, r.archive, set, report.HistoryOptions{TotalsOnly: true})
	if err != nil {
		return nil, err
	}
	if v.Scored && cmp.Or(set.Settings.RankBy, model.ByTotal) != model.ByTotal {
		v.Ranking = "Here " + ui.DescribeRanking(set.Settings) + "."
	}
	v.Relative = v.Ranking != "" || v.Scored && int64(len(versions))*set.Cases <= maxResultsRead
	standings, err := report.Leaderboard(r.ctx, r.archive, set, report.LeaderboardOptions{TotalsOnly: !v.Relative})
	if err != nil {
		return nil, err
	}
	for _, s := range standings {
		v.HasPoints = v.HasPoints || hasPoints(s.Run)
		if s.OddSigns.Count > 0 {
			v.Warnings = append(v.Warnings, ui.DescribeOddSigns(s.Run, s.OddSigns))
		}
	}
	if v.Relative && len(standings) > 0 && !standings[0].Run.Grade.HasPoints {
		v.Leaders = ui.OtherLeaders(standings)
	}
	if v.Standings, v.Pager, err = paginate(r, standings); err != nil {
		return nil, err
	}
	v.Stopped = describeStopped(runs, standings)
	alike := alikeVersions(versions, standings)
	v.Trends = newTrends(set.Settings, alike, len(standings)-len(alike))
	v.Sweeps, v.SweepNote = newSweeps(set.Settings, alike)
	if v.Points, err = newPointsTable(r.ctx, r.archive, runsOf(standings[:min(len(alike), gradedLeaders)])...); err != nil {
		return nil, err
	}
	if v.Points != nil && len(standings) > len(v.Points.Runs) {
		v.Points.Note += fmt.Sprintf("The first %d of %s; each run's page has its own.", len(v.Points.Runs), human.Plural(len(standings), "version"))
	}
	if len(runs) >= 2 {
		v.Picker = newPicker(runs, runs[len(runs)-2:])
	}
	slices.Reverse(runs)
	v.Runs, v.RunCount = runTable{Runs: runs[:min(len(runs), recentRuns)], HideSet: true}, int64(len(runs))
	return v, nil
}

// describeStopped counts what was tried and has no standing, since every run of it was stopped early.
func describeStopped(runs []model.Run, standings []report.Standing) string {
	known, count, noun := runsOf(standings), 0, "version"
	for _, run := range runs {
		if run.Stopped == "" || slices.ContainsFunc(known, run.SameEntrant) {
			continue
		}
		known, count = append(known, run), count+1
		if len(run.Params) > 0 {
			noun = "combination"
		}
	}
	if count == 0 {
		return ""
	}
	return "Left out of the leaderboard and the plots: " + human.Plural(count, noun) + " stopped early for being worse, with only some of the cases run."
}

func setFacts(set model.Revision) []ui.Fact {
	s := set.Settings
	checker := strings.Join(append([]string{string(s.Checker.Method)}, s.Checker.Args...), " ")
	return given(
		fact("Title", s.Title),
		fact("Kind", set.Kind),
		fact("Answers", human.Count(set.Answered)+" of "+human.Plural(set.Cases, "case")),
		fact("Revision", fmt.Sprintf("%d, from %s", set.Number, human.Moment(set.CreatedAt))),
		fact("Checker", strings.TrimSpace(checker+" "+s.Checker.Reason)),
		fact("Limits", ui.DescribeLimits(s.Limits)),
		fact("Cannot run", s.Unsupported),
		fact("Not applied", strings.Join(s.Notes, "\n")),
	)
}

type casesView struct {
	layout
	Set   string
	Cases []caseRow
	Pager pager
}

type caseRow struct {
	No, Line            int64
	URL                 string
	File, Input, Answer string
}

func casesPage(r *request) (view, error) {
	set, err := r.set("set")
	if err != nil {
		return nil, err
	}
	from, err := r.from()
	if err != nil {
		return nil, err
	}
	var rows []caseRow
	for no := from; no <= set.Cases && len(rows) < pageLength; no++ {
		c, err := r.archive.Case(r.ctx, set, no)
		if err != nil {
			return nil, err
		}
		row := caseRow{No: no, URL: caseURL(set.SetName, no) + "&" + r.wayBack(), Line: c.Line, File: c.File.Name, Input: preview(c.Input), Answer: human.None}
		if c.HasAnswer {
			row.Answer = preview(c.Answer)
		}
		rows = append(rows, row)
	}
	v := casesView{
		layout: layout{Template: "cases", Title: "Cases of " + set.SetName, Section: "Sets", Trail: []link{{"Sets", "/"}, setLink(set.SetName)}},
		Set:    set.SetName,
	}
	v.Cases, v.Pager = rows, r.pagerFrom(from, caseList{length: set.Cases})
	v.Live, err = r.follow([]model.Revision{set})
	return v, err
}

func preview(content model.Content) string {
	if content.Large != nil {
		return "(" + human.Bytes(content.Size()) + ")"
	}
	return brief(40, string(content.Bytes))
}
