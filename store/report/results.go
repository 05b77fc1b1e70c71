package report

import (
	"cmp"
	"context"
	"iter"
	"maps"
	"slices"
	"strings"

	"pzl/internal/text/natural"
	"pzl/store"
	"pzl/store/model"
)

// ResultsOptions steer Results.
type ResultsOptions struct {
	model.ResultFilter
	// Sort is one of SortColumns, a feature or a metric, with a minus in front for falling order. Empty is by case.
	// A dot, as in ".time", picks a feature or a metric that is named like a column.
	Sort string
	// Skip leaves out so many rows from the start, for a later page. Those of a sorted list are then not read twice.
	Skip int64
	// NoRelative spares a pass over all of the set's runs, unless the order needs it. Each row's Relative is then 0.
	NoRelative bool
}

// Listing is some of a run's results.
type Listing struct {
	Features, Metrics []string // the names that occur
	// Rows reuses its Row.
	Rows iter.Seq2[*Row, error]
}

// Row is a result with what is known of its case.
type Row struct {
	*model.StoredResult
	Relative float64 // in a scored set, its share of the best score known
	Features model.Vars
}

// sortKey puts numbers before texts. A row that lacks its column goes last in either order.
type sortKey struct {
	present bool
	number  float64
	text    string
}

func numberKey[T ~int64 | ~uint8 | ~float64](x T) sortKey {
	return sortKey{present: true, number: float64(x)}
}

func keyOf(v model.Var, present bool) sortKey {
	if x, ok := v.Number(); ok {
		return numberKey(x)
	}
	return sortKey{present: present, text: v.Value}
}

func (k sortKey) compare(other sortKey) int {
	return cmp.Or(cmp.Compare(min(len(k.text), 1), min(len(other.text), 1)), cmp.Compare(k.number, other.number), natural.Compare(k.text, other.text))
}

var sortKeys = map[string]func(*Row) sortKey{
	"case":    func(r *Row) sortKey { return numberKey(r.CaseNo) },
	"file":    func(r *Row) sortKey { return sortKey{present: true, text: r.File} },
	"verdict": func(r *Row) sortKey { return numberKey(r.Verdict) },
	"score":   func(r *Row) sortKey { return sortKey{present: r.HasScore, number: r.Score} },
	"share":   func(r *Row) sortKey { return numberKey(r.Relative) },
	"message": func(r *Row) sortKey { return sortKey{present: r.Message != "", text: r.Message} },
	"time":    func(r *Row) sortKey { return numberKey(r.Time) },
	"wall":    func(r *Row) sortKey { return numberKey(cmp.Or(r.Process, &model.Process{}).Wall) },
	"memory":  func(r *Row) sortKey { return numberKey(cmp.Or(r.Process, &model.Process{}).MemoryKB) },
}

// The columns also go by their names in JSON.
var sortAliases = map[string]string{"case_no": "case", "relative_score": "share", "relative": "share", "time_ms": "time", "wall_ms": "wall", "memory_kb": "memory"}

func ownColumn(name string) string { return cmp.Or(sortAliases[name], strings.ToLower(name)) }

// SortColumns lists what any run's results can be sorted by.
func SortColumns() []string { return slices.Sorted(maps.Keys(sortKeys)) }

// Results lists the results of one run, not of its Repeats.
func Results(ctx context.Context, archive *store.Store, run model.Run, options ResultsOptions) (listing Listing, err error) {
	run.Repeats = nil
	features, err := readFeatures(ctx, archive, run.Revision)
	if err != nil {
		return listing, err
	}
	metrics, err := readMetrics(ctx, archive, run)
	shares := make(map[int64]float64)
	column, falling := strings.CutPrefix(options.Sort, "-")
	if err == nil && run.Revision.Settings.Objective.Scored() && (!options.NoRelative || ownColumn(column) == "share") {
		err = sharesOfBest(ctx, archive, run, func(o *model.Outcome, share float64) { shares[o.CaseID] = share })
	}
	if err != nil {
		return listing, err
	}
	var row Row
	rowOf := func(r *model.StoredResult) *Row {
		row = Row{r, shares[r.CaseID], features.byCase[r.CaseID]}
		return &row
	}
	listing = Listing{Features: features.names, Metrics: metrics.names}
	results := archive.Results(ctx, run, options.ResultFilter)
	if options.Sort != "" {
		key, err := listing.keyFor(run, column)
		if err != nil {
			return listing, err
		}
		results = sorted(ctx, archive, run, results, falling, options.Skip, func(r *model.StoredResult) sortKey { return key(rowOf(r)) })
		options.Skip = 0
	}
	listing.Rows = func(yield func(*Row, error) bool) {
		var seen int64
		for r, err := range results {
			if err != nil {
				yield(nil, err)
				return
			}
			seen++
			if seen > options.Skip && !yield(rowOf(r), nil) {
				return
			}
		}
	}
	return listing, nil
}

func (l Listing) keyFor(run model.Run, column string) (func(*Row) sortKey, error) {
	own := ownColumn(column)
	column, usersOwn := strings.CutPrefix(column, ".")
	switch {
	case !usersOwn && sortKeys[column] != nil && column != "share" && column != "message":
		return sortKeys[column], nil
	case slices.Contains(l.Features, column):
		return func(r *Row) sortKey { return keyOf(r.Features.Get(column)) }, nil
	case slices.Contains(l.Metrics, column):
		return func(r *Row) sortKey { return keyOf(r.Metrics.Get(column)) }, nil
	case own == "share" && !run.Revision.Settings.Objective.Scored():
		return nil, model.Inputf("a share of the best needs scores, and the objective of %s is %s", run.Revision.SetName, model.Exact)
	case sortKeys[own] != nil:
		return sortKeys[own], nil
	}
	return nil, model.Unknown("column", column, slices.Concat(SortColumns(), l.Features, l.Metrics))
}

// sorted holds only the keys, since outputs may be large, and reads each result again in its turn.
func sorted(ctx context.Context, archive *store.Store, run model.Run, results iter.Seq2[*model.StoredResult, error],
	falling bool, skip int64, key func(*model.StoredResult) sortKey,
) iter.Seq2[*model.StoredResult, error] {
	type entry struct {
		sortKey
		caseID, caseNo int64
	}
	return func(yield func(*model.StoredResult, error) bool) {
		var present, absent []entry
		for r, err := range results {
			if err != nil {
				yield(nil, err)
				return
			}
			if e := (entry{key(r), r.CaseID, r.CaseNo}); e.present {
				present = append(present, e)
			} else {
				absent = append(absent, e)
			}
		}
		slices.SortFunc(present, func(a, b entry) int {
			if falling {
				a.sortKey, b.sortKey = b.sortKey, a.sortKey
			}
			return cmp.Or(a.compare(b.sortKey), cmp.Compare(a.caseNo, b.caseNo))
		})
		present = append(present, absent...)
		for _, e := range present[min(max(skip, 0), int64(len(present))):] {
			r, err := archive.Result(ctx, run, e.caseID)
			if (r != nil || err != nil) && !yield(r, err) {
				return
			}
		}
	}
}
