package stats

import "math"

// MinSequential is the fewest cases on which a version is ever stopped.
const MinSequential = 10

// stakes are the shares of their wealth that the bettors put on a loss of typical size. The small ones find small effects.
var stakes = [...]float64{0.05, 0.15, 0.3, 0.45}

// maxSwing bounds what one case can do to a bettor's wealth.
const maxSwing = 0.9

// Losing reports whether a version's gains over another, in the order in which the cases were drawn, show it to be worse.
//
// It is a test by betting on losses. Between equal versions a gain is as likely as a loss of the same size, whatever
// the sizes, so each bet is fair, and by Ville's inequality the bettors' mean wealth ever reaches 1/alpha with a chance
// of at most alpha. So it may be asked after every case. Bounded bets slight a rare large gain, so a t-test must agree.
func Losing(gains []float64, alpha float64) bool {
	var (
		pairs           Paired
		size, differing float64 // the root of the sum of squares, and how many terms that has
		logWealth       [len(stakes)]float64
		convinced       bool
	)
	for _, gain := range gains {
		pairs.Add(gain)
		if gain == 0 {
			continue
		}
		size, differing = math.Hypot(size, gain), differing+1
		loss, wealth := -gain/size*math.Sqrt(differing), 0.0
		for i, stake := range stakes {
			logWealth[i] += math.Log1p(max(-maxSwing, min(stake*loss, maxSwing)))
			wealth += math.Exp(logWealth[i]) / float64(len(stakes))
		}
		convinced = convinced || wealth >= 1/alpha
	}
	test := pairs.Test()
	return convinced && len(gains) >= MinSequential && test.Significant() && test.Mean < 0
}
