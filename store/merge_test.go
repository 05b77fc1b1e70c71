package store

import (
	"bytes"
	"database/sql/driver"
	"errors"
	"flag"
	"fmt"
	"iter"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"pzl/store/model"
)

func rowsOf(t testing.TB, s *Store, query string) (lines []string) {
	t.Helper()
	check(t, s.Query(t.Context(), query, func(_ []string, rows iter.Seq2[[]driver.Value, error]) error {
		for row, err := range rows {
			if err != nil {
				return err
			}
			lines = append(lines, fmt.Sprintf("%#v", row))
		}
		return nil
	}))
	slices.Sort(lines)
	return lines
}

var allViews = []string{"set_cases", "run_summaries", "run_results", "run_groups", "run_placements"}

func viewsOf(t testing.TB, s *Store) (lines []string) {
	t.Helper()
	for _, view := range allViews {
		lines = append(lines, rowsOf(t, s, "SELECT '"+view+"', * FROM "+view)...)
	}
	return lines
}

// resultsOf words every result by what it means, with no name or number that a merge may change.
func resultsOf(t testing.TB, s *Store) []string {
	t.Helper()
	return slices.Compact(rowsOf(t, s, `
		SELECT r.identity, r.started_at, r.note, r.limits, (SELECT sha256 FROM blobs WHERE id = e.program), v.checker_digest, w.file,
			`+portableSQL("c.input")+", "+portableSQL("c.answer")+`, c.blessed_by, c.case_id = x.case_id,
			w.verdict, w.score, w.time_ms, w.output, w.message, w.stderr, w.transcript, w.exit_code, x.batch, w.reused_from IS NULL,
			(SELECT group_concat(piece || col) FROM placements WHERE run_id = r.id AND case_id = x.case_id)
		FROM runs r JOIN revisions v ON v.id = r.revision_id JOIN engine_versions e ON e.id = r.engine_version_id
		JOIN results x ON x.run_id = r.id JOIN cases c ON c.list_id = v.list_id AND c.case_no = x.case_no
		JOIN run_results w ON w.run_id = r.id AND w.case_id = x.case_id`))
}

// user does to an archive, at random, all that leaves a trace in it. Few names and contents make clashes common.
type user struct {
	t *testing.T
	*rand.Rand
}

func (u user) word(words ...string) string { return words[u.IntN(len(words))] }

var longText = strings.Repeat("long ", 300)

func (u user) program() *model.Program {
	return &model.Program{Language: "c", Main: "s.c", Files: []model.ProgramFile{{Name: "s.c", Data: []byte(u.word("1", "2", "3", "4"))}}}
}

func (u user) importSet(s *Store) {
	cases := [][]string{{"1=1", "2=2", "3"}, {"2=2", "1=1", "3"}, {"1=9", "2=2", "3"}, {"1=1", "1=1", longText + "=" + longText, "4"}, {"5", "2"}}
	in := casesOf(u.word("a", "b", "a-2"), cases[u.IntN(len(cases))]...)
	in.Origin = u.word("/x", "/y", "/z")
	in.Solutions = func(name string) []model.NewSolution {
		return []model.NewSolution{{Engine: model.NewEngine{Name: name + "/sol", Program: u.program()}, Promise: model.Promise{Label: "accepted"}}}
	}
	_, _, err := s.Import(u.t.Context(), in)
	check(u.t, err)
}

func (u user) act(s *Store) {
	ctx := u.t.Context()
	sets, err := s.Sets(ctx)
	check(u.t, err)
	runs, err := s.Runs(ctx, model.RunFilter{})
	check(u.t, err)
	if len(sets) == 0 {
		u.importSet(s)
		return
	}
	set := sets[u.IntN(len(sets))]
	switch choice := u.IntN(12); {
	case choice < 2:
		u.importSet(s)
	case choice == 2:
		checker := &model.Checker{Method: model.CheckTestlib, Program: u.program(), Args: []string{"0.001"}}
		_, _, err = s.Edit(ctx, set, u.word("", "", fmt.Sprint("renamed", u.Int())), model.Choices{Checker: checker})
	case choice == 3:
		u.bless(s, set)
	case choice == 4 && len(runs) > 0:
		err = s.RemoveRuns(ctx, []int64{runs[u.IntN(len(runs))].ID})
	case choice < 8 && len(runs) > 0:
		if run := runs[u.IntN(len(runs))]; run.Status != model.Complete {
			recorder, err := s.ResumeRun(ctx, run.ID)
			check(u.t, err)
			check(u.t, recorder.MoveTo(ctx, u.word("here", "there"), "build", nil))
			u.record(s, recorder)
		}
	default:
		u.startRun(s, set)
	}
	check(u.t, err)
}

func (u user) bless(s *Store, set model.Revision) {
	cases := allCases(u.t, s, set)
	answer := model.Result{CaseID: cases[len(cases)-1].ID, Output: content(u.word("blessed", longText))}
	_, err := s.Bless(u.t.Context(), set, "ref@1", func(yield func(model.Result, error) bool) { yield(answer, nil) })
	check(u.t, err)
}

func (u user) startRun(s *Store, set model.Revision) {
	engine, _, err := s.AddEngine(u.t.Context(), model.NewEngine{Name: u.word("sol", "other"), Program: u.program()})
	check(u.t, err)
	run := model.Run{Revision: set, Engine: engine, Host: "here", Note: u.word("", "a note")}
	if run.Note != "" {
		run.Params, run.Seed = model.Vars{{Name: "T", Value: "5"}}, 2
	}
	recorder, err := s.StartRun(u.t.Context(), run, u.IntN(3) == 0)
	check(u.t, err)
	u.record(s, recorder)
}

// record judges some of the cases that a run lacks.
func (u user) record(s *Store, recorder *Recorder) {
	run, status := recorder.Run(), model.Complete
	done := map[int64]bool{}
	check(u.t, s.Recorded(u.t.Context(), run, func(no int64, _ bool) { done[no] = true }))
	var results []model.Result
	for _, c := range allCases(u.t, s, run.Revision) {
		if done[c.No] {
			continue
		} else if u.IntN(6) == 0 {
			status = model.Interrupted
			continue
		}
		r := model.Result{CaseID: c.ID, CaseNo: c.No, Verdict: model.AC, Time: time.Duration(u.Int64N(1e9)), Output: content(u.word("1", "2"))}
		switch u.IntN(3) {
		case 0:
			r.Placements, r.HasScore, r.Score = []model.Placement{{Piece: 'T', Col: uint8(u.IntN(9))}, {Piece: 'I'}}, true, []float64{0.5, 7, 1e18}[u.IntN(3)]
		case 1:
			r.Verdict, r.Message, r.Output, r.Batch = model.WA, "wrong", content(longText+u.word("1", "2")), 77
			r.Process = &model.Process{ExitCode: 3, MemoryKB: 9, Stderr: []byte(u.word("e", "f")), Transcript: []byte("> 1")}
			r.Metrics = model.Vars{{Name: "steps", Value: "7"}}
		}
		results = append(results, r)
	}
	check(u.t, recorder.Record(u.t.Context(), [][]model.Result{results}))
	if status == model.Complete {
		recorder.SetGrades([]model.Grade{{Verdict: model.AC, HasPoints: true, Points: 40}, {Group: "g", Verdict: model.WA, Max: new(60.0)}})
	}
	check(u.t, recorder.Finish(u.t.Context(), status))
}

func (u user) work(s *Store, steps int) {
	for range steps {
		u.act(s)
	}
}

func copyOf(t *testing.T, s *Store) *Store {
	t.Helper()
	path := filepath.Join(t.TempDir(), "copy.db")
	check(t, s.Backup(t.Context(), path))
	return openAt(t, path, Options{Write: true})
}

func wantSubset(t *testing.T, what string, some, all []string) {
	t.Helper()
	for _, line := range some {
		if !slices.Contains(all, line) {
			t.Fatalf("%s is gone: %.600s", what, line)
		}
	}
}

// mergeChecked merges, and checks all that a merge promises of the archive that takes it.
func mergeChecked(t *testing.T, into, from *Store) Merged {
	t.Helper()
	const (
		finished = "SELECT * FROM run_summaries s LEFT JOIN run_results USING (run_id) WHERE status = 'complete'"
		meanings = "SELECT name, id, superseded, max(recency) FROM engine_versions GROUP BY name"
		origins  = "SELECT origin, count(*) FROM sets WHERE origin <> '' GROUP BY origin"
	)
	kept := map[string][]string{}
	for _, query := range []string{finished, meanings, origins, "SELECT * FROM set_cases", "SELECT * FROM blessings", "SELECT * FROM promises"} {
		kept[query] = rowsOf(t, into, query)
	}
	results, views := slices.Concat(resultsOf(t, into), resultsOf(t, from)), viewsOf(t, into)

	planned, err := into.Merge(t.Context(), from, MergeOptions{DryRun: true})
	check(t, err)
	if !slices.Equal(views, viewsOf(t, into)) {
		t.Fatal("a dry run changed the archive")
	}
	merged, err := into.Merge(t.Context(), from, MergeOptions{})
	check(t, err)
	if fmt.Sprint(planned) != fmt.Sprint(merged) {
		t.Errorf("planned %+v, and merged %+v", planned, merged)
	}
	wantSound(t, into)
	wantSubset(t, "a result", results, resultsOf(t, into))
	wantSubset(t, "the source of a result", resultsOf(t, into), results)
	for query, rows := range kept {
		wantSubset(t, query, rows, rowsOf(t, into, query))
	}
	const split = `SELECT count(*) FROM (SELECT 1 FROM cases JOIN case_lists l ON l.id = list_id
		WHERE input <> '1' GROUP BY set_id, input HAVING count(DISTINCT case_id) > 1)`
	if get[int](t, into, split) > 0 {
		t.Error("an input has two identities in one set")
	}
	return merged
}

var mergeSeeds = flag.Int("merge-seeds", 10, "how many pairs of archives the property test of Merge tries")

func TestMergeLosesNothingAndAddsNothingTwice(t *testing.T) {
	var renamed, extended int
	for seed := range uint64(*mergeSeeds) {
		u := user{t, rand.New(rand.NewPCG(seed, 1))}
		a, b := newStore(t), newStore(t)
		u.work(a, 8)
		if seed%2 == 0 {
			b = copyOf(t, a)
		}
		for range 2 {
			u.work(a, 6)
			u.work(b, 8)
			for _, pair := range [][2]*Store{{a, b}, {b, a}} {
				m := mergeChecked(t, pair[0], pair[1])
				renamed, extended = renamed+len(m.RenamedSets)*len(m.RenamedVersions), extended+len(m.Extended)
			}
			for _, pair := range [][2]*Store{{a, b}, {b, a}} {
				before := viewsOf(t, pair[0])
				again, err := pair[0].Merge(t.Context(), pair[1], MergeOptions{})
				if err != nil || fmt.Sprint(again) != fmt.Sprint(Merged{}) || !slices.Equal(before, viewsOf(t, pair[0])) {
					t.Fatalf("seed %d: merging again gave %+v, %v", seed, again, err)
				}
			}
		}
	}
	if renamed == 0 || extended == 0 {
		t.Errorf("the seeds reach %d renamings and %d resumed runs", renamed, extended)
	}
}

// A table or column that a merge does not know of would be dropped without a word.
func TestMergeIntoAnEmptyArchiveCarriesEveryColumn(t *testing.T) {
	from, into := filledStore(t), newStore(t)
	mergeChecked(t, into, from)
	var columns []struct{ Table, Name string }
	check(t, from.reader.Select(&columns, `SELECT t.name AS "table", c.name FROM sqlite_schema t, pragma_table_info(t.name) c WHERE t.type = 'table'`))
	for _, c := range columns {
		query := fmt.Sprintf(`SELECT count("%s") FROM %s`, c.Name, c.Table)
		theirs, ours := get[int](t, from, query), get[int](t, into, query)
		if slices.Contains([]string{"case_lists", "files", "cases"}, c.Table) { // a list that was imported twice comes once
			theirs, ours = min(theirs, 1), min(ours, 1)
		}
		if theirs != ours && !strings.HasSuffix(c.Name, "seal") {
			t.Errorf("%s.%s has %d values, and %d after a merge", c.Table, c.Name, theirs, ours)
		}
	}
	for _, column := range rowsOf(t, from, "SELECT name FROM pragma_table_info('results')") {
		if !slices.ContainsFunc(slices.Concat(plainColumns, detailColumns), func(known string) bool { return strings.Contains(column, `"`+known+`"`) }) {
			t.Errorf("a merge does not copy %s", column)
		}
	}
}

// filledStore has rows in every table.
func filledStore(t *testing.T) *Store {
	t.Helper()
	s := newStore(t)
	user{t, rand.New(rand.NewPCG(7, 7))}.work(s, 40)
	sets, err := s.Sets(t.Context())
	check(t, err)
	check(t, s.KeepChecked(t.Context(), sets[0], map[string]model.Checked{"a digest": {Verdict: model.WA, Message: "n is too large"}}))
	check(t, s.SetBuildFailures(t.Context(), sets[0], "/class", []model.BuildFailure{{Label: "bob.c", Origin: "/class/bob.c", Message: "no main"}}))
	var tables []string
	check(t, s.reader.Select(&tables, "SELECT name FROM sqlite_schema WHERE type = 'table'"))
	for _, table := range tables {
		if get[int](t, s, "SELECT count(*) FROM "+table) == 0 {
			t.Fatalf("%s has no rows", table)
		}
	}
	return s
}

func TestMergeRefusesDamageAndLeavesTheOtherFile(t *testing.T) {
	path := filepath.Join(t.TempDir(), "other.db")
	check(t, filledStore(t).Backup(t.Context(), path))
	sound, err := os.ReadFile(path)
	check(t, err)
	for _, text := range []string{"0.001", "wrong", "long long", "a note", "ref@1", "accepted"} {
		damaged := bytes.ReplaceAll(sound, []byte(text), []byte("X"+text[1:]))
		check(t, os.WriteFile(path, damaged, 0o600))
		other, err := Open(t.Context(), path, Options{Untouched: true})
		check(t, err)
		into := newStore(t)
		if _, err := into.Merge(t.Context(), other, MergeOptions{}); !errors.Is(err, ErrDamaged) || len(viewsOf(t, into)) > 0 {
			t.Errorf("with %q changed: %v", text, err)
		}
		check(t, other.Close())
		if after, _ := os.ReadFile(path); !bytes.Equal(after, damaged) {
			t.Error("the other archive changed")
		}
	}
}
