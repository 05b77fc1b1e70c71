package tetrisgame

import (
	"bytes"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"math"
	"runtime/debug"
	"slices"
	"strings"
	"testing"

	"pzl/engine"
	"pzl/engine/internal/tetromino"
	"pzl/store/model"
)

func generate(t testing.TB, options engine.GenOptions) (inputs [][]byte) {
	t.Helper()
	var out bytes.Buffer
	if err := Kind.Generate(&out, options); err != nil {
		t.Fatal(err)
	}
	return bytes.Split(bytes.TrimSuffix(out.Bytes(), []byte("\n")), []byte("\n"))
}

// play returns a solver's output and its judgement, which must be AC.
func play(t testing.TB, s engine.Solver, input []byte) (string, engine.Judgement) {
	t.Helper()
	out, err := s.Solve(context.Background(), nil, input)
	j := Kind.Check(input, nil, out)
	if err != nil || j.Verdict != model.AC {
		t.Fatalf("%.40s: %v %s", input, err, j.Message)
	}
	return string(out), j
}

// cellPlayer is Dellacherie's rule read plainly. It shares only the pieces' shapes with the real one.
type cellPlayer struct {
	height int
	cells  [maxHeight + 4][width]bool // from the floor
}

func (p *cellPlayer) play(_ context.Context, dst []byte, g game) ([]byte, error) {
	*p = cellPlayer{height: g.height}
	for i := range g.letters {
		var best cellPlayer
		highest, bestTurns, bestCol := math.Inf(-1), -1, 0
		for turns := range g.piece(i).Shapes() {
			shape := g.piece(i).Turned(turns)
			for col := 0; col+shape.Width <= width; col++ {
				after := *p
				if rating, ok := after.drop(shape, col); ok && rating > highest {
					best, highest, bestTurns, bestCol = after, rating, turns, col
				}
			}
		}
		if bestTurns < 0 {
			break
		}
		*p, dst = best, appendMove(dst, bestTurns, bestCol)
	}
	return dst, nil
}

func (p *cellPlayer) drop(shape *tetromino.Shape, col int) (rating float64, ok bool) {
	piece := make([][2]int, 0, 4)
	for x := range shape.Width {
		for y := range shape.Height {
			if shape.Cols[x]>>y&1 != 0 {
				piece = append(piece, [2]int{col + x, y})
			}
		}
	}
	row := p.height
	for row > 0 && !slices.ContainsFunc(piece, func(at [2]int) bool { return p.cells[row-1+at[1]][at[0]] }) {
		row--
	}
	if row+shape.Height > p.height {
		return 0, false
	}
	for _, at := range piece {
		p.cells[row+at[1]][at[0]] = true
	}
	cleared, own := 0, 0
	for y := shape.Height - 1; y >= 0; y-- {
		if slices.Contains(p.cells[row+y][:], false) {
			continue
		}
		cleared++
		copy(p.cells[row+y:], p.cells[row+y+1:])
		for _, at := range piece {
			if at[1] == y {
				own++
			}
		}
	}
	return -(float64(row) + float64(shape.Height-1)/2) + float64(cleared*own-p.penalty()), true
}

func (p *cellPlayer) filled(col, row int) bool {
	return col < 0 || col >= width || row < 0 || p.cells[row][col]
}

func (p *cellPlayer) penalty() (sum int) {
	for row := range p.height {
		for col := 0; col <= width; col++ {
			if p.filled(col, row) != p.filled(col-1, row) {
				sum++
			}
		}
	}
	for col := range width {
		covered := false
		for row := p.height; row >= 0; row-- {
			if p.filled(col, row) != p.filled(col, row-1) {
				sum++
			}
			if p.filled(col, row) {
				covered = true
			} else if covered {
				sum += 4
			}
			if row < p.height && p.filled(col-1, row) && p.filled(col+1, row) {
				for below := row; !p.filled(col, below); below-- {
					sum++
				}
			}
		}
	}
	return sum
}

func TestDellacheriePlaysAsTheRuleReads(t *testing.T) {
	for height := minHeight; height <= maxHeight; height++ {
		inputs := generate(t, engine.GenOptions{Count: 2, Seed: uint64(height), Height: height, Pieces: 150})
		for _, input := range append(inputs, fmt.Appendf(nil, "%d %s", height, strings.Repeat("SZ", 100))) {
			want, _ := play(t, solver{&cellPlayer{}}, input)
			if got, _ := play(t, Kind.NewSolver(2), input); got != want {
				t.Fatalf("%s: got %s, want %s", input, got, want)
			}
		}
	}
}

func TestBeamScoresNearTheCeiling(t *testing.T) {
	if info, ok := debug.ReadBuildInfo(); ok && slices.Contains(info.Settings, debug.BuildSetting{Key: "-race", Value: "true"}) {
		t.Skip("one goroutine's arithmetic, which the race detector only makes ten times slower")
	}
	const games = 50
	s, total := Kind.NewSolver(3), 0.0
	for _, input := range generate(t, engine.GenOptions{Count: games, Seed: 1}) {
		_, j := play(t, s, input)
		total += j.Score
	}
	t.Logf("%.0f points a game", total/games)
	if total/games < 115_000 {
		t.Error("want at least 115,000")
	}
}

func TestFirstVersionsRule(t *testing.T) {
	for input, want := range map[string]string{
		"18 IIO": "0:0 0:4 0:8\n", // the lowest landing, and then a line
		"18 OS":  "0:0 0:2\n",     // of the placements with one hole, a flat one on the floor
		"18 SI":  "0:0 0:3\n",     // no hole comes before the leftmost column
		"18":     "\n",
	} {
		if got, _ := play(t, Kind.NewSolver(1), []byte(input)); got != want {
			t.Errorf("%s: got %q, want %q", input, got, want)
		}
	}
}

// A version's answers are promised for good: a change here needs a new version instead.
// One solver plays all the games, some to the end and some until the field is full.
func TestAnswersNeverChange(t *testing.T) {
	for i, want := range []string{
		"b0038ea75978e9f16f36c215a05cf2241979ac873e8f55883667b6848976193b",
		"0c0a30a4e701ec3a139315855efb13450c2a74499929e4a83d481deb7df5725e",
		"78afedb6b49ba01046084fbee14a0cb3112dc787f4b9d3f635ad951004c4896d",
	} {
		s, digest := Kind.NewSolver(i+1), sha256.New()
		for _, height := range []int{18, 4, 6, 10, 24} {
			out, _ := play(t, s, generate(t, engine.GenOptions{Seed: 1, Height: height, Pieces: 600})[0])
			digest.Write([]byte(out))
		}
		if got := fmt.Sprintf("%x", digest.Sum(nil)); got != want {
			t.Errorf("@%d: digest %s", i+1, got)
		}
	}
}

// countdown is a context that is cancelled once it has been asked often enough.
type countdown struct {
	context.Context
	left int
}

func (c *countdown) Err() error {
	c.left--
	if c.left < 0 {
		return context.Canceled
	}
	return nil
}

func TestSolversStopInMidGameAndDoNotAllocate(t *testing.T) {
	input := []byte("18 " + strings.Repeat("O", 2*piecesBetweenChecks+1))
	for version := 1; version <= 3; version++ {
		s := Kind.NewSolver(version)
		out, err := s.Solve(&countdown{t.Context(), 1}, make([]byte, 0, 4096), input)
		if !errors.Is(err, context.Canceled) || len(out) > 0 {
			t.Errorf("@%d: got %q, %v", version, out, err)
		}
		if n := testing.AllocsPerRun(1, func() { out, _ = s.Solve(t.Context(), out[:0], input) }); n != 0 {
			t.Errorf("@%d allocates %v times a game", version, n)
		}
	}
}

func benchmarkPlayer(s engine.Solver, height int) func(*testing.B) {
	return func(b *testing.B) {
		inputs := generate(b, engine.GenOptions{Count: 10, Seed: 1, Height: height})
		var out []byte
		pieces := 0
		for b.Loop() {
			for _, input := range inputs {
				out, _ = s.Solve(b.Context(), out[:0], input)
				pieces += len(out) / len("0:0 ")
			}
		}
		b.ReportMetric(float64(pieces)/b.Elapsed().Seconds(), "pieces/s")
	}
}

func BenchmarkDellacherie(b *testing.B) {
	b.Run("bitboard", benchmarkPlayer(Kind.NewSolver(2), 10))
	b.Run("cells", benchmarkPlayer(solver{&cellPlayer{}}, 10))
}

func BenchmarkBeam(b *testing.B) { benchmarkPlayer(Kind.NewSolver(3), defaultHeight)(b) }

// BenchmarkPublishedMean holds version 2 to the figure known for its rule. Three million pieces are too many for a test.
func BenchmarkPublishedMean(b *testing.B) {
	const games, pieces, published = 500, 50_000, 2426.0
	inputs := generate(b, engine.GenOptions{Count: games, Seed: 1, Height: 10, Pieces: pieces})
	s, lines := Kind.NewSolver(2), 0
	for b.Loop() {
		for _, input := range inputs {
			_, j := play(b, s, input)
			if len(j.Placements) == pieces {
				b.Fatal("a game was cut short")
			}
			for _, p := range j.Placements {
				lines += int(p.Lines)
			}
		}
	}
	mean := float64(lines) / float64(games*b.N)
	b.ReportMetric(mean, "lines/game")
	if math.Abs(mean-published) > 0.15*published {
		b.Errorf("%.0f lines a game, want within 15%% of %.0f", mean, published)
	}
}
