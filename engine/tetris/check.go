package tetris

import (
	"bytes"
	"fmt"
	"slices"

	"pzl/engine"
	"pzl/engine/internal/tetromino"
	"pzl/internal/text/textio"
	"pzl/store/model"
)

func (kind) Check(input, answer, output []byte) engine.Judgement {
	p, err := parsePosition(input)
	if err != nil {
		return engine.Judgement{Verdict: model.WA, Message: err.Error(), Kept: keepRaw(output)}
	}
	var room [tetromino.MaxMoves]tie
	ties, problem := p.parseOutput(room[:0], output)
	j := engine.Judgement{Verdict: model.WA, Message: problem}
	if problem != "" {
		j.Kept = keepRaw(output)
		return j
	}
	slices.SortStableFunc(ties, inReadingOrder)
	j.HasScore, j.Score = true, float64(bestOf(ties).lines)

	var possible bool
	j.Placements, possible, j.Message = p.replay(ties)
	if possible && len(ties) <= maxBlocks {
		j.Kept = p.compact(ties)
	} else {
		j.Kept = keepRaw(output)
	}
	switch {
	case j.Message != "":
	case answer == nil:
		j.Message = mixedCounts(ties)
		if j.Message == "" {
			j.Verdict = model.Unjudged
		}
	case bytes.Equal(answer, bytes.TrimSuffix(output, []byte("\n"))) && mixedCounts(ties) == "":
		j.Verdict = model.AC
	default:
		j.Message = p.differences(answer, ties)
		if j.Message == "" {
			j.Verdict = model.AC
		}
	}
	return j
}

// parseOutput is parseTies with a short cut: most outputs are the best placements
// as pzl itself spells them, and writing those is several times quicker than reading them.
func (p *position) parseOutput(dst []tie, output []byte) (ties []tie, problem string) {
	var room [2048]byte
	ties = searchBitboards(dst, p)
	if len(ties) > 0 && bytes.Equal(output, p.appendBlocks(room[:0], ties, 0)) {
		return ties, ""
	}
	return p.parseTies(dst, textio.Clean(output))
}

// move is the drop that puts the piece on these cells, or why there is none.
func (p *position) move(sky *tetromino.Skyline, c cells) (m tetromino.Move, problem string) {
	m, ok := shapeOf(p.piece, c)
	if !ok {
		return m, fmt.Sprintf("impossible placement at %s: the cells are no turn of the piece %c", c, p.piece.Letter())
	}
	switch dropped := sky.Drop(m.Shape, m.Col); {
	case dropped.Row < m.Row:
		return m, fmt.Sprintf("impossible placement at %s: the piece would fall on to row %d", c, dropped.Row)
	case dropped.Row > m.Row:
		return m, fmt.Sprintf("impossible placement at %s: dropped straight down, the piece stops at row %d", c, dropped.Row)
	}
	return m, ""
}

// replay drops each of the sorted ties. It returns the real placements, whether all are real,
// and the first thing that is wrong whatever the answer may be.
func (p *position) replay(ties []tie) (placements []model.Placement, possible bool, problem string) {
	sky := p.field.Skyline()
	placements, possible = make([]model.Placement, 0, len(ties)), true
	for i, t := range ties {
		m, wrong := p.move(&sky, t.cells)
		switch {
		case wrong != "":
			possible = false
		case i > 0 && t.cells == ties[i-1].cells:
			wrong = fmt.Sprintf("a tie is repeated: the placement at %s", t.cells)
		default:
			made := p.count(&sky, m)
			placements = append(placements, m.Placement(made.lines, made.holes))
			if made != t.counts {
				wrong = fmt.Sprintf("wrong counts: the placement at %s makes %s, not %s", t.cells, made, t.counts)
			}
		}
		if problem == "" {
			problem = wrong
		}
	}
	return placements, possible, problem
}

func bestOf(ties []tie) tie {
	return slices.MaxFunc(ties, func(a, b tie) int { return a.compare(b.counts) })
}

// mixedCounts names a block that another block of the same output beats.
func mixedCounts(ties []tie) string {
	best := bestOf(ties)
	for _, t := range ties {
		if t.counts != best.counts {
			return notTheBest(t, best)
		}
	}
	return ""
}

func notTheBest(t, best tie) string {
	return fmt.Sprintf("not the best: the placement at %s makes %s, but the one at %s makes %s", t.cells, t.counts, best.cells, best.counts)
}

func find(ties []tie, c cells) int {
	return slices.IndexFunc(ties, func(t tie) bool { return t.cells == c })
}

// differences names the first way in which sound ties depart from an answer.
func (p *position) differences(answer []byte, ties []tie) string {
	var room [tetromino.MaxMoves]tie
	expected, problem := p.parseTies(room[:0], answer)
	if problem != "" {
		return "the answer is malformed: " + problem
	}
	best := bestOf(expected)
	for _, t := range ties {
		i := find(expected, t.cells)
		switch order := t.compare(best.counts); {
		case i >= 0 && expected[i].counts != t.counts:
			return fmt.Sprintf("the placement at %s makes %s, but the answer says %s", t.cells, t.counts, expected[i].counts)
		case i >= 0:
		case order < 0:
			return notTheBest(t, best)
		case order > 0:
			return fmt.Sprintf("the placement at %s makes %s, better than the answer's %s", t.cells, t.counts, best.counts)
		default:
			return fmt.Sprintf("the placement at %s makes %s, but is not among the answer's ties", t.cells, t.counts)
		}
	}
	for _, t := range expected {
		if find(ties, t.cells) < 0 {
			return fmt.Sprintf("a tie is missing: the placement at %s (%s); found %d of %d", t.cells, t.counts, len(ties), len(expected))
		}
	}
	return mixedCounts(ties)
}
