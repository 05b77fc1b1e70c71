//go:build !amd64

package tetris

func (p *position) appendBest(dst []tie) []tie { return p.appendBestByWords(dst) }
