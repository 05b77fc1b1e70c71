package crush

import "math/rand/v2"

// rarities are small cases that a long search found, and that the brief one of CaseFor would hardly ever find.
var rarities = [...]string{
	"3 6\n3 1 3 2 3 1\n3 2 2 3 1 1\n2 3 3 1 2 2\n1 3 2 3",                         // a run of six
	"3 7\n1 2 1 3 3 1 2\n2 1 3 1 2 1 1\n3 3 2 2 1 3 3\n1 4 2 4",                   // of seven
	"3 8\n2 2 1 2 1 1 3 2\n2 3 1 1 2 3 3 1\n1 1 2 2 3 2 1 1\n1 4 2 4",             // of eight
	"4 6\n3 1 1 3 2 1\n2 2 3 2 3 3\n3 1 1 3 2 1\n3 1 1 3 2 1\n1 2 1 3",            // no piece is left
	"6 4\n3 1 1 3\n1 3 3 2\n2 1 1 3\n2 1 1 2\n1 3 3 2\n2 3 3 1\n1 0 2 0",          // eight waves
	"9 3\n2 3 1\n4 2 3\n4 3 1\n1 1 2\n4 2 1\n4 1 2\n2 2 3\n4 1 3\n4 3 1\n8 1 8 2", // six in a column
}

// The seeds up to tinySeeds have at most 16 cells, those up to smallSeeds 25, and the rarities come next.
const tinySeeds, smallSeeds = 16, 256

// CaseFor scatters a board, and then mostly works it towards one corner of the rules.
// Chance alone seldom makes a third wave or a run of six on a board that is small enough to read.
func (puzzle) CaseFor(seed uint64) []byte {
	if n := seed - smallSeeds - 1; n < uint64(len(rarities)) {
		return []byte(rarities[n])
	}
	random := rand.New(rand.NewPCG(seed, 0))
	b := &board{size: sizeFor(seed, random)}
	for {
		palette := randomPalette(random)
		b.scatterFrom(palette, random)
		m := b.randomSwap(random)
		if random.IntN(8) > 0 { // the rest seldom score, and may swap equal pieces
			m = b.climb(b.pickSwap(random), goals[random.IntN(len(goals))], palette, random)
		}
		if random.IntN(2) == 0 {
			m.a, m.b = m.b, m.a
		}
		if !b.mayReadBothWays(m) {
			return b.appendCanonical(nil, m)
		}
	}
}

// sizeFor keeps most boards small even for high seeds, as those are quick.
func sizeFor(seed uint64, random *rand.Rand) size {
	upTo := func(most int) int { return minSide + random.IntN(most-minSide+1) }
	anySide := func() int { return [...]int{upTo(5), upTo(maxSide), upTo(maxSide), maxSide}[random.IntN(4)] }
	switch share := random.IntN(32); {
	case seed <= tinySeeds:
		return size{upTo(4), upTo(4)}
	case seed <= smallSeeds || share < 20:
		rows := upTo(8)
		return size{rows, upTo(25 / rows)}
	case share < 30:
		return size{upTo(12), upTo(12)}
	}
	return size{anySide(), anySide()}
}

// randomPalette is two or more of the pieces. The fewer there are, the longer the cascades.
func randomPalette(random *rand.Rand) []byte {
	all := []byte{1, 2, 3, 4, 5}
	random.Shuffle(pieces, func(i, j int) { all[i], all[j] = all[j], all[i] })
	return all[:[...]int{2, 2, 3, 3, 3, 4, 5}[random.IntN(7)]]
}

// scatterFrom fills the board with pieces that make no run, from the palette wherever it has one.
func (b *board) scatterFrom(palette []byte, random *rand.Rand) {
	for row := range b.rows {
		for col := range b.cols {
			first := random.IntN(len(palette))
			for i := 0; i == 0 || b.endsRun(cell{row, col}); i++ {
				if i < len(palette) {
					b.cells[row][col] = palette[(first+i)%len(palette)]
				} else {
					b.cells[row][col] = 1 + byte(random.IntN(pieces))
				}
			}
		}
	}
}

func (s size) randomCell(random *rand.Rand) cell {
	return cell{random.IntN(s.rows), random.IntN(s.cols)}
}

func (s size) randomSwap(random *rand.Rand) swap {
	for {
		from, down := s.randomCell(random), random.IntN(2)
		if m := (swap{from, cell{from.row + down, from.col + 1 - down}}); s.allows(m) {
			return m
		}
	}
}

// course is what happens after a swap.
type course struct {
	waves, cleared int
	longest        int // the pieces of the longest run
	longestLater   int // the same after the first wave, whose runs stop at five
	widest         int // the runs of the wave that has most
	crossings      int // pieces that lie in two runs
}

// goals are the corners of the rules, each as a figure to raise.
var goals = [...]func(course) int{
	func(c course) int { return c.waves },
	func(c course) int { return c.cleared },
	func(c course) int { return c.longest },
	func(c course) int { return c.longestLater },
	func(c course) int { return c.widest },
	func(c course) int { return c.crossings },
	func(c course) int { return c.longest + c.crossings + c.waves },
}

// follow plays a swap on a copy of the board.
func (s *plainSolver) follow(b *board, m swap) (c course) {
	s.size = b.size
	copy(s.cells[:b.rows], b.cells[:b.rows])
	s.exchange(m)
	for s.findRuns() {
		c.waves, c.widest = c.waves+1, max(c.widest, len(s.runs))
		for _, r := range s.runs {
			c.longest = max(c.longest, r.length)
			if c.waves > 1 {
				c.longestLater = max(c.longestLater, r.length)
			}
			for i := range r.length {
				at := r.cell(i)
				if s.at(at) == 0 {
					c.crossings++
				} else {
					c.cleared++
				}
				s.cells[at.row][at.col] = 0
			}
		}
		s.fall()
	}
	return c
}

// climb changes a piece or the swap again and again, and keeps each change that loses nothing of the goal.
// A larger board gets fewer tries, so that all sizes take about as long.
func (b *board) climb(m swap, goal func(course) int, palette []byte, random *rand.Rand) swap {
	const mostCellsPlayed = 4000
	tries := random.IntN(mostCellsPlayed) / (b.rows * b.cols)
	if tries == 0 {
		return m
	}
	var player plainSolver
	best := goal(player.follow(b, m))
	for range tries {
		at, next := b.randomCell(random), m
		old := b.at(at)
		b.cells[at.row][at.col] = palette[random.IntN(len(palette))]
		if b.inRun(at) {
			b.cells[at.row][at.col] = old
		}
		if b.at(at) == old {
			next = b.randomSwap(random)
		}
		if reached := goal(player.follow(b, next)); reached >= best {
			best, m = reached, next
		} else {
			b.cells[at.row][at.col] = old
		}
	}
	return m
}
