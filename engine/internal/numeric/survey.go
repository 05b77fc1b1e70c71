package numeric

import (
	"bytes"
	"errors"
	"io"

	"pzl/engine"
)

// Evidence is how well samples read as one kind.
type Evidence struct {
	Good, Bad    int // cases
	Right, Wrong int // answers of good cases
	Strange      int // answers that no case of the kind could have
	Positive     int // answers above zero that some case could have
}

// Answered reports whether any answer was compared.
func (e Evidence) Answered() bool { return e.Right+e.Wrong > 0 }

// Agrees reports whether the answers are this kind's, but for a slip here and there.
func (e Evidence) Agrees() bool {
	return Few(e.Wrong, e.Right) && (e.Right > e.Wrong || e.Strange == 0)
}

// Few reports whether slips are rare enough among sound items to be mistakes in a file of this kind.
func Few(slips, sound int) bool { return slips <= 1+sound/10 }

// Add counts other's samples too.
func (e *Evidence) Add(other Evidence) {
	e.Good += other.Good
	e.Bad += other.Bad
	e.Right += other.Right
	e.Wrong += other.Wrong
	e.Strange += other.Strange
	e.Positive += other.Positive
}

// unknown stands for the answer of a bad case, and for an answer that is no number.
const unknown = -1

// Survey reads a sample through parser. Solve answers the case just read, and
// possible tells a number that some case could have as its answer.
func Survey(sample engine.Sample, parser Parser, solve func() int, possible func(answer int64) bool) Evidence {
	var e Evidence
	var solved []int64
	for {
		_, err := parser.Next()
		if err == nil {
			e.Good++
			solved = append(solved, int64(solve()))
			continue
		}
		if errors.Is(err, io.EOF) {
			break
		}
		e.Bad++
		solved = append(solved, unknown)
		if asFault(err) == nil {
			break
		}
	}
	if sample.Cut && len(solved) > 0 && solved[len(solved)-1] == unknown {
		e.Bad--
	}
	var given []int64
	for answers := NewScanner("", bytes.NewReader(sample.Answer)); len(given) <= len(solved) && answers.Start(); {
		token := answers.Next()
		switch {
		case !token.IsNumber || !possible(token.Value):
			e.Strange++
			token.Value = unknown
		case token.Value > 0:
			e.Positive++
		}
		given = append(given, token.Value)
	}
	e.Right, e.Wrong = compareAligned(solved, given)
	return e
}

// compareAligned counts one lost or added answer as one slip, not as a slip for each case after it.
func compareAligned(solved, given []int64) (right, wrong int) {
	right, wrong = compare(solved, given)
	if Few(wrong, right) {
		return right, wrong
	}
	at := 0
	for solved[at] == unknown || solved[at] == given[at] {
		at++
	}
	before, _ := compare(solved[:at], given)
	for _, rest := range [][2][]int64{{solved[at+1:], given[at:]}, {solved[at:], given[at+1:]}} {
		if r, w := compare(rest[0], rest[1]); w+1 < wrong && before+r > right {
			right, wrong = before+r, w+1
		}
	}
	return right, wrong
}

func compare(solved, given []int64) (right, wrong int) {
	for i := range min(len(solved), len(given)) {
		switch solved[i] {
		case unknown:
		case given[i]:
			right++
		default:
			wrong++
		}
	}
	return right, wrong
}
