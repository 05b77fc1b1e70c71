// Package bitset holds sets of case numbers: ten million take a megabyte. It imports nothing of ours.
package bitset

// Set is a set of numbers from 0 up to a highest.
type Set []uint64

// New makes an empty set.
func New(highest int64) Set { return make(Set, highest/64+1) }

// Add ignores a number that is out of range, as one in a damaged archive may be.
func (s Set) Add(n int64) {
	if at := uint64(n) / 64; at < uint64(len(s)) {
		s[at] |= 1 << (n % 64)
	}
}

// Has reports whether n has been added.
func (s Set) Has(n int64) bool {
	at := uint64(n) / 64
	return at < uint64(len(s)) && s[at]&(1<<(n%64)) != 0
}
