// Package shrink holds what the kinds share for cutting a case down. It knows no kind's rules.
package shrink

import (
	"crypto/sha256"
	"iter"
)

// Span is the items from From up to, but without, To.
type Span struct{ From, To int }

// Len is the number of items.
func (s Span) Len() int { return s.To - s.From }

// Spans lists the stretches worth cutting out of n items: the ends, then the inside, each from long to short.
// Up to 128 items, every single one is among them. More are cut no finer than that inside,
// since every span costs a run of the solver.
func Spans(n int) []Span {
	const finest = 128
	var ends, inside []Span
	for length := n / 2; length > 0; length /= 2 {
		ends = append(ends, Span{n - length, n}, Span{0, length})
		for from := length; from+length < n && n/length <= finest; from += length {
			inside = append(inside, Span{from, from + length})
		}
	}
	return append(ends, inside...)
}

// Distinct yields each of the cases once, however many steps lead to it.
func Distinct(cases iter.Seq[[]byte]) iter.Seq[[]byte] {
	return func(yield func([]byte) bool) {
		seen := map[[sha256.Size]byte]bool{}
		for input := range cases {
			digest := sha256.Sum256(input)
			if !seen[digest] && !yield(input) {
				return
			}
			seen[digest] = true
		}
	}
}
