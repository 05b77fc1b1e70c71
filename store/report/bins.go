package report

import (
	"context"
	"maps"
	"slices"

	"pzl/store"
	"pzl/store/model"
)

const (
	maxOwnSlices = 12 // values that each get a slice; more are binned
	binCount     = 5
)

// valuesOf finds a feature of the set, or else a metric of the last of the runs that has it.
func valuesOf(ctx context.Context, archive *store.Store, runs []model.Run, name string) (map[int64]model.Var, error) {
	found, err := readFeatures(ctx, archive, runs[0].Revision)
	known := slices.Concat(Breakdowns, found.names)
	for i := len(runs) - 1; i >= 0 && err == nil && !slices.Contains(found.names, name); i-- {
		found, err = readMetrics(ctx, archive, runs[i])
		known = append(known, slices.DeleteFunc(slices.Clone(found.names), func(other string) bool { return slices.Contains(known, other) })...)
	}
	if err != nil {
		return nil, err
	}
	if !slices.Contains(found.names, name) {
		return nil, model.Unknown("breakdown, feature or metric", name, known)
	}
	values := make(map[int64]model.Var)
	for id, vars := range found.byCase {
		if v, ok := vars.Get(name); ok {
			values[id] = v
		}
	}
	return values, nil
}

// binsOf gives each value its slice. Where there are many numbers, about equally many cases share each.
// The bounds owe nothing to the scores, since a test of a range that was chosen for its result would prove nothing.
func binsOf(values map[int64]model.Var) map[string]*Slice {
	sorted := slices.SortedFunc(maps.Values(values), func(a, b model.Var) int { return keyOf(a, true).compare(keyOf(b, true)) })
	numbers := slices.IndexFunc(sorted, func(v model.Var) bool { return keyOf(v, true).text != "" })
	if numbers < 0 {
		numbers = len(sorted)
	}
	binned := len(slices.Compact(slices.Clone(sorted[:numbers]))) > maxOwnSlices
	bins := make(map[string]*Slice)
	var (
		bin  *Slice
		next int // the place in sorted from which a new value starts a new bin
	)
	for i, v := range sorted {
		if bins[v.Value] != nil {
			continue
		}
		if !binned || i >= next {
			bin = &Slice{Name: v.Value, order: int64(i)}
			next = min(i+(numbers+binCount-1)/binCount, numbers)
			if i < numbers {
				bin.Low = v.Value
			}
		} else {
			bin.Name = bin.Low + " to " + v.Value
		}
		if i < numbers {
			bin.High = v.Value
		}
		bins[v.Value] = bin
	}
	return bins
}
