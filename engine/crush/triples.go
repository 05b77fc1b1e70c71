package crush

// triples is the cells of a column whose piece is repeated in the two cells to the right, and in the two above.
type triples struct{ across, up mask }

// hasRun reports whether any three equal pieces are in a line.
func (p *planes) hasRun() bool { return p.findTriples(margin, margin+p.cols-1) }

// findTriplesByWords notes the triples of the columns from first to last, and reports whether there are any.
func (p *planes) findTriplesByWords(first, last int) bool {
	var all mask
	toNext := p.columns[first].differs(&p.columns[first+1])
	for i := first; i <= last; i++ {
		c := &p.columns[i]
		beyond := p.columns[i+1].differs(&p.columns[i+2])
		across, up := c.filled().andNot(toNext.or(beyond)), c.triplesUp()
		p.triples[i], all, toNext = triples{across, up}, all.or(across).or(up), beyond
	}
	return !all.empty()
}

// differs is the cells in which two columns hold different pieces.
func (c *column) differs(o *column) mask {
	return mask{
		(c.ones.low ^ o.ones.low) | (c.twos.low ^ o.twos.low) | (c.fours.low ^ o.fours.low),
		(c.ones.high ^ o.ones.high) | (c.twos.high ^ o.twos.high) | (c.fours.high ^ o.fours.high),
	}
}

// triplesUp is the cells whose piece is repeated in the two cells above.
func (c *column) triplesUp() mask {
	changes := c.ones.xor(c.ones.down()).or(c.twos.xor(c.twos.down())).or(c.fours.xor(c.fours.down()))
	return c.filled().andNot(changes.or(changes.down()))
}
