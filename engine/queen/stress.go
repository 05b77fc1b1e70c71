package queen

import (
	"cmp"
	"iter"
	"slices"
	"sync"

	"pzl/engine/internal/shrink"
)

const allCases = side * side * side * side

// coordinates is a case: X1, Y1, X2 and Y2.
type coordinates [fields]byte

func (c coordinates) canonical() []byte {
	return []byte{'0' + c[0], ' ', '0' + c[1], ' ', '0' + c[2], ' ', '0' + c[3]}
}

// fromTheCorner lists every case, those that stay near the top left corner first.
var fromTheCorner = sync.OnceValue(func() []coordinates {
	all := make([]coordinates, allCases)
	for n := range all {
		for i, rest := fields-1, n; i >= 0; i, rest = i-1, rest/side {
			all[n][i] = 1 + byte(rest%side)
		}
	}
	slices.SortStableFunc(all, func(a, b coordinates) int { return cmp.Compare(slices.Max(a[:]), slices.Max(b[:])) })
	return all
})

// CaseFor goes through all the cases in each 4,096 seeds. Later rounds take them in other orders,
// for the faults that depend on the case before.
func (puzzle) CaseFor(seed uint64) []byte {
	const scramble = 1237
	round, place := (seed-1)/allCases, (seed-1)%allCases
	stride := 2*round*scramble + 1 // an odd stride visits every place
	return fromTheCorner()[place*stride%allCases].canonical()
}

// Smaller moves the squares towards the top left corner: both all the way, then any of the coordinates by one.
func (puzzle) Smaller(input []byte) iter.Seq[[]byte] {
	return shrink.Distinct(func(yield func([]byte) bool) {
		if !isCanonical(input) {
			return
		}
		from, to := squares(input)
		c := coordinates{byte(from.row), byte(from.col), byte(to.row), byte(to.col)}
		up, left := min(c[0], c[2])-1, min(c[1], c[3])-1
		steps := []coordinates{{up, left, up, left}}
		for chosen := byte(1<<fields - 1); chosen > 0; chosen-- {
			steps = append(steps, coordinates{chosen >> 3, chosen >> 2 & 1, chosen >> 1 & 1, chosen & 1})
		}
		for _, step := range steps {
			moved := coordinates{c[0] - step[0], c[1] - step[1], c[2] - step[2], c[3] - step[3]}
			if moved != c && slices.Min(moved[:]) >= 1 && !yield(moved.canonical()) {
				return
			}
		}
	})
}
