package report

import (
	"slices"
	"testing"

	"pzl/store/model"
)

func TestSharesOfTheBestAreReadOnlyIfWanted(t *testing.T) {
	a := newArchive(t)
	a.scores(model.Maximise, 10, 100)
	run := a.scores(model.Maximise, 5, 25)
	for _, c := range []struct {
		options ResultsOptions
		want    []float64
	}{
		{ResultsOptions{Sort: "score"}, []float64{0.5, 0.25}},
		{ResultsOptions{Sort: "score", NoRelative: true}, []float64{0, 0}},
		{ResultsOptions{Sort: "relative", NoRelative: true}, []float64{0.25, 0.5}},
	} {
		listing, err := Results(t.Context(), a.Store, run, c.options)
		a.check(err)
		var got []float64
		for row, err := range listing.Rows {
			a.check(err)
			got = append(got, row.Relative)
		}
		if !slices.Equal(got, c.want) {
			t.Errorf("%+v: the shares are %v, want %v", c.options, got, c.want)
		}
	}
}
