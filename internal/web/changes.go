package web

import (
	"net/url"
	"slices"
	"strings"

	"pzl/internal/ui"
	"pzl/store/model"
	"pzl/store/report"
)

type changesView struct {
	layout
	Comparison *report.Comparison
	Later      []tab // where there are several
	Filters    []tab
	List       changeList
	Pager      pager
}

var changeNames = map[report.Change]string{
	report.Regressed: "regressed", report.Fixed: "fixed", report.Changed: "changed", report.AnswerChanged: "answer-changed",
	report.TermsChanged: "terms-changed", report.Unchanged: "unchanged",
}

// changeURL names every run, since a comparison covers only the cases that all of them have.
func changeURL(c *report.Comparison, later *report.Figures, change report.Change) string {
	address := compareURL(comparedRuns(c)...) + "&change=" + changeNames[change]
	if len(c.Runs) > 2 {
		address += "&of=" + url.QueryEscape(ui.RunIDs(later.Run))
	}
	return address
}

func comparedRuns(c *report.Comparison) (runs []model.Run) {
	for _, f := range c.Runs {
		runs = append(runs, f.Run)
	}
	return runs
}

// changesPage lists all the cases of one change in one later run, a page at a time.
func changesPage(r *request, runs []model.Run, following *live) (view, error) {
	changes := []report.Change{report.Regressed, report.Fixed, report.Changed, report.AnswerChanged, report.TermsChanged, report.Unchanged}
	at := slices.IndexFunc(changes, func(change report.Change) bool { return strings.EqualFold(changeNames[change], r.query.Get("change")) })
	if at < 0 {
		return nil, model.Inputf("change is one of regressed, fixed, changed, answer-changed, terms-changed and unchanged")
	}
	of := 1 + slices.IndexFunc(runs[1:], func(run model.Run) bool { return !r.query.Has("of") || ui.RunIDs(run) == r.query.Get("of") })
	if of == 0 {
		return nil, model.Inputf("of is %q, and must be the number of one of the runs after the baseline", r.query.Get("of"))
	}
	from, err := r.from()
	if err != nil {
		return nil, err
	}
	c, found, err := listChanges(r, runs, of, changes[at], from)
	if err != nil {
		return nil, err
	}
	later := &c.Runs[of]
	v := changesView{
		layout: layout{
			Template: "changes", Title: ui.Label(c, later) + " against " + ui.Label(c, &c.Runs[0]), Section: "Sets", Live: following,
			Trail: []link{{"Sets", "/"}, setLink(c.Set), {"Comparison", compareURL(runs...)}},
		},
		Comparison: c, List: newChangeList(c, later, "", found.page, r.caseInList), Pager: r.pagerFrom(from, listOf(found.numbers)),
	}
	for i, change := range changes {
		if count := later.Delta.Changes[change]; count > 0 || i == at {
			v.Filters = append(v.Filters, tab{link{capital(change.String()), changeURL(c, later, change)}, count, i == at})
		}
	}
	for i := 1; i < len(runs) && len(runs) > 2; i++ {
		other := &c.Runs[i]
		v.Later = append(v.Later, tab{link{ui.Label(c, other), changeURL(c, other, changes[at])}, other.Delta.Changes[changes[at]], i == of})
	}
	return v, nil
}

// changedCases are the numbers of all the cases with one change, and a page of them.
type changedCases struct {
	numbers []int64
	page    []report.Difference
}

func listChanges(r *request, runs []model.Run, of int, change report.Change, from int64) (_ *report.Comparison, found changedCases, _ error) {
	c, err := report.Compare(r.ctx, r.archive, runs, report.CompareOptions{NoRelative: true, Visit: func(run int, d *report.Difference) error {
		if run != of || d.Change != change {
			return nil
		}
		found.numbers = append(found.numbers, d.After.CaseNo)
		if d.After.CaseNo >= from {
			found.page = keepFirst(found.page, d, pageLength)
		}
		return nil
	}})
	if err != nil {
		return nil, found, err
	}
	slices.Sort(found.numbers)
	for i := range found.page {
		d := &found.page[i]
		stored, err := r.archive.Case(r.ctx, runs[of].Revision, d.After.CaseNo)
		if err != nil {
			return nil, found, err
		}
		d.File, d.Line = stored.File.Name, stored.Line
	}
	return c, found, nil
}
