//go:build !amd64

package crush

func (p *planes) transpose(text []byte, stride int) bool { return p.transposeByWords(text, stride) }
