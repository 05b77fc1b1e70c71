package stats

import "math"

// MinSequential is the fewest cases on which a version is ever stopped.
const MinSequential = 10

// stakes are the shares of their wealth that the bettors put on a loss of typical size. The small ones find small effects.
var stakes = [...]float64{0.05, 0.1, 0.2, 0.35}

const (
	maxSwing = 0.9 // bounds what one case can do to a bettor's wealth
	watched  = 2   // differences that pass before the first bet, to show their size
)

// Sequential tells whether a version is worse than another, and may be asked after every case.
//
// It is a test by betting on losses. Between equal versions a gain is as likely as a loss of the same size, whatever
// the sizes, so each bet is fair, and by Ville's inequality the bettors' mean wealth ever reaches 1/alpha with a chance
// of at most alpha. Bounded bets slight a rare large gain, so a t-test must agree.
type Sequential struct {
	pairs     Paired
	size      float64 // the root of the sum of the squares so far
	logWealth [len(stakes)]float64
}

// Add notes the version's gain on the next case that was drawn.
func (s *Sequential) Add(gain float64) {
	if seen := float64(s.pairs.Differing); gain != 0 && seen >= watched {
		loss := -gain / s.size * math.Sqrt(seen)
		for i, stake := range stakes {
			s.logWealth[i] += math.Log1p(max(-maxSwing, min(stake*loss, maxSwing)))
		}
	}
	s.pairs.Add(gain)
	s.size = math.Hypot(s.size, gain)
}

// Count is how many cases it has seen.
func (s *Sequential) Count() int64 { return s.pairs.Count }

// Mean is the mean gain.
func (s *Sequential) Mean() float64 { return s.pairs.Mean }

// Losing is true of equal versions, at any time, with a chance of at most half of alpha. The other half is room
// for versions that are equal only in their means, one losing a little often and gaining much seldom.
func (s *Sequential) Losing(alpha float64) bool {
	wealth := 0.0
	for _, own := range s.logWealth {
		wealth += math.Exp(own) / float64(len(stakes))
	}
	return wealth >= 2/alpha && s.Count() >= MinSequential && s.Mean() < 0 && s.pairs.Test().Significant()
}

// NextLook is after how many cases to ask again, where each look makes so many jobs wait for the last of them.
func NextLook(cases int64, jobs int) int64 {
	return max(MinSequential, cases+max(cases/5, int64(max(4, jobs))))
}
