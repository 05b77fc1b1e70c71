package report

import (
	"context"
	"maps"
	"slices"
	"strconv"

	"pzl/store"
	"pzl/store/model"
)

const (
	maxOwnSlices = 12 // values that each get a slice; more are binned
	binCount     = 5
)

// valuesOf finds a feature of the set, or else a metric. A metric may follow its run's luck, and slices by one run's
// values would then show that luck as a difference, so it is averaged over the runs. OneSided says that some run lacks it.
func valuesOf(ctx context.Context, archive *store.Store, runs []model.Run, name string) (values map[int64]model.Var, oneSided bool, _ error) {
	features, err := readFeatures(ctx, archive, runs[0].Revision)
	if err != nil || slices.Contains(features.names, name) {
		return meanValues([]caseVars{features}, name), false, err
	}
	known := slices.Concat(Breakdowns, features.names)
	var ofRuns []caseVars
	for _, run := range runs {
		var ofRepeats []caseVars
		for _, repeat := range repeatsOf(run) {
			metrics, err := readMetrics(ctx, archive, repeat)
			if err != nil {
				return nil, false, err
			}
			ofRepeats, known = append(ofRepeats, metrics), append(known, metrics.names...)
		}
		var mean caseVars
		for id, v := range meanValues(ofRepeats, name) {
			mean.add(id, v)
		}
		ofRuns, oneSided = append(ofRuns, mean), oneSided || mean.byCase == nil
	}
	if !slices.Contains(known, name) {
		return nil, false, model.Unknown("breakdown, feature or metric", name, slices.Compact(slices.Sorted(slices.Values(known))))
	}
	return meanValues(ofRuns, name), oneSided, nil
}

// meanValues gives each case the mean of its values where they are different numbers, and otherwise the last.
func meanValues(all []caseVars, name string) map[int64]model.Var {
	lists := make(map[int64]model.Vars)
	for _, some := range all {
		for id, vars := range some.byCase {
			if v, ok := vars.Get(name); ok {
				lists[id] = append(lists[id], v)
			}
		}
	}
	values := make(map[int64]model.Var)
	for id, list := range lists {
		last, sum, numbers := list[len(list)-1], 0.0, true
		for _, v := range list {
			x, ok := v.Number()
			sum, numbers = sum+x, numbers && ok
		}
		if numbers && len(slices.Compact(slices.Clone(list))) > 1 {
			last.Value = strconv.FormatFloat(sum/float64(len(list)), 'g', 10, 64)
		}
		values[id] = last
	}
	return values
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
