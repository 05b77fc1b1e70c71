package web

import (
	"slices"
	"strconv"

	"pzl/internal/ui"
	"pzl/store/model"
	"pzl/store/report"
)

// caseHistory is every result for a case, and the ways from the one shown to the others.
type caseHistory struct {
	Rows        []historyRow
	Pager       pager
	SincePassed link // the source's difference from the last version that passed
	Beside      link // sets the likeliest other result beside it, or takes that away
}

type historyRow struct {
	report.Attempt
	URL, BesideURL string
	Shown          bool
	Broke          link // the difference that holds the break
}

// Gap explains a break or a fix that is placed in a range of versions, whose first is not the one that it was compared with.
func (row historyRow) Gap() string {
	if len(row.Skipped) == 0 || row.Change != report.Regressed && row.Change != report.Fixed {
		return ""
	}
	skipped := row.Skipped[0] + " has"
	if len(row.Skipped) > 1 {
		skipped = row.Skipped[0] + " to " + row.Skipped[len(row.Skipped)-1] + " have"
	}
	return "against " + row.Before + ", as " + skipped + " no comparable result"
}

func newCaseHistory(r *request, subjects []subject) (h caseHistory, _ error) {
	shown := subjects[len(subjects)-1]
	attempts, err := report.CaseHistory(r.ctx, r.archive, shown.revision, shown.c)
	if err != nil {
		return h, err
	}
	address := func(a report.Attempt, against string) string {
		return onwards(r, runCaseURL(a.Run.ID, a.Result.CaseNo), against)
	}
	beside := func(a report.Attempt) string { return address(*shown.attempt, strconv.FormatInt(a.Run.ID, 10)) }
	rows := make([]historyRow, len(attempts))
	for i, a := range attempts {
		rows[i] = historyRow{Attempt: a, URL: address(a, ""), Shown: slices.ContainsFunc(subjects, func(s subject) bool { return s.isOf(a.Run) })}
		if a.Change == report.Regressed {
			rows[i].Broke = sincePassed(attempts[:i], a)
		}
		if shown.attempt != nil && !rows[i].Shown {
			rows[i].BesideURL = beside(a)
		}
	}
	if at := slices.IndexFunc(attempts, func(a report.Attempt) bool { return shown.isOf(a.Run) }); at >= 0 {
		h.SincePassed = sincePassed(attempts[:at], attempts[at])
		if len(subjects) == 2 {
			h.Beside = link{"Show " + ui.RunLabel(attempts[at].Run) + " alone", address(attempts[at], "")}
		} else if other := likeliestPartner(attempts, at, baselineCameFrom(r)); other != nil {
			h.Beside = link{"Side by side with " + ui.RunLabel(other.Run), beside(*other)}
		}
	}
	slices.Reverse(rows)
	h.Rows, h.Pager, err = paginate(r, rows)
	return h, err
}

func (s subject) isOf(run model.Run) bool { return s.attempt != nil && s.attempt.Run.ID == run.ID }

// sincePassed is empty where there is no source to differ: a built-in has none, and one version may both pass and fail.
func sincePassed(earlier []report.Attempt, failed report.Attempt) link {
	passed, e := report.LastPassed(earlier, failed), failed.Run.Engine
	if passed == nil || e.Builtin || passed.Run.Engine.Builtin || passed.Run.Engine.ID == e.ID {
		return link{}
	}
	return link{passed.Run.Engine.Label(), differenceURL(passed.Run.Engine, e)}
}

// likeliestPartner is the baseline that the reader was comparing with, or the last to pass, or a neighbour in the history.
func likeliestPartner(attempts []report.Attempt, at int, baseline string) *report.Attempt {
	ids, _ := model.ParseSelection(baseline) // a version's name is none
	for i, a := range slices.Backward(attempts) {
		named := slices.ContainsFunc(ids, func(s model.Span) bool { return s.First <= a.Run.ID && a.Run.ID <= s.Last })
		if i != at && (named || a.Run.Engine.Label() == baseline) && a.Run.Seed == attempts[at].Run.Seed {
			return &attempts[i]
		}
	}
	switch passed := report.LastPassed(attempts[:at], attempts[at]); {
	case passed != nil:
		return passed
	case at > 0:
		return &attempts[at-1]
	case len(attempts) > 1:
		return &attempts[1]
	}
	return nil
}
