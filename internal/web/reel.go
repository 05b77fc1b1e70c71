package web

import (
	"context"
	"fmt"
	"reflect"
	"slices"

	"pzl/engine/picture"
	"pzl/internal/ui"
	"pzl/store"
	"pzl/store/report"
)

// reel is the steps of one case's drawing, or of two results' drawings that step together.
type reel struct {
	subjects []subject
	scenes   []*ui.Scene
	parting  ui.Parting
}

// side is one result's half of a frame.
type side struct {
	frame
	Attempt *report.Attempt
	Parted  bool // what is marked in its output is no fault
}

func newReel(ctx context.Context, archive *store.Store, subjects ...subject) (r reel, err error) {
	r = reel{subjects: subjects, parting: ui.Parting{Step: -1}}
	for _, s := range subjects {
		scene, err := ui.NewScene(ctx, archive, s.revision, s.c, s.attempt)
		if err != nil {
			return r, err
		}
		r.scenes = append(r.scenes, scene)
	}
	if len(subjects) == 2 {
		r.parting, err = ui.Part(ctx, r.scenes[0], r.scenes[1])
	}
	return r, err
}

// opening is where two results part. A short replay opens at its start, unless an output is wrong: a kind shows how in its last step.
func (r reel) opening() frame {
	if len(r.scenes) == 2 {
		return r.frame(r.parting.Step)
	}
	scene := r.scenes[0]
	last := scene.Draw(-1)
	if last.Replay && last.Steps > 1 && (scene.Accepted || !scene.HasOutput) {
		return r.frame(0)
	}
	return newFrame(last)
}

// frame draws a step, or the last if that is negative or out of range. The shorter of two replays stays at its end.
func (r reel) frame(step int) frame {
	if len(r.scenes) == 1 {
		return newFrame(r.scenes[0].Draw(step))
	}
	a, b := r.scenes[0].Draw(step), r.scenes[1].Draw(step)
	common := picture.Drawing{Step: max(a.Step, b.Step), Steps: max(a.Steps, b.Steps), Legend: a.Legend}
	for _, key := range b.Legend {
		if !slices.Contains(common.Legend, key) {
			common.Legend = append(common.Legend, key)
		}
	}
	r.share(&common, &a, &b)
	f := newFrame(common)
	for i, d := range []picture.Drawing{a, b} {
		if d.Step < common.Step {
			d.Caption = fmt.Sprintf("Ended at step %d. %s", d.Step, d.Caption)
		}
		d.Legend = nil
		f.Sides = append(f.Sides, side{newFrame(d), r.subjects[i].attempt, r.scenes[i].Parted()})
	}
	return f
}

// share moves out of two drawings what no output has a part in: texts such as the input, or the one board of a solution.
// Two games keep their boards even while those are equal, or the page would jump as they part.
func (r reel) share(common, a, b *picture.Drawing) {
	own := 0
	if r.scenes[0].HasOutput || r.scenes[1].HasOutput {
		own = 1 // the last panel
	}
	for min(len(a.Panels), len(b.Panels)) > own && a.Panels[0].Text != nil && reflect.DeepEqual(a.Panels[0], b.Panels[0]) {
		common.Panels, a.Panels, b.Panels = append(common.Panels, a.Panels[0]), a.Panels[1:], b.Panels[1:]
	}
	if r.parting.ByMoves || len(a.Panels) != 1 || len(b.Panels) != 1 || a.Caption != b.Caption {
		return
	}
	if solution := a.Panels[0]; solution.Board != nil && reflect.DeepEqual(solution.Board, b.Panels[0].Board) {
		common.Caption, common.Panels = a.Caption, append(common.Panels, picture.Panel{Title: solution.Title, Board: solution.Board})
		a.Caption, b.Caption, a.Panels, b.Panels = solution.Note, b.Panels[0].Note, nil, nil
	}
}
