package tetris

import (
	"bytes"

	"pzl/engine/internal/tetromino"
)

// An output of real placements is kept as its counts and then TURNS:COLUMN for each block,
// such as "0L 1H 1:0 0:3". Counts are stated again wherever they change.
// Any other output is kept as it is, after rawMark if it could pass for something else.
const rawMark = "raw:"

func (p *position) compact(ties []tie) []byte {
	kept := make([]byte, 0, len("4L 10H")+len(" 0:0")*len(ties))
	for i, t := range ties {
		if i > 0 && t.counts != ties[i-1].counts {
			kept = append(kept, ' ')
		}
		if i == 0 || t.counts != ties[i-1].counts {
			kept = t.append(kept)
		}
		m, _ := shapeOf(p.piece, t.cells)
		kept = append(kept, ' ', byte('0'+m.Shape.Turns), ':', byte('0'+m.Col))
	}
	return kept
}

func keepRaw(output []byte) []byte {
	if _, _, compact := cutCounts(output); compact || bytes.HasPrefix(output, []byte(rawMark)) {
		return append([]byte(rawMark), output...)
	}
	return output
}

func (kind) Expand(input, kept []byte) []byte {
	if raw, ok := bytes.CutPrefix(kept, []byte(rawMark)); ok {
		return raw
	}
	if p, err := parsePosition(input); err == nil {
		if ties := p.parseCompact(kept); len(ties) > 0 {
			return p.appendAnswer(nil, ties)
		}
	}
	return kept
}

// parseCompact returns nil for anything but a compact form that suits the position.
func (p *position) parseCompact(kept []byte) (ties []tie) {
	sky := p.field.Skyline()
	stated, kept, ok := cutCounts(kept)
	for ok && len(kept) >= len(" 0:0") && kept[0] == ' ' {
		if kept[2] != ':' {
			stated, kept, ok = cutCounts(kept[1:])
			continue
		}
		turns, col := int(kept[1]-'0'), int(kept[3]-'0')
		if turns >= len(p.piece.Shapes()) || col+p.piece.Turned(turns).Width > tetromino.Width {
			return nil
		}
		m := sky.Drop(p.piece.Turned(turns), col)
		ties, kept, ok = append(ties, tie{cellsOf(m), stated}), kept[len(" 0:0"):], m.Top() <= height
	}
	if !ok || len(kept) > 0 {
		return nil
	}
	return ties
}
