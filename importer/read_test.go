package importer

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"pzl/store/model"
)

var queens = tree{"q.in": "4 4 6 2\n3 5 3 5\n5 5 4 3\n0 0 0 0\n", "q.out": "1\n0\n2\n"}

func TestPuzzleFileBecomesCases(t *testing.T) {
	got := mustImport(t, queens.write(t), Options{})
	wantEqual(t, "kind", got.Kind, "queen")
	wantEqual(t, "objective", got.Settings.Objective, model.Exact)
	wantEqual(t, "answered", got.summary.Answered, 3)
	last := got.cases[2]
	wantEqual(t, "last case", [...]any{last.line, last.input, last.answer}, [...]any{int64(3), "5 5 4 3", "2"})
}

func TestKindChosenOverDetected(t *testing.T) {
	dir := queens.write(t)
	wantEqual(t, "known", mustImport(t, dir, Options{KnownKind: "generic"}).Kind, "generic")
	wantEqual(t, "given", mustImport(t, dir, Options{Kind: "queen", KnownKind: "generic"}).Kind, "queen")
}

func TestOrderReachesTheSink(t *testing.T) {
	dir := tree{"c.in": "3 4\n2 0 2 1\n3 4 3 3\n3 4 1 4\n4 1 4 4\n", "c.out": "120\n"}.write(t)
	got := mustImport(t, dir, Options{Kind: "crush"})
	wantEqual(t, "file", got.cases[0].file.Order, "move-first")
	wantEqual(t, "summary", strings.Join(got.summary.Orders, " "), "move-first")
}

func TestStdin(t *testing.T) {
	answers := filepath.Join(queens.write(t), "q.out")
	got := mustImport(t, "-", Options{Stdin: strings.NewReader(queens["q.in"]), Answers: answers})
	wantEqual(t, "origin", got.Origin, "")
	wantEqual(t, "answered", got.summary.Answered, 3)
	_, err := tryImport(t, "-", Options{Stdin: strings.NewReader("")})
	wantRefusal(t, err, "empty")
}

func TestGenericBytesAreExact(t *testing.T) {
	files := tree{"1.in": "\xef\xbb\xbfa\xe7\xe3o\r\n\x00", "1.out": ""}
	got := mustImport(t, files.write(t), Options{})
	wantEqual(t, "input", got.cases[0].input, files["1.in"])
	wantEqual(t, "answered", got.summary.Answered, 1)
}

func TestFaultsAreGatheredAcrossFiles(t *testing.T) {
	bad := strings.Repeat("1 1 9 9\n", 15)
	t.Chdir(tree{"t/a.in": bad, "t/b.in": bad}.write(t))
	_, err := tryImport(t, "t", Options{Kind: "queen"})
	list, ok := errors.AsType[*model.FaultList](err)
	if !ok || len(list.Faults) != model.MaxFaults || !list.More {
		t.Fatalf("got %v, want a full list", err)
	}
	wantRefusal(t, err, "t/a.in:15", "t/b.in:5")
}

func TestSkipBadKeepsAnswersAligned(t *testing.T) {
	dir := queens.with(tree{"q.in": "4 4 6 2\n3 5 3 9\n5 5 4 3\n"}).write(t)
	got := mustImport(t, dir, Options{Kind: "queen", SkipBad: true})
	wantEqual(t, "skipped", got.summary.Skipped, 1)
	wantEqual(t, "answer", got.cases[1].answer, "2")
	wantMention(t, got.warnings, "q.in:2")

	_, err := tryImport(t, queens.with(tree{"q.out": "1\n0\n"}).write(t), Options{Kind: "queen", SkipBad: true})
	wantRefusal(t, err, "2 answers", "3 cases")
	_, err = tryImport(t, tree{"q.in": "0 0 0 0\n"}.write(t), Options{Kind: "queen"})
	wantRefusal(t, err, "no queen cases")
}

// fixedSink answers every case with one error, which may be nil.
type fixedSink struct{ err error }

func (fixedSink) File(model.File) error            { return nil }
func (s fixedSink) Case(*model.Case) error         { return s.err }
func (s fixedSink) WholeFile(_, _ io.Reader) error { return s.err }

func TestSinkAndContextErrorsPassThrough(t *testing.T) {
	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	for _, kind := range []string{"queen", "generic"} {
		p := mustImport(t, queens.write(t), Options{Kind: kind})
		_, err := p.Read(t.Context(), fixedSink{io.ErrShortWrite})
		wantEqual(t, kind, err, io.ErrShortWrite)
		_, err = p.Read(cancelled, fixedSink{})
		wantEqual(t, kind, err, context.Canceled)
	}
}

func TestDigest(t *testing.T) {
	digest := func(path string, o Options) string {
		sum, err := mustImport(t, path, o).Digest(t.Context())
		must(t, err)
		return sum
	}
	base := digest(queens.write(t), Options{})
	wantEqual(t, "elsewhere, with a stray", digest(queens.with(namedFiles("README.md")).write(t), Options{}), base)
	wantEqual(t, "zipped", digest(pack(t, "q.zip", queens.entries("wrapper/")), Options{}), base)
	for change, other := range map[string]string{
		"answer":   digest(queens.with(tree{"q.out": "1\n0\n1\n"}).write(t), Options{Kind: "queen"}),
		"name":     digest(tree{"r.in": queens["q.in"], "r.out": queens["q.out"]}.write(t), Options{}),
		"kind":     digest(queens.write(t), Options{Kind: "generic"}),
		"skip-bad": digest(queens.write(t), Options{SkipBad: true}),
	} {
		if other == base {
			t.Errorf("another %s gives the same digest", change)
		}
	}
}

// Archives keep the digest, so another one for the same files would make every set look changed.
func TestDigestOfManyFilesIsPinned(t *testing.T) {
	many := tree{}
	for i := range 50 {
		many[fmt.Sprintf("%d.in", i)] = strings.Repeat("x", i*i)
		many[fmt.Sprintf("%d.ans", i)] = fmt.Sprintln(i)
	}
	for _, path := range []string{many.write(t), pack(t, "many.zip", many.entries(""))} {
		sum, err := mustImport(t, path, Options{}).Digest(t.Context())
		must(t, err)
		wantEqual(t, path, sum, "884f52b38aa34dd0fb85c94692d0e9a0205a7cb6cc9be07e74f0e5de41a5f847")
	}
}

func TestOversizedFileIsRefused(t *testing.T) {
	dir := namedFiles("1.in").write(t)
	must(t, os.Truncate(filepath.Join(dir, "1.in"), maxFileSize+1))
	_, err := tryImport(t, dir, Options{})
	wantRefusal(t, err, "2.0 GiB")
}

func manyQueens(t testing.TB, count int) *Problem {
	p, err := Open(t.Context(), tree{"q.in": strings.Repeat("4 4 6 2\n", count), "q.out": strings.Repeat("1\n", count)}.write(t), Options{Kind: "queen"})
	must(t, err)
	return p
}

func TestReadDoesNotAllocateForEachCase(t *testing.T) {
	allocations := func(count int) float64 {
		p := manyQueens(t, count)
		return testing.AllocsPerRun(2, func() {
			_, err := p.Read(t.Context(), fixedSink{})
			must(t, err)
		})
	}
	if few, many := allocations(10_000), allocations(100_000); many > few+50 {
		t.Errorf("%v allocations grew to %v with ten times the cases", few, many)
	}
}

func BenchmarkReadMillionQueens(b *testing.B) {
	p := manyQueens(b, 1_000_000)
	b.ReportAllocs()
	for b.Loop() {
		_, err := p.Read(b.Context(), fixedSink{})
		must(b, err)
	}
}

func TestOutsideData(t *testing.T) {
	const data = "../../shared/data"
	if _, err := os.Stat(data); err != nil {
		t.Skip("the outside test data is absent")
	}
	want := map[string]int64{
		"crush": 76, "queen": 4096, "layouts/a_parking": 8, "layouts/a_interfatecs": 8, "layouts/a_themayans": 5, "layouts/a_lastplayer": 11,
		"layouts/a_mapacalor": 1, "layouts/g_receita": 1, "layouts/cses-1068.zip": 14, "kattis/different": 3, "kattis/oddecho": 18,
		"kattis/passfail": 4, "polygon/little-h-reboot": 15, "boca/abacaxi": 1, "companion/problem.json": 1,
	}
	for name, count := range want {
		got := mustImport(t, filepath.Join(data, name), Options{})
		wantEqual(t, name, [2]int64{got.summary.Cases, got.summary.Answered}, [2]int64{count, count})
		wantEqual(t, name, got.Kind == name || got.Kind == "generic" && strings.Contains(name, "/"), true)
		wantMention(t, got.warnings, "")
		for _, f := range got.Files {
			wantEqual(t, f.Name, numbersOf(f.AnswerName), numbersOf(f.Name))
		}
	}
	must(t, Walk(t.Context(), data, Options{}, func(rel string, _ *Problem, err error) error {
		wantEqual(t, rel+" is expected", want[rel] > 0, true)
		delete(want, rel)
		return err
	}))
	wantEqual(t, "problems that the walk missed", len(want), 0)
}
