package store

import (
	"context"
	"maps"
	"slices"
)

// idGuesser gives each case of a new list the first id not yet given that its input has in the previous list.
// It looks only some way ahead, so it notes the inputs for which it may be wrong, and matchCases checks those.
type idGuesser struct {
	scan       scanner
	previous   *revisionRow // nil for a new set
	hasOlder   bool         // the set has other lists, whose cases may come back
	firstNewID int64

	page []knownCase // what is left of the one read last
	read int64       // of the previous list's cases

	// Places in the previous list are counted in bytes of memory, so that a distance bounds what is held.
	place, reached int64 // of the last case taken from the page, and of the furthest whose id was given
	passed         map[cell][]passedCase
	held           int64 // the size of those

	doubted     map[cell]int64 // inputs that were given a new id, each with the number of such a case
	doubtedSize int64
	metDoubted  bool // one of those turned up later in the previous list
	doubtsAll   bool // there was too much to keep track of
}

// lookAhead is a variable so that tests can exceed it with few cases.
var lookAhead int64 = 4 << 20

type knownCase struct {
	id    int64
	input cell
}

type passedCase struct{ id, place int64 }

func sizeInMemory(input cell) int64 { return int64(len(input.inline)) + 64 }

func (g *idGuesser) next(ctx context.Context, no int64, input cell) (int64, error) {
	if waiting := g.passed[input]; len(waiting) > 0 {
		g.held, g.reached = g.held-sizeInMemory(input), max(g.reached, waiting[0].place)
		if len(waiting) == 1 {
			delete(g.passed, input)
		} else {
			g.passed[input] = waiting[1:]
		}
		return waiting[0].id, nil
	}
	for g.hasMore() && g.place < g.reached+lookAhead {
		known, err := g.take(ctx)
		if err != nil {
			return 0, err
		}
		if known.input == input {
			g.reached = g.place
			return known.id, nil
		}
		g.pass(known)
	}
	if g.hasMore() || g.hasOlder {
		g.doubt(no, input)
	}
	return g.firstNewID + no - 1, nil
}

func (g *idGuesser) hasMore() bool {
	return len(g.page) > 0 || g.previous != nil && g.read < g.previous.Cases
}

func (g *idGuesser) take(ctx context.Context) (knownCase, error) {
	if len(g.page) == 0 {
		g.page = make([]knownCase, 0, min(pageRows, g.previous.Cases-g.read))
		err := g.scan(ctx, "SELECT case_id, coalesce(input, input_blob) FROM cases WHERE list_id = ? AND case_no > ? ORDER BY case_no LIMIT ?",
			values(g.previous.ListID, g.read, int64(pageRows)), func(r row) error {
				g.page = append(g.page, knownCase{r.integer(0), cellAt(r, 1, 1)}) // only a text is inline, and only a number a blob
				return nil
			})
		if err != nil {
			return knownCase{}, err
		} else if len(g.page) == 0 {
			return knownCase{}, brokenSeal("the cases of " + g.previous.SetName)
		}
		g.read += int64(len(g.page))
	}
	known := g.page[0]
	g.page = g.page[1:]
	g.place += sizeInMemory(known.input)
	g.metDoubted = g.metDoubted || g.doubted[known.input] != 0
	return known, nil
}

// pass keeps a case's id for a later case with its input.
func (g *idGuesser) pass(known knownCase) {
	if g.held > 3*lookAhead {
		g.forgetFarBehind()
	}
	g.passed[known.input] = append(g.passed[known.input], passedCase{known.id, g.place})
	g.held += sizeInMemory(known.input)
}

func (g *idGuesser) forgetFarBehind() {
	g.doubtsAll = true
	for input, waiting := range g.passed {
		kept := slices.DeleteFunc(waiting, func(c passedCase) bool { return c.place < g.reached-lookAhead })
		g.held -= int64(len(waiting)-len(kept)) * sizeInMemory(input)
		if len(kept) == 0 {
			delete(g.passed, input)
		} else {
			g.passed[input] = kept
		}
	}
}

func (g *idGuesser) doubt(no int64, input cell) {
	if !g.doubtsAll && g.doubted[input] == 0 {
		g.doubted[input] = no
		g.doubtedSize += sizeInMemory(input)
		g.doubtsAll = g.doubtedSize > lookAhead
	}
}

// doubts says, after the last case, whether any id may be wrong. If so, it numbers
// a case for each input that may have one, or none if every input may.
func (g *idGuesser) doubts() (caseNos []int64, unsure bool) {
	switch {
	case g.doubtsAll:
		return nil, true
	case g.hasOlder || g.metDoubted || g.hasMore():
		return slices.Collect(maps.Values(g.doubted)), len(g.doubted) > 0
	default:
		return nil, false
	}
}
