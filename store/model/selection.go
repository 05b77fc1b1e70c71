package model

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
)

// Selection is a set of case numbers as sorted ranges that do not touch. Empty means every case.
type Selection []Span

// Span is the case numbers from First to Last, both included.
type Span struct{ First, Last int64 }

// ParseSelection reads ranges such as "3", "1-100", "50-" or "1,5,9-12".
func ParseSelection(text string) (Selection, error) {
	if strings.TrimSpace(text) == "" {
		return nil, nil
	}
	var spans Selection
	for part := range strings.SplitSeq(text, ",") {
		span, ok := parseSpan(strings.ReplaceAll(part, "..", "-"))
		if !ok {
			return nil, Inputf("%q is not a range of cases; write them like 7, 1-100, 50- or 1,5,9-12, counting from 1", part)
		}
		spans = append(spans, span)
	}
	return SelectionOf(spans), nil
}

// SelectionOf takes spans in any order, which may touch and overlap.
func SelectionOf(spans []Span) (merged Selection) {
	for _, span := range slices.SortedFunc(slices.Values(spans), func(a, b Span) int { return cmp.Compare(a.First, b.First) }) {
		if last := len(merged) - 1; last >= 0 && span.First-1 <= merged[last].Last {
			merged[last].Last = max(merged[last].Last, span.Last)
		} else {
			merged = append(merged, span)
		}
	}
	return merged
}

func parseSpan(text string) (Span, bool) {
	from, to, isRange := strings.Cut(text, "-")
	first, err := strconv.ParseInt(strings.TrimSpace(from), 10, 64)
	last := first
	to = strings.TrimSpace(to)
	switch {
	case err != nil || !isRange:
	case to == "":
		last = math.MaxInt64
	default:
		last, err = strconv.ParseInt(to, 10, 64)
	}
	return Span{first, last}, err == nil && first >= 1 && last >= first
}

// Within is the selected spans of a revision with so many cases.
func (s Selection) Within(cases int64) []Span {
	if len(s) == 0 {
		return []Span{{1, cases}}
	}
	var spans []Span
	for _, span := range s {
		if span.First <= cases {
			spans = append(spans, Span{span.First, min(span.Last, cases)})
		}
	}
	return spans
}

// Count is how many of so many cases are selected.
func (s Selection) Count(cases int64) (count int64) {
	for _, span := range s.Within(cases) {
		count += span.Last - span.First + 1
	}
	return count
}

func (s Selection) String() string {
	parts := make([]string, len(s))
	for i, span := range s {
		switch span.Last {
		case span.First:
			parts[i] = strconv.FormatInt(span.First, 10)
		case math.MaxInt64:
			parts[i] = fmt.Sprintf("%d-", span.First)
		default:
			parts[i] = fmt.Sprintf("%d-%d", span.First, span.Last)
		}
	}
	return strings.Join(parts, ",")
}
