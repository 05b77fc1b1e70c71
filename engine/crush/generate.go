package crush

import (
	"bufio"
	"cmp"
	"io"
	"math/rand/v2"

	"pzl/engine"
	"pzl/store/model"
)

const (
	defaultCount = 10
	defaultSide  = 8
)

func (k puzzle) Generate(w io.Writer, options engine.GenOptions) error {
	b := &board{size: size{cmp.Or(options.Rows, defaultSide), cmp.Or(options.Cols, defaultSide)}}
	switch {
	case options.Height != 0 || options.Pieces != 0 || options.Bag:
		return model.Inputf("crush cases take only option Count, option Seed, option Rows and option Order")
	case options.Count < 0:
		return model.Inputf("option Count is %d, expected 1 or more", options.Count)
	case !b.valid():
		return model.Inputf("option Rows is %dx%d, expected sides from %d to %d", b.rows, b.cols, minSide, maxSide)
	}
	if err := checkOrder(options.Order); err != nil {
		return err
	}
	random := rand.New(rand.NewPCG(options.Seed, 0))
	out := bufio.NewWriter(w)
	var input, text []byte
	for left := cmp.Or(options.Count, defaultCount); left > 0; {
		b.scatter(random)
		m := b.pickSwap(random)
		if b.mayReadBothWays(m) {
			continue
		}
		input = b.appendCanonical(input[:0], m)
		text = k.AppendCase(text[:0], input, options.Order)
		if _, err := out.Write(text); err != nil {
			return err
		}
		left--
	}
	return out.Flush()
}

// scatter fills the board with pieces that make no run.
func (b *board) scatter(random *rand.Rand) {
	for row := range b.rows {
		for col := range b.cols {
			for again := true; again; again = b.endsRun(cell{row, col}) {
				b.cells[row][col] = 1 + byte(random.IntN(pieces))
			}
		}
	}
}

// pickSwap returns the first swap that scores, going round from a random one; or any, if none does.
func (b *board) pickSwap(random *rand.Rand) (m swap) {
	count := 2 * b.rows * b.cols
	start := random.IntN(count)
	for i := range count {
		n := (start + i) % count
		from := cell{n / 2 / b.cols, n / 2 % b.cols}
		candidate := swap{from, cell{from.row + n%2, from.col + 1 - n%2}}
		if !b.allows(candidate) {
			continue
		}
		m = candidate
		b.exchange(m)
		scores := b.inRun(m.a) || b.inRun(m.b)
		b.exchange(m)
		if scores {
			break
		}
	}
	return m
}

// inRun reports whether a run passes through c, on a board whose only runs come from one swap.
func (b *board) inRun(c cell) bool {
	for _, end := range [...]cell{c, {c.row + 1, c.col}, {c.row + 2, c.col}, {c.row, c.col + 1}, {c.row, c.col + 2}} {
		if b.holds(end) && b.endsRun(end) {
			return true
		}
	}
	return false
}

// mayReadBothWays reports whether the swap could pass for a row, and the first or last row for a swap.
func (b *board) mayReadBothWays(m swap) bool {
	if b.cols != swapFields || min(m.a.row, m.a.col, m.b.row, m.b.col) < 1 || max(m.a.row, m.b.row) > pieces {
		return false
	}
	passesForSwap := func(row *[maxSide]byte) bool {
		return b.allows(swap{cell{int(row[0]), int(row[1])}, cell{int(row[2]), int(row[3])}})
	}
	return passesForSwap(&b.cells[0]) || passesForSwap(&b.cells[b.rows-1])
}
