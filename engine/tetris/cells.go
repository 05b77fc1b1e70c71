package tetris

import "slices"

// This file is version 1: the rules read plainly, a cell at a time. Rows count from the top.

type grid [height][width]bool

type point struct{ row, col int }

// outline is a piece's cells, with its box's top left corner at 0, 0.
type outline [4]point

var outlines = map[byte]outline{
	'I': {{0, 0}, {0, 1}, {0, 2}, {0, 3}},
	'O': {{0, 0}, {0, 1}, {1, 0}, {1, 1}},
	'T': {{0, 0}, {0, 1}, {0, 2}, {1, 1}},
	'S': {{0, 1}, {0, 2}, {1, 0}, {1, 1}},
	'Z': {{0, 0}, {0, 1}, {1, 1}, {1, 2}},
	'L': {{0, 0}, {1, 0}, {2, 0}, {2, 1}},
	'J': {{0, 1}, {1, 1}, {2, 0}, {2, 1}},
}

func searchCells(dst []tie, p *position) []tie {
	var before grid
	for row := range height {
		for col := range width {
			before[row][col] = p.field.Has(col, height-1-row)
		}
	}
	oldLines, oldHoles := before.fullRows(), before.holes()

	best := make([]tie, 0, 4*width)
	piece := outlines[p.piece.Letter()]
	for range 4 {
		piece = piece.turned()
		for col := range width {
			resting, ok := before.drop(piece, col)
			if !ok {
				continue
			}
			after := before
			for _, at := range resting {
				after[at.row][at.col] = true
			}
			best = keepBest(best, tie{resting.cells(), counts{after.fullRows() - oldLines, after.holes() - oldHoles}})
		}
	}
	slices.SortFunc(best, inReadingOrder)
	return append(dst, best...)
}

func keepBest(best []tie, t tie) []tie {
	switch {
	case len(best) == 0, t.lines > best[0].lines, t.lines == best[0].lines && t.holes < best[0].holes:
		return append(best[:0], t)
	case t.counts == best[0].counts && !slices.Contains(best, t):
		return append(best, t)
	}
	return best
}

// drop lowers a piece from above the field, and reports whether it rests wholly inside.
func (g *grid) drop(piece outline, col int) (outline, bool) {
	piece = piece.moved(-4, col)
	if !g.fits(piece) {
		return piece, false
	}
	for g.fits(piece.moved(1, 0)) {
		piece = piece.moved(1, 0)
	}
	return piece, !slices.ContainsFunc(piece[:], func(at point) bool { return at.row < 0 })
}

func (g *grid) fits(piece outline) bool {
	for _, at := range piece {
		if at.col >= width || at.row >= height || at.row >= 0 && g[at.row][at.col] {
			return false
		}
	}
	return true
}

func (g *grid) fullRows() int {
	full := 0
	for row := range height {
		if !slices.Contains(g[row][:], false) {
			full++
		}
	}
	return full
}

func (g *grid) holes() int {
	holes := 0
	for col := range width {
		covered := false
		for row := range height {
			if g[row][col] {
				covered = true
			} else if covered {
				holes++
			}
		}
	}
	return holes
}

func (o outline) moved(down, right int) outline {
	for i, at := range o {
		o[i] = point{at.row + down, at.col + right}
	}
	return o
}

func (o outline) turned() outline {
	lowest := max(o[0].row, o[1].row, o[2].row, o[3].row)
	for i, at := range o {
		o[i] = point{at.col, lowest - at.row}
	}
	return o
}

func (o outline) cells() (c cells) {
	var numbers [4]int
	for i, at := range o {
		numbers[i] = at.row*width + at.col
	}
	slices.Sort(numbers[:])
	for _, n := range numbers {
		c = c<<8 | cells(n)
	}
	return c
}
