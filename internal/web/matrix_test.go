package web

import (
	"net/http"
	"slices"
	"strconv"
	"testing"

	"pzl/store/model"
)

func TestAMatrixCellLeadsToItsWorstRepeat(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	set := f.addSet("week3", 4, model.Exact)
	f.runAs(model.Run{Revision: set, Seed: 1, Seeds: 2}, "sol", "1", failEvery(2, "no"))
	f.runAs(model.Run{Revision: set, Seed: 2, Seeds: 2}, "sol", "1", failEvery(3, "no"))
	page := f.get(matrixURL("week3")+"&verdict=failed", http.StatusOK, "caught by 3 cases")
	got, want := matches(`class="failed" href="([^?]*)`, page), []string{"/runs/1/cases/2", "/runs/2/cases/3", "/runs/1/cases/4"}
	if !slices.Equal(got, want) {
		t.Errorf("the failures lead to %v, want %v", got, want)
	}
	f.get(matrixURL("week3")+"&from=2&page=1", http.StatusOK, `rel="prev" href="/matrix?page=1&set=week3"`) // the page of versions stays
	f.get(matrixURL("week3")+"&verdict=WA", http.StatusBadRequest, "can only be failed")
}

func TestAnUndecidedCellNeverLooksPassed(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	set := f.addSet("week3", 3, model.Exact)
	f.get(matrixURL("week3"), http.StatusOK, "No version has run this set.")
	f.run(set, "sol", "1", func(r *model.Result) { r.Verdict = []model.Verdict{model.AC, model.JE, model.Unjudged}[r.CaseNo-1] })
	got := matches(`<td><a class="(\w+)`, f.get(matrixURL("week3"), http.StatusOK, "undecided"))
	if want := []string{"passed", "open", "open"}; !slices.Equal(got, want) {
		t.Errorf("the cells are %v, want %v", got, want)
	}
}

func TestAMatrixFitsItsFiguresToTheRoom(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	short, long := f.addSet("short", 1, model.Maximise), f.addSet("long", 1, model.Maximise)
	for version := range 8 {
		if version == phoneColumns {
			wantNone(t, f.get(matrixURL("short"), http.StatusOK), "scroll sideways")
		}
		f.run(short, "sol", strconv.Itoa(version), scoring(1_099_951, 0))
		f.run(long, "sol", strconv.Itoa(version), scoring(184_000_820_000_000, 0))
	}
	f.get(matrixURL("short"), http.StatusOK, `heat roomy"`, "8 versions: scroll sideways")
	wantNone(t, f.get(matrixURL("long"), http.StatusOK), "roomy")
}
