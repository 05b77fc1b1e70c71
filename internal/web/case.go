package web

import (
	"fmt"
	"strconv"

	"pzl/internal/text/human"
	"pzl/internal/ui"
	"pzl/store/model"
	"pzl/store/report"
)

type caseView struct {
	layout
	Case                         model.StoredCase
	Attempt                      *report.Attempt // nil if there is no result to show
	Notices                      []string
	Finding                      *stressFinding
	Previous, Next               string
	PreviousFailure, NextFailure string
	Stepper                      stepper
	Pictures                     pictures
	Texts                        []wholeText
	InputCommand                 string
	Results                      []resultDetails // the one shown, after the one that it is set against
	History                      caseHistory
}

// casePage shows a case of a set as it is now, with the latest result.
func (s *Site) casePage(r *request) (view, error) {
	set, err := r.set("set")
	if err != nil {
		return nil, err
	}
	name, err := r.required("no")
	if err != nil {
		return nil, err
	}
	shown := subject{revision: set}
	if shown.c, err = report.FindCase(r.ctx, r.archive, set, name); err != nil {
		return nil, err
	}
	if shown.attempt, err = report.LatestOn(r.ctx, r.archive, set, shown.c); err != nil {
		return nil, err
	}
	if shown, err = shown.withFailingRepeat(r.ctx, r.archive); err != nil {
		return nil, err
	}
	v := newCaseView(r, shown, link{"Cases", casesURL(set.SetName)}, func(no int64) string { return caseURL(set.SetName, no) })
	v.InputCommand = r.command("show", set.SetName, strconv.FormatInt(shown.c.No, 10), "--input")
	if shown.attempt != nil {
		v.InputCommand = inputCommand(r, shown.attempt)
		err = v.addFailures(r, shown.attempt.Run, shown.attempt.Result.CaseNo)
	}
	if err != nil {
		return nil, err
	}
	return v.finish(r, shown, set, s.Picture != nil)
}

// runCasePage shows a case as one run had it.
func (s *Site) runCasePage(r *request) (view, error) {
	run, err := r.run()
	if err != nil {
		return nil, err
	}
	name := r.http.PathValue("no")
	if _, err := parseNumber("the case", name); err != nil {
		return nil, err
	}
	shown := subject{revision: run.Revision}
	if shown.c, err = report.FindCase(r.ctx, r.archive, run.Revision, name); err != nil {
		return nil, err
	}
	if shown, err = shown.withResultOf(r.ctx, r.archive, run); err != nil {
		return nil, err
	}
	set, err := r.archive.Set(r.ctx, run.Revision.SetName)
	if err != nil {
		return nil, err
	}
	v := newCaseView(r, shown, runLink(run.ID), func(no int64) string { return runCaseURL(run.ID, no) })
	if shown.attempt != nil {
		v.InputCommand = inputCommand(r, shown.attempt)
	} else {
		v.Notices = append(v.Notices, fmt.Sprintf("Run %d is %s, and has no result for this case.", run.ID, run.Status))
		if set.ListID == run.Revision.ListID { // otherwise no command names the case: --run needs a result
			v.InputCommand = r.command("show", set.SetName, strconv.FormatInt(shown.c.No, 10), "--input")
		}
	}
	if err := v.addFailures(r, run, shown.c.No); err != nil {
		return nil, err
	}
	return v.finish(r, shown, set, s.Picture != nil)
}

// inputCommand numbers the case as the attempt's run did, so that it gives the same input however the set is revised.
func inputCommand(r *request, a *report.Attempt) string {
	return r.command("show", a.Run.Revision.SetName, strconv.FormatInt(a.Result.CaseNo, 10), "--input", "--run", ui.RunIDs(a.Run))
}

func newCaseView(r *request, shown subject, list link, address func(no int64) string) caseView {
	name, no := shown.revision.SetName, shown.c.No
	v := caseView{Case: shown.c, Attempt: shown.attempt, layout: layout{
		Template: "case", Title: "Case " + human.Count(no) + " of " + name, Section: "Sets",
		Trail: []link{{"Sets", "/"}, setLink(name), listCameFrom(r, list)},
	}}
	if no > 1 {
		v.Previous = onwards(r, address(no-1), r.query.Get("against"))
	}
	if no < shown.revision.Cases {
		v.Next = onwards(r, address(no+1), r.query.Get("against"))
	}
	return v
}

func (v *caseView) addFailures(r *request, run model.Run, no int64) error {
	before, after, err := r.archive.NearestFailures(r.ctx, run, no)
	if before != 0 {
		v.PreviousFailure = onwards(r, runCaseURL(run.ID, before), r.query.Get("against"))
	}
	if after != 0 {
		v.NextFailure = onwards(r, runCaseURL(run.ID, after), r.query.Get("against"))
	}
	return err
}

// finish adds what is the same at both addresses. The set is as it is now.
func (v caseView) finish(r *request, shown subject, set model.Revision, drawsPictures bool) (view, error) {
	subjects, err := shown.withAgainst(r)
	if err != nil {
		return nil, err
	}
	if against := r.query.Get("against"); against != "" && len(subjects) == 1 && shown.attempt != nil {
		v.Notices = append(v.Notices, fmt.Sprintf("Run %s has no result for this case to set beside it.", against))
	}
	unlike, err := termsNotice(r.ctx, r.archive, subjects)
	if err != nil {
		return nil, err
	}
	v.Notices = append(v.Notices, unlike...)
	if v.Stepper, err = newStepper(r, subjects); err != nil {
		return nil, err
	}
	if v.Finding, err = newStressFinding(r, shown); err != nil {
		return nil, err
	}
	if v.Texts, err = wholeTexts(r, subjects); err != nil {
		return nil, err
	}
	v.Results, v.Pictures = detailsOf(subjects), newPictures(r, set, subjects, drawsPictures)
	v.History, err = newCaseHistory(r, subjects)
	return v, err
}
