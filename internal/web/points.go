package web

import (
	"context"
	"slices"

	"pzl/internal/ui"
	"pzl/store"
	"pzl/store/model"
)

// pointsTable is what some runs earned in each of a problem's groups.
type pointsTable struct {
	Runs   []link
	Groups []groupRow
	Note   string
}

type groupRow struct {
	Name   string
	Grades []*model.Grade // by run; nil where its revision has no such group
}

// newPointsTable is nil if no run has groups. They are kept by run, so a mean of repeats shows as the one with the most failures.
func newPointsTable(ctx context.Context, archive *store.Store, runs ...model.Run) (*pointsTable, error) {
	runs = slices.DeleteFunc(slices.Clone(runs), func(run model.Run) bool { return run.Revision.Settings.Scoring == nil || run.Status != model.Complete })
	t := &pointsTable{}
	for i, run := range runs {
		if run.Repeats != nil {
			run.Repeats, t.Note = nil, "Of a version's repeats, this shows the one with the most failures. "
		}
		t.Runs = append(t.Runs, link{ui.RunLabel(run), runURL(run.ID)})
		grades, err := archive.Grades(ctx, run)
		if err != nil {
			return nil, err
		}
		for _, grade := range grades {
			at := slices.IndexFunc(t.Groups, func(row groupRow) bool { return row.Name == grade.Group })
			if at < 0 {
				at, t.Groups = len(t.Groups), append(t.Groups, groupRow{grade.Group, make([]*model.Grade, len(runs))})
			}
			t.Groups[at].Grades[i] = &grade
		}
	}
	if len(t.Groups) < 2 {
		return nil, nil
	}
	t.Groups = append(t.Groups[1:], t.Groups[0]) // the whole problem goes last, as a sum does
	if slices.ContainsFunc(runs, func(run model.Run) bool { return run.Terms().Unlike(runs[0].Terms()) != 0 }) {
		t.Note += "These runs had different terms, so their points may not compare."
	}
	return t, nil
}

func hasPoints(run model.Run) bool { return run.Grade.HasPoints }

// gradePoints is empty for a group that is worth nothing, such as the samples.
func gradePoints(grade model.Grade) string {
	if grade.Points == 0 && (grade.Max == nil || *grade.Max == 0) {
		return ""
	}
	return ui.Points(grade)
}
