package store

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"pzl/store/model"
)

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func openAt(t testing.TB, path string, options Options) *Store {
	t.Helper()
	s, err := Open(t.Context(), path, options)
	check(t, err)
	t.Cleanup(func() { check(t, s.Close()) })
	return s
}

func newStore(t testing.TB) *Store {
	t.Helper()
	return openAt(t, filepath.Join(t.TempDir(), "pzl.db"), Options{Create: true})
}

// casesOf is an import of one file, whose cases are written "input" or "input=answer".
func casesOf(name string, cases ...string) model.Import {
	return model.Import{Name: name, Kind: "test", SourceDigest: fmt.Sprintf("%q", cases), Fill: func(sink model.CaseSink) error {
		err := sink.File(model.File{Name: "a.in"})
		for i := 0; i < len(cases) && err == nil; i++ {
			input, answer, answered := strings.Cut(cases[i], "=")
			err = sink.Case(&model.Case{Line: int64(i + 1), Input: content(input), Answer: content(answer), HasAnswer: answered})
		}
		return err
	}}
}

func content(text string) model.Content { return model.Content{Bytes: []byte(text)} }

func importCases(t testing.TB, s *Store, name string, cases ...string) model.Revision {
	t.Helper()
	set, _, err := s.Import(t.Context(), casesOf(name, cases...))
	check(t, err)
	return set
}

func allCases(t testing.TB, s *Store, set model.Revision) (cases []model.Case) {
	t.Helper()
	for c, err := range s.Cases(t.Context(), set, model.Span{First: 1, Last: set.Cases}) {
		check(t, err)
		cases = append(cases, *c)
	}
	return cases
}

// recordRun records a complete run, with the results that judge gives.
func recordRun(t testing.TB, s *Store, set model.Revision, judge func(model.Case) model.Result) model.Run {
	t.Helper()
	engine, _, err := s.AddEngine(t.Context(), model.NewEngine{Name: "test", Version: "1"})
	check(t, err)
	recorder, err := s.StartRun(t.Context(), model.Run{Revision: set, Engine: engine, Host: "here"}, false)
	check(t, err)
	var results []model.Result
	for _, c := range allCases(t, s, set) {
		result := judge(c)
		result.CaseID, result.CaseNo = c.ID, c.No
		results = append(results, result)
	}
	check(t, recorder.Record(t.Context(), [][]model.Result{results}))
	check(t, recorder.Finish(t.Context(), model.Complete))
	return recorder.Run()
}

func wantSound(t testing.TB, s *Store) {
	t.Helper()
	problems, err := s.Verify(t.Context())
	if err != nil || len(problems) > 0 {
		t.Fatalf("verify: %v %v", problems, err)
	}
}

func get[T any](t testing.TB, s *Store, query string) (value T) {
	t.Helper()
	check(t, s.reader.Get(&value, query))
	return value
}
