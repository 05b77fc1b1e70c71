//go:build !amd64

package crush

func (p *planes) findTriples(first, last int) bool { return p.findTriplesByWords(first, last) }
