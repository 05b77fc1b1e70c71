package console

import (
	"fmt"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/mattn/go-runewidth"

	"pzl/internal/ui/table"
	"pzl/store"
	"pzl/store/model"
	"pzl/store/report"
)

// largeMatrix has 1,000 cases and versions with long names. Version n fails every nth case, and the last only case 777.
func largeMatrix(t *testing.T, versions int64) *report.Matrix {
	ctx := t.Context()
	check := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	archive, err := store.Open(ctx, filepath.Join(t.TempDir(), "pzl.db"), store.Options{Create: true})
	check(err)
	t.Cleanup(func() { check(archive.Close()) })
	set, _, err := archive.Import(ctx, model.Import{Name: "set", SourceDigest: "1", Fill: func(sink model.CaseSink) error {
		check(sink.File(model.File{Name: "all.in"}))
		for i := range 1000 {
			check(sink.Case(&model.Case{Input: model.Content{Bytes: fmt.Append(nil, i)}}))
		}
		return nil
	}})
	check(err)
	for n := int64(1); n <= versions; n++ {
		name := fmt.Sprintf("a-contest/of-last-year/time_limit_exceeded/解法\x1b[2J-%d", n)
		engine, _, err := archive.AddEngine(ctx, model.NewEngine{Name: name, Program: &model.Program{}})
		check(err)
		recorder, err := archive.StartRun(ctx, model.Run{Revision: set, Engine: engine}, false)
		check(err)
		results := make([]model.Result, set.Cases)
		for i := range results {
			no := int64(i + 1)
			results[i] = model.Result{CaseID: no, CaseNo: no, Verdict: model.AC, Time: time.Duration(no) * 1234}
			if n < versions && n > 1 && no%n == 0 || n == versions && no == 777 {
				results[i].Verdict = model.WA
			}
		}
		check(recorder.Record(ctx, [][]model.Result{results}))
		check(recorder.Finish(ctx, model.Complete))
	}
	m, err := report.ReadMatrix(ctx, archive, set)
	check(err)
	return m
}

func TestALargeMatrixFitsTheTerminal(t *testing.T) {
	m := largeMatrix(t, 40)
	for width, grids := range map[int]int{60: 2, 80: 1, 120: 1} {
		var text strings.Builder
		out := &Console{stdout: &checkedWriter{to: &text}}
		if err := newMatrixPage(out, m, table.Options{Format: table.Aligned, Limit: 50}, width).write(t.Context()); err != nil {
			t.Fatal(err)
		}
		page := text.String()
		for line := range strings.Lines(page) {
			if runewidth.StringWidth(line) > max(width, 80) || strings.Contains(line, "\x1b") {
				t.Errorf("at %d columns: %q", width, line)
			}
		}
		if lines := strings.Count(page, "\n"); strings.Count(page, "Max AC") != grids || lines > 70+52*grids {
			t.Errorf("at %d columns there are %d lines:\n%s", width, lines, page)
		}
		first := regexp.MustCompile(`Max AC\n777 +\.\.W\.\. \.W\.\.\. \.{5} \.{5} W\.{4}( \.{5} \.{5} \.W\.\.W)? +5 +959 µs\n`)
		if !first.MatchString(page) || !strings.Contains(page, "-40@1") {
			t.Errorf("at %d columns, the case that alone catches a version is not first:\n%s", width, page)
		}
	}
}
