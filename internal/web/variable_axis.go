package web

import (
	"slices"

	"pzl/internal/text/natural"
	"pzl/store/model"
)

// variableAxis places the values of a parameter, a feature or a metric: by size if all are numbers, and otherwise evenly, in order.
type variableAxis struct {
	axis
	words map[string]int // nil for numbers
}

func newVariableAxis(values []model.Var) variableAxis {
	var numbers []float64
	var words []string
	whole := true
	for _, v := range values {
		if x, ok := v.Number(); ok {
			numbers, whole = append(numbers, x), whole && x == float64(int64(x))
		}
		words = append(words, v.Value)
	}
	if len(numbers) == len(values) {
		low, high, u := slices.Min(numbers), slices.Max(numbers), scoreUnit
		if low > 0 && high >= 100*low {
			return variableAxis{axis: logAxis(low, high, u)}
		}
		u.whole = whole
		return variableAxis{axis: linearAxis(low, high, u)}
	}
	slices.SortFunc(words, natural.Compare)
	words = slices.Compact(words)
	a := variableAxis{axis{low: -0.5, high: float64(len(words)) - 0.5}, make(map[string]int)}
	const maxTicks = 12
	for i, word := range words {
		a.words[word] = i
		if i%((len(words)-1)/maxTicks+1) == 0 {
			a.ticks = append(a.ticks, tick{float64(i), abridged(word, 12)})
		}
	}
	return a
}

// place is between 0 and 1.
func (a variableAxis) place(v model.Var) float64 {
	if a.words != nil {
		return a.share(float64(a.words[v.Value]))
	}
	x, _ := v.Number()
	return a.share(x)
}
