package web

import (
	"fmt"
	"maps"
	"math"
	"net/url"
	"strconv"

	"pzl/engine"
	"pzl/engine/picture"
	"pzl/internal/text/human"
	"pzl/internal/text/safetext"
	"pzl/internal/ui"
	"pzl/store/model"
	"pzl/store/report"
)

type caseView struct {
	layout
	Case        model.StoredCase
	Attempt     *report.Attempt // nil if there is no result to show
	Notice      string
	Facts       []ui.Fact
	Stderr      string
	Stepper     stepper
	Neighbours  pager
	NextFailure string
	History     []report.Attempt
	Pager       pager
}

// stepper shows one step of a drawing, and leads to the others.
type stepper struct {
	Frame                      frame
	Last                       int
	Path                       string
	Query                      url.Values // the rest of the page's address
	Start, Back, Forward, Stop string
}

// casePage shows a case of a set as it is now, with the latest result.
func casePage(r *request) (view, error) {
	set, err := r.set("set")
	if err != nil {
		return nil, err
	}
	name, err := r.required("no")
	if err != nil {
		return nil, err
	}
	c, err := report.FindCase(r.ctx, r.archive, set, name)
	if err != nil {
		return nil, err
	}
	v := caseView{Case: c, Neighbours: neighbours(set, c.No, func(no int64) string { return caseURL(set.SetName, no) })}
	if v.Attempt, err = report.LatestOn(r.ctx, r.archive, set, c); err != nil {
		return nil, err
	}
	return v.finish(r, set, link{"Cases", casesURL(set.SetName)})
}

// runCasePage shows a case as one run had it.
func runCasePage(r *request) (view, error) {
	run, err := r.run()
	if err != nil {
		return nil, err
	}
	name := r.http.PathValue("no")
	if _, err := parseNumber("the case", name); err != nil {
		return nil, err
	}
	c, err := report.FindCase(r.ctx, r.archive, run.Revision, name)
	if err != nil {
		return nil, err
	}
	no := c.No
	v := caseView{Case: c, Neighbours: neighbours(run.Revision, no, func(no int64) string { return runCaseURL(run.ID, no) })}
	switch result, err := r.archive.Result(r.ctx, run, c.ID); {
	case err != nil:
		return nil, err
	case result == nil:
		v.Notice = fmt.Sprintf("Run %d is %s, and has no result for this case.", run.ID, run.Status)
	default:
		v.Attempt = &report.Attempt{Run: run, Result: result}
	}
	for failure, err := range r.archive.Results(r.ctx, run, model.ResultFilter{Verdicts: model.Failures(), After: no}) {
		if err != nil {
			return nil, err
		}
		v.NextFailure = runCaseURL(run.ID, failure.CaseNo)
		break
	}
	return v.finish(r, run.Revision, runLink(run.ID))
}

func neighbours(revision model.Revision, no int64, address func(no int64) string) (p pager) {
	if no > 1 {
		p.Previous = address(no - 1)
	}
	if no < revision.Cases {
		p.Next = address(no + 1)
	}
	return p
}

// finish adds the drawing and the history. The page's script asks for the drawing alone as it steps.
func (v caseView) finish(r *request, revision model.Revision, parent link) (view, error) {
	var result *model.StoredResult
	show := []string{"show", revision.SetName, strconv.FormatInt(v.Case.No, 10), "--input"}
	if v.Attempt != nil {
		result = v.Attempt.Result
		show = append(show, "--run", strconv.FormatInt(v.Attempt.Run.ID, 10))
	}
	kind, scene, err := ui.Scene(r.ctx, r.archive, revision, v.Case.Case, result)
	if err != nil {
		return nil, err
	}
	drawing, err := drawStep(r, kind, scene)
	if err != nil {
		return nil, err
	}
	if r.query.Get("only") == "drawing" {
		return newFrame(drawing), nil
	}
	v.layout = layout{
		Template: "case", Title: "Case " + human.Count(v.Case.No) + " of " + revision.SetName, Section: "Sets",
		Trail: []link{{"Sets", "/"}, setLink(revision.SetName), parent},
	}
	v.Stepper, v.Stderr = newStepper(r, drawing), stderrOf(result)
	v.Facts = append(ui.CaseFacts(v.Case, v.Attempt), fact("Get the input", r.command(show...)))
	history, err := report.CaseHistory(r.ctx, r.archive, revision, v.Case)
	if err != nil {
		return nil, err
	}
	v.History, v.Pager, err = paginate(r, history)
	return v, err
}

func drawStep(r *request, kind engine.Kind, scene engine.Scene) (picture.Drawing, error) {
	step, err := r.number("step", -1)
	if err != nil {
		return picture.Drawing{}, err
	}
	drawing := kind.Draw(scene, int(min(step, math.MaxInt32)))
	switch {
	case step >= int64(drawing.Steps):
		return drawing, model.Unknownf("there is no step %d; this case's steps go from 0 to %d", step, drawing.Steps-1)
	case step < 0 && opensAtStart(drawing, scene):
		return kind.Draw(scene, 0), nil
	default:
		return drawing, nil
	}
}

// opensAtStart is true of a short replay, unless the output is wrong: a kind shows how in its last step.
func opensAtStart(last picture.Drawing, scene engine.Scene) bool {
	return last.Replay && last.Steps > 1 && (scene.Accepted || !scene.HasOutput)
}

func newStepper(r *request, d picture.Drawing) stepper {
	at := func(step int) string { return r.with("step", int64(min(max(step, 0), d.Steps-1))) }
	query := maps.Clone(r.query)
	query.Del("step")
	return stepper{
		Frame: newFrame(d), Last: d.Steps - 1, Path: r.http.URL.EscapedPath(), Query: query,
		Start: at(0), Back: at(d.Step - 1), Forward: at(d.Step + 1), Stop: at(d.Steps - 1),
	}
}

func stderrOf(result *model.StoredResult) string {
	if result == nil || result.Process == nil {
		return ""
	}
	return safetext.Block(unixLines(string(result.Process.Stderr)))
}
