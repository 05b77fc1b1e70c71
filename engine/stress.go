package engine

import "iter"

// Stresser is a Puzzle that makes up cases to try a solver on, and cuts them down.
// Its methods are safe for concurrent use, and each slice that they give is the caller's.
type Stresser interface {
	// CaseFor returns the canonical input that a seed stands for. Low seeds give small cases.
	CaseFor(seed uint64) []byte
	// Smaller yields the valid cases that are one step smaller or plainer than input, the boldest step first.
	// Taking steps always comes to an end.
	Smaller(input []byte) iter.Seq[[]byte]
}
