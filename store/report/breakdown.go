package report

import (
	"cmp"
	"context"
	"math"
	"math/bits"
	"slices"

	"pzl/internal/text/human"
	"pzl/store"
	"pzl/store/model"
)

// Breakdown is a way to split a comparison's cases: one of those below, or the name of a feature or a metric.
type Breakdown string

// The breakdowns. Files and groups are those of the last run's revision.
const (
	ByFile  Breakdown = "file"
	ByGroup Breakdown = "group"
	BySize  Breakdown = "size" // of the input, in powers of two
)

// Breakdowns lists their names.
var Breakdowns = []string{string(ByFile), string(ByGroup), string(BySize)}

// Slice is the figures for the cases of one file, group, size, value or range of values.
type Slice struct {
	Name string
	// Low and High are the bounds, for a feature or a metric that is a number.
	Low, High string
	Runs      []Figures
	order     int64
}

type slicer struct {
	by       Breakdown
	runs     []model.Run
	files    []model.FileSpan
	byName   map[string]*Slice // for a feature or a metric, by value
	used     []*Slice
	sizes    [65]string
	values   map[int64]model.Var // by case identity
	oneSided bool
}

func newSlicer(ctx context.Context, archive *store.Store, runs []model.Run, by Breakdown) (s *slicer, err error) {
	s = &slicer{by: by, runs: runs, byName: make(map[string]*Slice)}
	switch by {
	case "", BySize:
	case ByFile, ByGroup:
		s.files, err = archive.Files(ctx, runs[len(runs)-1].Revision)
	default:
		s.values, s.oneSided, err = valuesOf(ctx, archive, runs, string(by))
		s.byName = binsOf(s.values)
	}
	return s, err
}

// of returns the slice that a case of the last run belongs to, or nil with no breakdown.
func (s *slicer) of(o *model.Outcome) *Slice {
	var name string
	var order int64
	switch s.by {
	case "":
		return nil
	case BySize:
		power := bits.Len64(uint64(o.InputBytes))
		if s.sizes[power] == "" {
			s.sizes[power] = human.Bytes(1<<power>>1) + " to " + human.Bytes(1<<power)
		}
		name, order = s.sizes[power], int64(power)
	case ByFile, ByGroup:
		file := model.FileOf(s.files, o.CaseNo)
		name, order = file.Name, file.First
		if s.by == ByGroup {
			name = cmp.Or(file.Group, "(no group)")
		}
	default:
		name, order = cmp.Or(s.values[o.CaseID].Value, "(none)"), math.MaxInt64
	}
	slice := s.byName[name]
	if slice == nil {
		slice = &Slice{Name: name, order: order}
		s.byName[name] = slice
	}
	if slice.Runs == nil {
		slice.Runs, s.used = newFigures(s.runs), append(s.used, slice)
	}
	slice.order = min(slice.order, order)
	return slice
}

func (s *slicer) sorted() []Slice {
	var all []Slice
	for _, slice := range s.used {
		all = append(all, *slice)
	}
	slices.SortFunc(all, func(a, b Slice) int { return cmp.Compare(a.order, b.order) })
	return all
}
