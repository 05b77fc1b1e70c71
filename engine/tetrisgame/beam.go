package tetrisgame

import (
	"bytes"
	"context"
	"math"
	"math/bits"
	"slices"

	"pzl/engine/internal/tetromino"
)

// Version 3 keeps the most promising few fields after each piece. It stacks in the
// first nine columns and keeps the last one open for an upright I.

const (
	beamWidth = 40
	// settleAfter is how many moves stay open to change, at least. Older ones
	// are written out, so that memory does not grow with the game.
	settleAfter = 128
)

// What a field's faults cost, on the scale of points. The values come from a cross-entropy search over generated games.
const (
	holeCost    = 150 // an empty cell under a block
	holeRowCost = 890 // a row with such a cell
	coverCost   = 16  // a block above a hole
	wellCost    = 170 // a block in the last column
	stepCost    = 33  // a row of difference between neighbouring columns
	steepCost   = 12  // the same again, beyond two rows
	bulkCost    = 4   // a cell under the skyline
	excessCost  = 18  // the same again, if it leaves no room to wait for the next I
	dangerCost  = 16  // the square of how far the highest column reaches into the top rows
	dangerRows  = 5
	spareCells  = 7  // room that should still be free when that I comes
	longestWait = 22 // pieces to look ahead for it
)

// node is a field that some sequence of moves leads to.
type node struct {
	field  tetromino.Field
	points int
	lines  int
	link   link
}

// link is a node's last move, and which node of the beam before it the move was made on.
type link struct{ parent, turns, col uint8 }

type beam struct {
	nodes, next []node
	children    []node
	ranks       []int64 // a child's cost above its index in children
	links       [2 * settleAfter][beamWidth]link
	open        int // moves in links
}

func (b *beam) play(ctx context.Context, dst []byte, g game) ([]byte, error) {
	b.children = slices.Grow(b.children[:0], beamWidth*tetromino.MaxMoves)
	b.nodes, b.open = append(b.nodes[:0], node{}), 0
	for i := range g.letters {
		if i%piecesBetweenChecks == 0 && ctx.Err() != nil {
			return nil, ctx.Err()
		}
		b.expand(g.piece(i), g.height, roomFor(g.height, g.letters[i+1:]))
		if len(b.ranks) == 0 {
			break
		}
		b.keepBest()
		if b.open == len(b.links) {
			dst = b.settle(dst)
		}
	}
	richest := 0
	for i := range b.nodes {
		if b.nodes[i].points > b.nodes[richest].points {
			richest = i
		}
	}
	return b.appendMoves(dst, richest, b.open), nil
}

const indexBits = 16

// expand drops a piece everywhere on every node, and ranks the children that stand a chance.
func (b *beam) expand(piece tetromino.Piece, height, room int) {
	var moves [tetromino.MaxMoves]tetromino.Move
	b.children, b.ranks = b.children[:0], b.ranks[:0]
	cutoff := int64(math.MaxInt64)
	for i := range b.nodes {
		parent := &b.nodes[i]
		sky := parent.field.Skyline()
		for _, m := range sky.Moves(moves[:0], piece, height) {
			child := *parent
			if completed := child.field.Put(m); completed != 0 {
				child.field.Clear(completed)
				child.lines += bits.OnesCount32(completed)
				child.points += points[bits.OnesCount32(completed)]
			}
			rank := int64(child.cost(height, room))<<indexBits | int64(len(b.children))
			if rank >= cutoff {
				continue
			}
			child.link = link{uint8(i), uint8(m.Shape.Turns), uint8(m.Col)}
			b.children, b.ranks = append(b.children, child), append(b.ranks, rank)
			if len(b.ranks) == 3*beamWidth {
				// Half as many again as the beam holds leaves room for children that prove to be equal.
				slices.Sort(b.ranks)
				b.ranks = b.ranks[:beamWidth*3/2]
				cutoff = b.ranks[len(b.ranks)-1]
			}
		}
	}
}

// roomFor is how many cells the stack may hold if the pieces before the next I are to fit on it.
func roomFor(height int, upcoming []byte) int {
	upcoming = upcoming[:min(len(upcoming), longestWait)]
	wait := bytes.IndexByte(upcoming, 'I')
	if wait < 0 {
		wait = len(upcoming)
	}
	return (width-1)*height - spareCells - 4*wait
}

// cost is the points lost so far by clearing fewer than four rows at once, and a guess at those still to be lost.
func (n *node) cost(height, room int) int {
	cost := n.lines*points[4]/4 - n.points + wellCost*bits.OnesCount32(n.field[width-1])
	var holeRows uint32
	left, bulk := bits.Len32(n.field[0]), 0
	for col, blocks := range &n.field {
		top := bits.Len32(blocks)
		if covering := blocks & (blocks + 1); covering != 0 {
			holes := (1<<top - 1) &^ blocks
			holeRows |= holes
			cost += holeCost*bits.OnesCount32(holes) + coverCost*bits.OnesCount32(covering)
		}
		if col < width-1 {
			step := max(top-left, left-top)
			cost += stepCost*step + steepCost*max(step-2, 0)
		}
		left, bulk = top, bulk+top
	}
	danger := max(0, n.field.Height()+dangerRows-height)
	return cost + holeRowCost*bits.OnesCount32(holeRows) + bulkCost*bulk + excessCost*max(0, bulk-room) + dangerCost*danger*danger
}

// keepBest makes the cheapest different children the new beam, cheapest first.
func (b *beam) keepBest() {
	slices.Sort(b.ranks)
	b.next = b.next[:0]
	sameCost := 0 // where in next the children of this cost start; only those can be the same node
	for i, rank := range b.ranks {
		if i > 0 && rank>>indexBits != b.ranks[i-1]>>indexBits {
			sameCost = len(b.next)
		}
		child := &b.children[rank&(1<<indexBits-1)]
		if slices.ContainsFunc(b.next[sameCost:], func(kept node) bool { return kept.field == child.field }) {
			continue
		}
		b.links[b.open][len(b.next)] = child.link
		b.next = append(b.next, *child)
		if len(b.next) == beamWidth {
			break
		}
	}
	b.nodes, b.next = b.next, b.nodes
	b.open++
}

// ancestor is the node that led to one of the beam, after the given number of open moves.
func (b *beam) ancestor(node, moves int) int {
	for depth := b.open - 1; depth >= moves; depth-- {
		node = int(b.links[depth][node].parent)
	}
	return node
}

// appendMoves appends the first of the open moves that led to a node.
func (b *beam) appendMoves(dst []byte, node, moves int) []byte {
	var path [len(b.links)]link
	node = b.ancestor(node, moves)
	for depth := moves - 1; depth >= 0; depth-- {
		path[depth] = b.links[depth][node]
		node = int(path[depth].parent)
	}
	for _, l := range path[:moves] {
		dst = appendMove(dst, int(l.turns), int(l.col))
	}
	return dst
}

// settle writes the older moves of the best node, and drops the nodes that began otherwise.
func (b *beam) settle(dst []byte) []byte {
	dst = b.appendMoves(dst, 0, settleAfter)
	root, kept := b.ancestor(0, settleAfter), 0
	for i, n := range b.nodes {
		if b.ancestor(i, settleAfter) == root {
			b.nodes[kept], b.links[b.open-1][kept] = n, n.link
			kept++
		}
	}
	b.nodes, b.open = b.nodes[:kept], copy(b.links[:], b.links[settleAfter:])
	return dst
}
