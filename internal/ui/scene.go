package ui

import (
	"context"
	"io"
	"strings"

	"pzl/engine"
	"pzl/engine/picture"
	"pzl/engine/registry"
	"pzl/internal/checker"
	"pzl/internal/process"
	"pzl/internal/text/human"
	"pzl/store"
	"pzl/store/model"
	"pzl/store/report"
)

// maxSceneBytes is how much of each text is drawn: all of any built-in kind's, and the start of a huge generic file.
const maxSceneBytes = 16 << 20

// Scene is a case that is ready to draw, with or without a result.
type Scene struct {
	engine.Scene
	kind   engine.Kind
	caveat string // what the marks, or the lack of them, do not say

	// These are set for a generic case with an output.
	output     checker.Text
	checker    model.Checker
	fileArgs   []string
	unfinished bool // the program crashed or was stopped
	parted     bool // its mark is where it parts from another output, and so no fault
}

// NewScene gathers what a kind needs to draw a case, with a result unless attempt is nil.
func NewScene(ctx context.Context, archive *store.Store, revision model.Revision, c model.StoredCase, attempt *report.Attempt) (*Scene, error) {
	kind, err := registry.Find(revision.Kind)
	s := &Scene{Scene: engine.Scene{HasAnswer: c.HasAnswer}, kind: kind}
	read := func(content model.Content) (data []byte) {
		s.Cut = s.Cut || content.Size() > maxSceneBytes
		if err == nil {
			data, err = io.ReadAll(io.LimitReader(archive.OpenContent(ctx, content), maxSceneBytes))
		}
		return data
	}
	s.Input = read(c.Input)
	if c.HasAnswer {
		s.Answer = read(c.Answer)
	}
	if !HasOutput(attempt) {
		return s, err
	}
	s.Output, s.HasOutput, s.Accepted = read(attempt.Result.Output), true, attempt.Result.Verdict == model.AC
	if err == nil && engine.RulesOf(kind).Traits().Opaque {
		err = s.locate(ctx, archive, c, attempt)
	}
	return s, err
}

// locate asks the checker that the run had, which the set may have changed since.
func (s *Scene) locate(ctx context.Context, archive *store.Store, c model.StoredCase, attempt *report.Attempt) error {
	settings, result := attempt.Run.Revision.Settings, attempt.Result
	judged, err := archive.Case(ctx, attempt.Run.Revision, result.CaseNo)
	if err != nil {
		return err
	}
	s.output = func() io.Reader { return archive.OpenContent(ctx, result.Output) }
	s.checker, s.fileArgs, s.Difference = settings.Checker, judged.File.CheckerArgs, &engine.Difference{}
	if settings.Interactor.Method != model.CheckDefault {
		s.checker = settings.Interactor // the verdict may be its own
	}
	if c.HasAnswer && (result.Verdict == model.WA || result.Verdict.Crashed()) {
		answer := func() io.Reader { return archive.OpenContent(ctx, c.Answer) }
		if *s.Difference, err = checker.Locate(ctx, s.checker, s.fileArgs, answer, s.output); err != nil {
			return err
		}
	}
	switch place := s.Difference.Output; {
	case result.Verdict.Crashed():
		s.caveat, s.unfinished = unfinishedCaveat(result), true
		if s.stopsShortAt(place) {
			s.Difference = &engine.Difference{}
		}
	case result.Verdict == model.WA && place == nil:
		s.caveat = "The checker does not say where the output is wrong."
	}
	return nil
}

// stopsShortAt reports whether a place touches the end of an unfinished output, where a token may be half of a right one.
func (s *Scene) stopsShortAt(place *engine.Place) bool {
	return s.unfinished && place != nil && place.End == len(place.Around)
}

func unfinishedCaveat(result *model.StoredResult) string {
	rest := "may stop short"
	if (result.Verdict == model.TLE || result.Verdict == model.OLE) && result.Output.Size() == process.RunawayKept {
		rest = "pzl keeps only its first " + human.Bytes(process.RunawayKept)
	}
	return "After " + result.Verdict.String() + " the output is not judged, and " + rest + "."
}

// Draw pictures one step. One out of range, or negative, means the last.
func (s *Scene) Draw(step int) picture.Drawing {
	d := s.kind.Draw(s.Scene, step)
	if s.parted {
		d.Caption = ""
	}
	d.Caption = strings.TrimSpace(s.caveat + " " + d.Caption)
	return d
}
