package console

import (
	"context"
	"iter"
	"slices"

	"pzl/internal/ui"
	"pzl/internal/ui/table"
	"pzl/store/model"
	"pzl/store/report"
)

// matrixRecord is one version on one case. A solution with no run has one record, with no case.
type matrixRecord struct {
	*report.MatrixVersion
	report.Cell
	caseNo int64
}

func matrixRecords(ctx context.Context, m *report.Matrix) iter.Seq2[matrixRecord, error] {
	return func(yield func(matrixRecord, error) bool) {
		var cells []report.Cell
		for i := range m.Versions {
			v := &m.Versions[i]
			if v.Run.ID == 0 {
				if !yield(matrixRecord{MatrixVersion: v}, nil) {
					return
				}
				continue
			}
			var err error
			if cells, err = m.Cells(ctx, v, cells); err != nil {
				yield(matrixRecord{}, err)
				return
			}
			for at, cell := range cells {
				if !yield(matrixRecord{v, cell, int64(at + 1)}, nil) {
					return
				}
			}
		}
	}
}

func matrixColumns(m *report.Matrix) []table.Column[matrixRecord] {
	type column = table.Column[matrixRecord]
	ofCase := func(key string, value func(r matrixRecord, c report.MatrixCase) table.Value) column {
		return column{Key: key, Value: func(r matrixRecord) table.Value {
			if r.caseNo == 0 {
				return table.Null
			}
			return value(r, m.Cases[r.caseNo-1])
		}}
	}
	return slices.Concat([]column{
		{Key: "set_name", Value: func(matrixRecord) table.Value { return table.Text(m.Set.SetName) }},
		{Key: "engine", Value: func(r matrixRecord) table.Value {
			if r.Run.Engine.ID == 0 {
				return table.Text(r.Failure.Label)
			}
			return table.Text(r.Run.Engine.Label())
		}},
		{Key: "run_id", Value: func(r matrixRecord) table.Value { return table.Int(r.Run.ID).NonZero() }},
		ofCase("case_id", func(_ matrixRecord, c report.MatrixCase) table.Value { return table.Int(c.ID) }),
		ofCase("case_no", func(r matrixRecord, _ report.MatrixCase) table.Value { return table.Int(r.caseNo) }),
		ofCase("file", func(r matrixRecord, _ report.MatrixCase) table.Value {
			return table.Text(model.FileOf(m.Files, r.caseNo).Name)
		}),
		{Key: "verdict", Value: func(r matrixRecord) table.Value { return table.Text(r.Verdict.String()).NonZero() }},
		{Key: "score", Value: func(r matrixRecord) table.Value { return table.Float(r.Score).If(r.HasScore) }},
		{Key: "time_ms", Value: func(r matrixRecord) table.Value { return table.Millis(r.Time).If(r.Verdict != 0) }},
		{Key: "counted", Value: func(r matrixRecord) table.Value { return table.Bool(r.Cell.Counts) }},
		ofCase("only_catcher", func(r matrixRecord, _ report.MatrixCase) table.Value { return table.Bool(r.OnlyCatcher() == r.caseNo) }),
		ofCase("case_catches", func(_ matrixRecord, c report.MatrixCase) table.Value { return table.Int(int64(c.Catches)) }),
		ofCase("case_catches_none", func(_ matrixRecord, c report.MatrixCase) table.Value {
			return table.Bool(m.CatchesNone(c)).If(m.CatchesNone(c) || c.Catches > 0)
		}),
		{Key: "finding", Value: func(r matrixRecord) table.Value { return table.Text(ui.FindingName(r.Finding)) }},
		{Key: "promise", Value: func(r matrixRecord) table.Value {
			if r.Promise == nil {
				return table.Null
			}
			return table.Text(r.Promise.Label)
		}},
		{Key: "message", Value: func(r matrixRecord) table.Value {
			if r.Failure == nil {
				return table.Null
			}
			return table.Text(r.Failure.Message)
		}},
	}, givenColumns(func(r matrixRecord) *model.Run { return &r.Run }))
}
