package tetris

import (
	"io"
	"slices"

	"pzl/engine/internal/lines"
)

// lookAhead is how many blocks may lie between a block and its place in the order of the cases.
const lookAhead = 20_000

// group is neighbouring blocks of an answer file that show one position, none of them twice.
// In a file in order, it is one case's answer.
type group struct {
	first block // or the first malformed one
	ties  []tie // those that no case has taken
	seq   int64 // how many blocks come before it
}

func (g *group) has(t tie) bool {
	return slices.ContainsFunc(g.ties, func(own tie) bool { return own.cells == t.cells })
}

// answerFile hands out the blocks of an answer file to the cases that they show.
type answerFile struct {
	lines  *lines.Reader
	parser blockParser
	ended  bool
	blocks int64                 // read so far
	window []*group              // in file order
	byCase map[position][]*group // the same, without those that are used up
	cursor int64                 // seq of the furthest group that began an answer
	strays int64                 // answers that left the window without a case
	stray  block                 // the first of them, or the first that is malformed
	best   []tie
}

func newAnswerFile(name string, r io.Reader) *answerFile {
	return &answerFile{lines: lines.NewReader(name, r), byCase: map[position][]*group{}}
}

// slide moves the window to lookAhead blocks on either side of the cursor.
// The last group is always finished, or lies beyond that reach.
func (a *answerFile) slide() {
	for len(a.window) > 1 && (len(a.window[0].ties) == 0 || a.window[0].seq < a.cursor-lookAhead) {
		a.retire()
	}
	for !a.ended && a.blocks < a.cursor+lookAhead+maxBlocks {
		var b block
		if line, ok := a.lines.Next(); !ok {
			a.ended = true
			if a.parser.end(&b) {
				a.add(&b)
			}
		} else if a.parser.feed(line, a.lines.Line(), &b) {
			a.add(&b)
		}
	}
}

func (a *answerFile) add(b *block) {
	a.blocks++
	if n := len(a.window); n > 0 {
		last := a.window[n-1]
		open := len(last.ties) > 0 && len(last.ties) < maxBlocks && last.first.position == b.position
		if open && (b.bad != nil || !last.has(b.tie)) {
			last.ties = append(last.ties, b.tie)
			if b.bad != nil && last.first.bad == nil {
				last.first = *b
			}
			return
		}
	}
	g := &group{first: *b, ties: []tie{b.tie}, seq: a.blocks - 1}
	a.window = append(a.window, g)
	a.byCase[b.position] = append(a.byCase[b.position], g)
}

// retire drops the oldest group, counting it if no case took it.
func (a *answerFile) retire() {
	if g := a.window[0]; len(g.ties) > 0 {
		a.strays++
		if a.strays == 1 || g.first.bad != nil && a.stray.bad == nil {
			a.stray = g.first
		}
		a.gather(g.first.position)
	}
	a.window[0] = nil
	a.window = a.window[1:]
}

// take removes a case's answer from the window. It is nil if no block there shows the case.
func (a *answerFile) take(p position) *group {
	a.slide()
	answer := a.gather(p)
	if answer != nil {
		a.cursor = max(a.cursor, answer.seq)
	}
	return answer
}

// gather removes the first group that shows p, and completes it from later ones. It leaves alone
// what is plainly the answer of an identical case: a group that starts over with all the same blocks.
func (a *answerFile) gather(p position) *group {
	groups := a.byCase[p]
	if len(groups) == 0 {
		return nil
	}
	answer := *groups[0]
	groups[0].ties, groups = nil, groups[1:]
	if len(groups) > 0 && answer.first.bad == nil {
		a.best = searchBitboards(a.best[:0], &p)
		if len(answer.ties) < len(a.best) {
			groups = answer.complete(groups, len(a.best))
		}
	}
	a.byCase[p] = groups
	if len(groups) == 0 {
		delete(a.byCase, p)
	}
	return &answer
}

// complete moves blocks from other groups until g has want of them, and returns the groups that are not used up.
func (g *group) complete(others []*group, want int) []*group {
	for _, other := range others {
		startsOver := !slices.ContainsFunc(g.ties, func(t tie) bool { return !other.has(t) })
		if len(g.ties) >= want {
			break
		}
		if startsOver {
			continue
		}
		if other.first.bad != nil {
			g.first = other.first
		}
		other.ties = slices.DeleteFunc(other.ties, func(t tie) bool {
			if g.has(t) {
				return false
			}
			g.ties = append(g.ties, t)
			return true
		})
	}
	return slices.DeleteFunc(others, func(other *group) bool { return len(other.ties) == 0 })
}

// upcoming is the next group in file order that no case has taken, or nil.
func (a *answerFile) upcoming() *group {
	from, _ := slices.BinarySearchFunc(a.window, a.cursor, func(g *group, seq int64) int { return int(g.seq - seq) })
	for _, g := range a.window[from:] {
		if len(g.ties) > 0 {
			return g
		}
	}
	return nil
}

// passOver moves on by one answer, so that a long stretch of bad cases cannot fill the window.
func (a *answerFile) passOver() {
	a.slide()
	a.cursor++
	if g := a.upcoming(); g != nil {
		a.cursor = g.seq
	}
}

// drain counts all that is left as strays.
func (a *answerFile) drain() {
	for !a.ended {
		a.cursor = a.blocks
		a.slide()
	}
	for len(a.window) > 0 {
		a.retire()
	}
}
