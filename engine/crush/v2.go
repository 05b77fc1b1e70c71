package crush

import "context"

// pointsStep is what a run earns for its third piece, and again for a fourth and a fifth.
const pointsStep = 60

// fastSolver is crush@2. It works on whole columns of bits, and since a new run
// must hold a piece that moved, only on the columns in and beside which some did.
type fastSolver struct{ planes }

func (s *fastSolver) Solve(_ context.Context, dst, input []byte) ([]byte, error) {
	m, ok := s.loadCanonical(input)
	if !ok {
		return dst, notACase(input)
	}
	return appendAnswer(dst, s.play(m)), nil
}

// play makes the swap on a board without runs and returns its points.
func (p *planes) play(m swap) int {
	a, b := &p.columns[margin+m.a.col], &p.columns[margin+m.b.col]
	inA, inB := only(p.rows-1-m.a.row), only(p.rows-1-m.b.row)
	exchangeBits(&a.ones, &b.ones, inA, inB)
	exchangeBits(&a.twos, &b.twos, inA, inB)
	exchangeBits(&a.fours, &b.fours, inA, inB)

	steps := 0
	for first, last := margin+min(m.a.col, m.b.col), margin+max(m.a.col, m.b.col); first <= last; {
		var earned int
		earned, first, last = p.wave(first, last)
		steps += earned
	}
	return steps * pointsStep
}

func exchangeBits(a, b *mask, inA, inB mask) {
	if a.and(inA).empty() != b.and(inB).empty() {
		*a = a.xor(inA)
		*b = b.xor(inB)
	}
}

// wave clears the runs that touch the columns from first to last. It returns their
// points in steps and the range of columns that fell, which is empty if none did.
//
// A run of n pieces holds n-2 triples and earns a step for each of its first three.
func (p *planes) wave(first, last int) (steps, firstFell, lastFell int) {
	firstFell, lastFell = len(p.columns), 0
	// The rightward triples that start one, two and three columns to the left.
	var left1, left2, left3 mask
	p.findTriples(first-2, last+2)
	for i := first - 2; i <= last+2; i++ {
		across, up := p.triples[i].across, p.triples[i].up
		if gone := across.or(left1).or(left2).or(up); !gone.empty() {
			steps += across.andNot(left1.and(left2).and(left3)).count()
			if !up.empty() {
				second := up.up()
				third := second.up()
				steps += up.andNot(second.and(third).and(third.up())).count()
				gone = gone.or(second).or(third)
			}
			p.columns[i].drop(gone)
			firstFell, lastFell = min(firstFell, i), i
		}
		left1, left2, left3 = across, left1, left2
	}
	return steps, firstFell, lastFell
}

// drop takes cells out of the column and lets those above fall.
func (c *column) drop(gone mask) {
	for !gone.empty() {
		stay := gone.below()
		c.ones = c.ones.fallOnto(stay)
		c.twos = c.twos.fallOnto(stay)
		c.fours = c.fours.fallOnto(stay)
		gone = gone.down().andNot(stay)
	}
}

// fallOnto moves every cell down by one, but for those that stay and the one just above them, which is lost.
func (m mask) fallOnto(stay mask) mask { return m.and(stay).or(m.down().andNot(stay)) }
