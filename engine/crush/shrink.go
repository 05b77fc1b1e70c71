package crush

import (
	"iter"
	"slices"

	"pzl/engine/internal/shrink"
)

// fineCells is the largest board that is changed a piece at a time. On larger ones
// that would take too many runs, and leave nothing that a person could read.
const fineCells = 100

// draft is a case that is being cut down. It may break the rules.
type draft struct {
	board
	swap swap
}

// A step yields drafts, each valid until the next, and reports whether to go on.
type step func(d *draft, yield func(*draft) bool) bool

// Smaller comes to an end because each step leaves fewer cells, or else fewer colours,
// or else lower pieces in reading order. The pairs come last, since there are many of them.
func (puzzle) Smaller(input []byte) iter.Seq[[]byte] {
	steps := [...]step{
		(*draft).crops, (*draft).cuts, (*draft).merges, (*draft).renamed, (*draft).lowerPieces,
		(*draft).steppedCuts, afterACut((*draft).otherSwaps), afterACut((*draft).otherPieces),
	}
	return shrink.Distinct(func(yield func([]byte) bool) {
		var d draft
		var ok bool
		d.swap, ok = d.load(input)
		yieldValid := func(next *draft) bool { return !next.isCase() || yield(next.appendCanonical(nil, next.swap)) }
		for i := 0; ok && i < len(steps); i++ {
			ok = steps[i](&d, yieldValid)
		}
	})
}

func (s size) everyCell() iter.Seq[cell] {
	return func(yield func(cell) bool) {
		for n := range s.rows * s.cols {
			if !yield(cell{n / s.cols, n % s.cols}) {
				return
			}
		}
	}
}

func (d *draft) isFine() bool { return d.rows*d.cols <= fineCells }

func (d *draft) isCase() bool {
	if !d.valid() || !d.allows(d.swap) || d.mayReadBothWays(d.swap) {
		return false
	}
	for c := range d.everyCell() {
		if d.endsRun(c) {
			return false
		}
	}
	return true
}

// without cuts out rows and columns. The swap follows its cells; if they are cut, it stays about where it was.
func (d *draft) without(rows, cols shrink.Span) *draft {
	next := &draft{board: board{size: size{d.rows - rows.Len(), d.cols - cols.Len()}}}
	if !next.valid() {
		return next
	}
	for c := range next.everyCell() {
		next.cells[c.row][c.col] = d.cells[placeBefore(rows, c.row)][placeBefore(cols, c.col)]
	}
	next.swap.a.row, next.swap.b.row = pairAfter(rows, d.swap.a.row, d.swap.b.row, next.rows)
	next.swap.a.col, next.swap.b.col = pairAfter(cols, d.swap.a.col, d.swap.b.col, next.cols)
	return next
}

// placeBefore is where the row or column i was before the cut.
func placeBefore(cut shrink.Span, i int) int {
	if i >= cut.From {
		return i + cut.Len()
	}
	return i
}

// pairAfter is where the swap's two rows, or its two columns, are among the n that a cut leaves.
func pairAfter(cut shrink.Span, a, b, n int) (newA, newB int) {
	low, apart := min(a, b), max(a, b)-min(a, b)
	moved := min(low-min(max(low-cut.From, 0), cut.Len()), n-1-apart) - low
	return a + moved, b + moved
}

// mended breaks up the runs that a cut has brought together, with pieces that match no neighbour.
func (d *draft) mended() *draft {
	for c := range d.everyCell() {
		if !d.endsRun(c) {
			continue
		}
		var taken [pieces + 1]bool
		for _, near := range [...]cell{{c.row - 1, c.col}, {c.row + 1, c.col}, {c.row, c.col - 1}, {c.row, c.col + 1}} {
			if d.holds(near) {
				taken[d.at(near)] = true
			}
		}
		d.cells[c.row][c.col] = 1 + byte(slices.Index(taken[1:], false))
	}
	return d
}

// crops keeps ever wider surroundings of the swap.
func (d *draft) crops(yield func(*draft) bool) bool {
	for reach := 2; reach < max(d.rows, d.cols); reach *= 2 {
		a := d.swap.a
		next := d.without(shrink.Span{From: min(a.row+reach+1, d.rows), To: d.rows}, shrink.Span{From: min(a.col+reach+1, d.cols), To: d.cols})
		next = next.without(shrink.Span{To: max(a.row-reach, 0)}, shrink.Span{To: max(a.col-reach, 0)})
		if next.size != d.size && !yield(next) {
			return false
		}
	}
	return true
}

// cuts takes out rows or columns, at a side or inside.
func (d *draft) cuts(yield func(*draft) bool) bool {
	rows, cols := shrink.Spans(d.rows), shrink.Spans(d.cols)
	for i := range max(len(rows), len(cols)) {
		if i < len(rows) && !yield(d.without(rows[i], shrink.Span{}).mended()) {
			return false
		}
		if i < len(cols) && !yield(d.without(shrink.Span{}, cols[i]).mended()) {
			return false
		}
	}
	return true
}

// steppedCuts takes a piece out of every column: from one row on the left and from another on the right.
// Pieces that meet only after they fall lie in different rows, and no straight cut spares them all.
func (d *draft) steppedCuts(yield func(*draft) bool) bool {
	if !d.isFine() || d.rows == minSide {
		return true
	}
	cuts := make([]*draft, d.rows)
	for row := range cuts {
		cuts[row] = d.without(shrink.Span{From: row, To: row + 1}, shrink.Span{})
	}
	for _, left := range cuts {
		for _, right := range cuts {
			for border := 1; border < d.cols; border++ {
				next := *left
				for row := range next.rows {
					copy(next.cells[row][border:], right.cells[row][border:])
				}
				if d.swap.a.col >= border {
					next.swap = right.swap
				}
				if !yield(next.mended()) {
					return false
				}
			}
		}
	}
	return true
}

// afterACut pairs each cut with a change that may make up for it. Only those that score are worth a run.
func afterACut(change step) step {
	return func(d *draft, yield func(*draft) bool) bool {
		return !d.isFine() || d.cuts(func(cut *draft) bool {
			return !cut.valid() || change(cut, func(next *draft) bool { return !next.scores() || yield(next) })
		})
	}
}

func (d *draft) scores() bool {
	d.exchange(d.swap)
	defer d.exchange(d.swap)
	return d.inRun(d.swap.a) || d.inRun(d.swap.b)
}

func (d *draft) otherSwaps(yield func(*draft) bool) bool {
	next := *d
	for c := range d.everyCell() {
		for _, near := range [...]cell{{c.row, c.col + 1}, {c.row + 1, c.col}} {
			next.swap = swap{c, near}
			if d.holds(near) && !yield(&next) {
				return false
			}
		}
	}
	return true
}

func (d *draft) otherPieces(yield func(*draft) bool) bool {
	return d.changePieces(func(old, piece byte) bool { return piece != old }, yield)
}

func (d *draft) lowerPieces(yield func(*draft) bool) bool {
	used := d.colours()
	return !d.isFine() || d.changePieces(func(old, piece byte) bool { return piece < old && slices.Contains(used, piece) }, yield)
}

// changePieces changes one piece at a time, in each of the wanted ways.
func (d *draft) changePieces(wanted func(old, piece byte) bool, yield func(*draft) bool) bool {
	next := *d
	for c := range d.everyCell() {
		for piece := byte(1); piece <= pieces; piece++ {
			next.cells[c.row][c.col] = piece
			if wanted(d.at(c), piece) && !yield(&next) {
				return false
			}
		}
		next.cells[c.row][c.col] = d.at(c)
	}
	return true
}

// colours lists the different pieces in reading order.
func (d *draft) colours() (used []byte) {
	for c := range d.everyCell() {
		if !slices.Contains(used, d.at(c)) {
			used = append(used, d.at(c))
		}
	}
	return used
}

func (d *draft) recoloured(colour func(piece byte) byte) *draft {
	next := *d
	for c := range d.everyCell() {
		next.cells[c.row][c.col] = colour(d.at(c))
	}
	return &next
}

// merges makes one colour of two.
func (d *draft) merges(yield func(*draft) bool) bool {
	used := d.colours()
	for i, kept := range used {
		for _, lost := range used[i+1:] {
			merged := d.recoloured(func(piece byte) byte {
				if piece == lost {
					return kept
				}
				return piece
			})
			if !yield(merged) {
				return false
			}
		}
	}
	return true
}

// renamed numbers the colours from 1 in reading order. As that may leave a case that reads both ways,
// it also lets any two numbers change places if the lower then comes first.
func (d *draft) renamed(yield func(*draft) bool) bool {
	used := d.colours()
	next := d.recoloured(func(piece byte) byte { return 1 + byte(slices.Index(used, piece)) })
	if next.board != d.board && !yield(next) {
		return false
	}
	for i, high := range used {
		for low := byte(1); low < high; low++ {
			names := [...]byte{0, 1, 2, 3, 4, 5}
			names[low], names[high] = high, low
			if !slices.Contains(used[:i], low) && !yield(d.recoloured(func(piece byte) byte { return names[piece] })) {
				return false
			}
		}
	}
	return true
}
