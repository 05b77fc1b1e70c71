package web

import (
	"maps"
	"math"
	"net/url"

	"pzl/internal/ui"
	"pzl/store/model"
)

// stepper shows one step of a drawing, and leads to the others.
type stepper struct {
	Frame                      frame
	Last                       int
	Parting                    ui.Parting
	PartingURL                 string
	FramesURL                  string // where the script gets a step
	Path                       string
	Query                      url.Values // the rest of the page's address
	Start, Back, Forward, Stop string
}

func newStepper(r *request, subjects []subject) (stepper, error) {
	steps, err := newReel(r.ctx, r.archive, subjects...)
	if err != nil {
		return stepper{}, err
	}
	f, err := askedFrame(r, steps)
	at := func(step int) string { return r.with("step", int64(min(max(step, 0), f.Steps-1))) }
	query := maps.Clone(r.query)
	query.Del("step")
	frames := "/case/drawing?" + subjects[len(subjects)-1].pin()
	if len(subjects) == 2 {
		frames += "&against=" + ui.RunIDs(subjects[0].attempt.Run)
	}
	return stepper{
		Frame: f, Last: f.Steps - 1, Parting: steps.parting, PartingURL: at(steps.parting.Step), FramesURL: frames,
		Path: r.http.URL.EscapedPath(), Query: query,
		Start: at(0), Back: at(f.Step - 1), Forward: at(f.Step + 1), Stop: at(f.Steps - 1),
	}, err
}

func askedFrame(r *request, steps reel) (frame, error) {
	step, err := r.number("step", -1)
	if err != nil {
		return frame{}, err
	}
	if step < 0 {
		return steps.opening(), nil
	}
	f := steps.frame(int(min(step, math.MaxInt32)))
	if step >= int64(f.Steps) {
		return f, model.Unknownf("there is no step %d; this case's steps go from 0 to %d", step, f.Steps-1)
	}
	return f, nil
}

// drawingPart is one step alone, which a page's script asks for as it steps.
func drawingPart(r *request) (view, error) {
	s, err := pinned(r)
	if err != nil {
		return nil, err
	}
	subjects, err := s.withAgainst(r)
	if err != nil {
		return nil, err
	}
	steps, err := newReel(r.ctx, r.archive, subjects...)
	if err != nil {
		return nil, err
	}
	return askedFrame(r, steps)
}
