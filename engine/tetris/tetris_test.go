package tetris

import (
	"bytes"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"pzl/engine"
	"pzl/store/model"
)

const (
	tetrisCase = "I,+.......++,+....+++++,++.+++++++,++.+++++++,++.+++++++,++.+++++++,++++++.+++"
	notchCase  = "O,++++++++..,+++++++++."
	notchBlock = "O\n        ##\n++++++++##\n+++++++++ \n1L 1H\n"
)

func solve(t testing.TB, version int, input string) string {
	t.Helper()
	out, err := Kind.NewSolver(version).Solve(context.Background(), nil, []byte(input))
	if err != nil {
		t.Fatal(err)
	}
	return string(out)
}

func filter(version int, input string) (string, error) {
	var out strings.Builder
	err := Kind.Filter(context.Background(), version, engine.Source{Name: "in", Input: strings.NewReader(input)}, &out)
	return out.String(), err
}

func generate(t testing.TB, count int64, seed uint64) string {
	t.Helper()
	var out strings.Builder
	if err := Kind.Generate(&out, engine.GenOptions{Count: count, Seed: seed}); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

// wildPosition may have towers, overhangs, full rows, floating blocks or no room at all.
func wildPosition(random *rand.Rand) position {
	p := position{piece: randomPiece(random)}
	floor := random.IntN(height + 1)
	spread := 1 + random.IntN(1+random.IntN(height))
	for col := range p.field {
		top := min(floor+random.IntN(spread), height)
		if random.IntN(6) == 0 {
			top = random.IntN(top + 1)
		}
		p.field[col] = (1<<top - 1) &^ (random.Uint32() & random.Uint32() & random.Uint32() & random.Uint32())
	}
	return p
}

func TestExamples(t *testing.T) {
	for _, example := range []struct {
		input, counts string
		ties          int
	}{
		{tetrisCase, "4L 0H", 1},
		{"O", "0L 0H", 9},
		{"S", "0L 1H", 17},
		{notchCase, "1L 1H", 1},
		{"L,+++++++..+,++++++++.+,++++++++.+", "3L 0H", 1},
		{"J,+++++++..+,++++++++.+,++++++++.+", "1L 1H", 1},
		{"O,++++++++++", "0L 0H", 9},            // a row that was full is not the piece's line
		{"I,++++++....,++++++++++", "1L 0H", 1}, // nor does it add to one
	} {
		for version := 1; version <= 2; version++ {
			out, err := filter(version, example.input)
			if err != nil || strings.Count(out, example.counts) != example.ties || strings.Count(out, "H\n") != example.ties {
				t.Errorf("@%d on %s: want %d of %s, got %v\n%s", version, example.input, example.ties, example.counts, err, out)
			}
		}
	}
}

func TestFilterKeepsTheInputsRows(t *testing.T) {
	got, err := filter(2, notchCase+"\no\n\n          \n++++++++\n+++++++++\nL,..++++++++,+.++++++++,+.++++++++\n")
	want := notchBlock + "\nO\n          \n        ##\n++++++++##\n+++++++++ \n1L 1H\n" +
		"\nL\n##++++++++\n+#++++++++\n+#++++++++\n3L 0H\n"
	if got != want || err != nil {
		t.Errorf("got %v\n%s\nwant\n%s", err, got, want)
	}
}

func TestTiesComeInReadingOrder(t *testing.T) {
	out := solve(t, 2, "S")
	first, last := "S\n#         \n##        \n #        \n0L 1H\n\n", "\n\nS\n        ##\n       ## \n0L 1H\n"
	if !strings.HasPrefix(out, first) || !strings.HasSuffix(out, last) {
		t.Errorf("got\n%s", out)
	}
}

func TestFilterStopsPrintingAtABadCase(t *testing.T) {
	out, err := filter(2, notchCase+"\nX\n"+notchCase+strings.Repeat("\nO,+?", 30))
	var list *model.FaultList
	if out != notchBlock || !errors.As(err, &list) || len(list.Faults) != model.MaxFaults || !list.More {
		t.Errorf("got %q, %v", out, err)
	}
}

func TestVersionsAgreeAndRoundTrip(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for i := range 6000 {
		p := wildPosition(random)
		if i%3 == 0 {
			p.field = midGame(random)
		}
		input := p.appendCanonical(nil)
		plain, fast := searchCells(nil, &p), searchBitboards(nil, &p)
		if !slices.Equal(plain, fast) || p.hasRoom() != (len(plain) > 0) {
			t.Fatalf("%s: @1 finds %v, @2 %v, room %v", input, plain, fast, p.hasRoom())
		}
		if len(plain) == 0 || i%5 != 0 {
			continue
		}
		out := solve(t, 2, string(input))
		answer := strings.TrimSuffix(out, "\n")
		j := Kind.Check(input, []byte(answer), []byte(out))
		if j.Verdict != model.AC || len(j.Placements) != len(plain) || string(Kind.Expand(input, j.Kept)) != answer {
			t.Fatalf("%s: %+v", input, j)
		}
		want := []string{string(input) + "=" + answer}
		if got := read(string(Kind.AppendCase(nil, input, "")), out); !slices.Equal(got, want) {
			t.Fatalf("read back %q, want %q", got, want)
		}
	}
}

// A version's answers are promised for good: a change here needs a new version instead.
func TestAnswersNeverChange(t *testing.T) {
	input := generate(t, 500, 1)
	for version := 1; version <= 2; version++ {
		out, err := filter(version, input)
		const want = "45fe9e32f3481f3c3ca393500150334bf7c11731823c1a31d510fdcebac692b2"
		if got := fmt.Sprintf("%x", sha256.Sum256([]byte(out))); got != want || err != nil {
			t.Errorf("@%d: digest %s, error %v", version, got, err)
		}
	}
}

func TestGenerate(t *testing.T) {
	input := generate(t, 300, 5)
	if input == generate(t, 300, 6) || strings.Count(input, "\n") != 300*(height+1) {
		t.Error("want 300 cases of 18 rows that depend on the seed")
	}
	out, err := filter(2, input)
	for _, want := range []string{"0L", "1L", "2L", "4L", "0H", "1H"} {
		if err != nil || !strings.Contains(out, want) {
			t.Errorf("no answer has %s; error %v", want, err)
		}
	}
	if err := Kind.Generate(io.Discard, engine.GenOptions{Height: 9}); !model.IsInput(err) {
		t.Errorf("a height gave %v", err)
	}
}

func TestAnotherProgramsOutput(t *testing.T) {
	if _, err := exec.LookPath("gcc"); err != nil {
		t.Skip("needs gcc")
	}
	binary := filepath.Join(t.TempDir(), "baseline")
	if out, err := exec.Command("gcc", "-o", binary, "../../internal/bench/testdata/baselines/tetris.c").CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	input := generate(t, 200, 3)
	program := exec.Command(binary)
	program.Stdin = strings.NewReader(input)
	theirs, err := program.Output()
	ours, _ := filter(2, input)
	if got := read(input, string(theirs)); err != nil || len(got) != 200 || !slices.Equal(got, read(input, ours)) {
		t.Errorf("its output reads as other answers; error %v", err)
	}
}

func TestInnerLoopsDoNotAllocate(t *testing.T) {
	for version := 1; version <= 2; version++ {
		s, out, input := Kind.NewSolver(version), make([]byte, 0, 4096), []byte("S")
		if n := testing.AllocsPerRun(10, func() { out, _ = s.Solve(context.Background(), out[:0], input) }); n != 0 {
			t.Errorf("@%d allocates %v times a case", version, n)
		}
	}
	input := generate(t, 1000, 1)
	n := testing.AllocsPerRun(1, func() {
		_ = Kind.Filter(context.Background(), 2, engine.Source{Input: strings.NewReader(input)}, io.Discard)
	})
	if n > 50 {
		t.Errorf("Filter allocates %v times for 1,000 cases", n)
	}
}

func BenchmarkFilter(b *testing.B) {
	const cases = 10_000
	input := []byte(generate(b, cases, 1))
	for version := 1; version <= 2; version++ {
		b.Run(fmt.Sprint(version), func(b *testing.B) {
			for b.Loop() {
				if err := Kind.Filter(context.Background(), version, engine.Source{Input: bytes.NewReader(input)}, io.Discard); err != nil {
					b.Fatal(err)
				}
			}
			b.ReportMetric(float64(b.N*cases)/b.Elapsed().Seconds(), "cases/s")
		})
	}
}

func BenchmarkCheck(b *testing.B) {
	var inputs, outputs [][]byte
	for _, input := range read(generate(b, 1000, 1), "") {
		inputs, outputs = append(inputs, []byte(input)), append(outputs, []byte(solve(b, 2, input)))
	}
	for i := 0; b.Loop(); i = (i + 1) % len(inputs) {
		Kind.Check(inputs[i], outputs[i][:len(outputs[i])-1], outputs[i])
	}
}
