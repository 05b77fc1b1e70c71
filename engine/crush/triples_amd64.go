package crush

import "golang.org/x/sys/cpu"

// findTriples is findTriplesByWords, two columns at a time where it can be.
func (p *planes) findTriples(first, last int) bool {
	if !cpu.X86.HasAVX2 || first == last {
		return p.findTriplesByWords(first, last)
	}
	return findTriplesAVX2(p.triples[first:last+1], p.columns[first:last+3])
}

// findTriplesAVX2 fills found, which is at least two long. It needs two columns more than that.
//
//go:noescape
func findTriplesAVX2(found []triples, columns []column) bool
