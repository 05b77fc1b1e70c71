package crush

import (
	"bytes"
	"slices"

	"pzl/engine"
	"pzl/engine/internal/numeric"
)

// Recognize tries both orders, so that a file whose order is in doubt is still told to be crush.
func (puzzle) Recognize(samples []engine.Sample) bool {
	var all numeric.Evidence
	for _, sample := range samples {
		best := survey(sample, boardFirst)
		if e := survey(sample, moveFirst); e.Good+e.Right > best.Good+best.Right {
			best = e
		}
		all.Add(best)
	}
	switch {
	case all.Good == 0: // a lone broken case has only its shape and its answer to speak for it
		return all.Bad == 1 && all.Positive > 0 && all.Strange == 0 && slices.ContainsFunc(samples, startsLikeACase)
	case all.Answered():
		return all.Agrees() && all.Bad <= all.Good && all.Right+all.Positive > 0
	}
	return numeric.Few(all.Bad, all.Good) && all.Strange == 0
}

func survey(sample engine.Sample, order string) numeric.Evidence {
	p := newParser(engine.Source{Input: bytes.NewReader(sample.Input), Order: order})
	return numeric.Survey(sample, p,
		func() int { return p.planes.play(p.swap) },
		func(answer int64) bool { return answer >= 0 && answer%pointsStep == 0 })
}

func startsLikeACase(sample engine.Sample) bool {
	p := newParser(engine.Source{Input: bytes.NewReader(sample.Input)})
	l, f := p.readLayout()
	return f == nil && l.inRows &&
		(p.orderBySwap(l) != "" || p.checkLines(l, boardFirst) == nil || p.checkLines(l, moveFirst) == nil)
}
