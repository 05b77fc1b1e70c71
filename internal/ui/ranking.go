package ui

import (
	"fmt"
	"math"
	"strings"

	"pzl/internal/text/human"
	"pzl/store/model"
	"pzl/store/report"
)

// wordChange gives a test's figure in the ranking's own unit.
func wordChange(rankBy model.RankBy, change float64) string {
	switch rankBy {
	case model.ByRelative:
		return fmt.Sprintf("%+.2f%%", 100*change)
	case model.ByLog:
		return fmt.Sprintf("%+.2f%%", 100*math.Expm1(change))
	default:
		return human.Signed(change)
	}
}

// DescribeChange words the mean difference that a ranking tests.
func DescribeChange(rankBy model.RankBy, mean float64) string {
	switch rankBy {
	case model.ByRelative:
		return wordChange(rankBy, mean) + " of the best a case"
	case model.ByLog:
		return wordChange(rankBy, mean) + " in the geometric mean"
	default:
		return wordChange(rankBy, mean) + " a case on average"
	}
}

// OtherRankings says what the other rankings conclude, where that differs. It is empty if they agree.
func OtherRankings(c *report.Comparison, f *report.Figures) string {
	var parts []string
	for _, rankBy := range model.Rankings() {
		if other := c.ConcludeBy(f, rankBy); c.Scale.Objective.Scored() && other != c.Conclude(f) && other != report.TooFew {
			finding := "it is " + string(other)
			if other == report.NoEvidence {
				finding = "there is no evidence"
			}
			parts = append(parts, fmt.Sprintf("with --rank-by %s %s (%s)", rankBy, finding, DescribeChange(rankBy, f.Delta.TestBy(rankBy).Mean)))
		}
	}
	return strings.Join(parts, "\n")
}

func otherRankings(c *report.Comparison, f *report.Figures) []Fact {
	if text := OtherRankings(c, f); text != "" {
		return []Fact{{"But", text}}
	}
	return nil
}

// DescribeSlices sums up a later run over a number's slices, such as "better for N up to 50, worse above".
// It is empty for any other breakdown, and where no slice is better or worse.
func DescribeSlices(c *report.Comparison, run int) string {
	type stretch struct {
		conclusion report.Conclusion
		low, high  string
	}
	var stretches []stretch
	decided := false
	for _, slice := range c.Slices {
		conclusion := c.Conclude(&slice.Runs[run])
		if conclusion == report.TooFew {
			conclusion = report.NoEvidence
		}
		switch last := len(stretches) - 1; {
		case slice.Low == "":
			continue
		case last >= 0 && stretches[last].conclusion == conclusion:
			stretches[last].high = slice.High
		default:
			stretches = append(stretches, stretch{conclusion, slice.Low, slice.High})
		}
		decided = decided || conclusion == report.Better || conclusion == report.Worse
	}
	parts := make([]string, len(stretches))
	for i, s := range stretches {
		where := "from " + s.low + " to " + s.high
		switch {
		case len(stretches) == 1:
			where = "for every " + string(c.By)
		case i == 0:
			where = "for " + string(c.By) + " up to " + s.high
		case i == len(stretches)-1:
			where = "above"
		case s.low == s.high:
			where = "at " + s.low
		}
		parts[i] = strings.NewReplacer("no evidence", "not shown to differ", "same", "the same").Replace(string(s.conclusion)) + " " + where
	}
	if !decided {
		return ""
	}
	return strings.Join(parts, ", ")
}

// DescribeLive is the mean of a run's scores so far and, given a comparison, how it differs on the same cases.
func DescribeLive(run model.Run, c *report.Comparison) string {
	line := "mean " + human.Score(run.Score/float64(run.Scored))
	if c != nil && c.Runs[1].Delta.Uncompared < c.Shared {
		line += fmt.Sprintf(" (%s on %s)", wordChange(c.Scale.RankBy, c.Runs[1].Delta.Test().Mean), RunLabel(c.Runs[0].Run))
	}
	return line
}

// OtherLeaders says who would lead a scored set under each ranking that has another leader.
func OtherLeaders(standings []report.Standing) (notes []string) {
	if len(standings) == 0 || !standings[0].Run.Revision.Settings.Objective.Scored() {
		return nil
	}
	for _, rankBy := range model.Rankings() {
		leader := standings[0]
		for _, s := range standings {
			if s.Run.Finished() && s.Run.Terms() == leader.Run.Terms() && s.Merit(rankBy) > leader.Merit(rankBy) {
				leader = s
			}
		}
		if leader.Rank != standings[0].Rank {
			notes = append(notes, fmt.Sprintf("With --rank-by %s, %s is first.", rankBy, RunLabel(leader.Run)))
		}
	}
	return notes
}
