package crush

import (
	"cmp"
	"fmt"

	"pzl/engine/internal/numeric"
	"pzl/store/model"
)

// maxLookAhead is how much of a file may be read to tell its order.
const maxLookAhead = numeric.MaxHeld / 2

// settleOrder reads ahead to the first case whose lines or values fit only one order, and comes back.
func (p *parser) settleOrder() (string, error) {
	s := p.scanner
	s.Start()
	s.Pin(true)
	defer s.Pin(false)
	defer s.Back(s.Here())

	var doubtful int64 // the line of the first case that is valid both ways
	likely := ""
	for s.Start() && s.Held() < maxLookAhead {
		l, f := p.readLayout()
		if f == nil {
			order, both := p.fittingOrder(l)
			if order != "" {
				return order, nil
			}
			if both {
				doubtful = cmp.Or(doubtful, l.line)
				continue
			}
			if likely == "" {
				likely = p.likelyOrder(l)
			}
		}
		if !p.skipBad(l) {
			break
		}
	}
	if doubtful == 0 {
		// No case is valid, so the order only decides how their faults are worded.
		return cmp.Or(likely, boardFirst), s.Err()
	}
	where := "the file"
	if s.Held() >= maxLookAhead {
		where = fmt.Sprintf("the file's first %d MiB", maxLookAhead>>20)
	}
	return "", cmp.Or(s.Err(), model.Inputf(
		"%s:%d: this case is valid with the swap after the board and with it before, and nothing in %s settles which; "+
			"give option Order %s or option Order %s", p.src.Name, doubtful, where, boardFirst, moveFirst))
}

// fittingOrder returns the only order that a case fits, or reports that it is valid in both and goes to its end.
func (p *parser) fittingOrder(l layout) (order string, both bool) {
	asBoardFirst, asMoveFirst := true, true
	if l.inRows {
		asBoardFirst, asMoveFirst = p.checkLines(l, boardFirst) == nil, p.checkLines(l, moveFirst) == nil
	}
	if asBoardFirst && asMoveFirst {
		asBoardFirst, asMoveFirst = p.readFields(l, boardFirst) == nil, p.readFields(l, moveFirst) == nil
	}
	switch {
	case asBoardFirst == asMoveFirst:
		return "", asBoardFirst
	case asBoardFirst:
		return boardFirst, false
	}
	return moveFirst, false
}

// orderBySwap tells the order of a bad case by which end of it is a valid swap, if either is.
func (p *parser) orderBySwap(l layout) string {
	s := p.scanner
	s.Back(l.body)
	if l.inRows {
		for range l.rows {
			s.CountLine()
		}
	} else {
		for range l.fields() - swapFields {
			s.Next()
		}
	}
	if p.readSwap(l.size) == nil {
		return boardFirst
	}
	s.Back(l.body)
	if p.readSwap(l.size) == nil {
		return moveFirst
	}
	return ""
}

// likelyOrder is the order in which a bad case's fault is best worded.
func (p *parser) likelyOrder(l layout) string {
	if order := p.orderBySwap(l); order != "" {
		return order
	}
	s := p.scanner
	s.Back(l.body)
	for range swapFields {
		if token := s.Next(); token.IsNumber && !token.Within(1, pieces) {
			return moveFirst
		}
	}
	return boardFirst
}
