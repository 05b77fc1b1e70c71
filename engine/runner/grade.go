package runner

import (
	"context"

	"pzl/internal/points"
	"pzl/store"
	"pzl/store/model"
)

// grade gives a run that has every result its points, if its set has any.
func (s *session) grade(ctx context.Context, recorder *store.Recorder) error {
	if s.grader == nil {
		return nil
	}
	files, err := s.archive.Files(ctx, s.set)
	if err != nil {
		return err
	}
	var cases []points.Case
	err = s.archive.Outcomes(ctx, recorder.Run(), false, func(o model.Outcome) error {
		file := model.FileOf(files, o.CaseNo)
		cases = append(cases, points.Case{Name: file.Name, Group: file.Group, Verdict: o.Verdict, HasScore: o.HasScore, Score: o.Score})
		return nil
	})
	if err != nil {
		return err
	}
	grades, err := s.grader.Grade(ctx, cases, s.Warn)
	if err == nil {
		recorder.SetGrades(grades)
	}
	return err
}
