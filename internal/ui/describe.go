// Package ui words what the library returns, for the terminal and the browser alike. It works out no figure of its own, and writes to no archive.
package ui

import (
	"fmt"
	"strings"

	"pzl/engine/registry"
	"pzl/internal/checker"
	"pzl/internal/text/human"
	"pzl/store/model"
	"pzl/store/report"
)

// DescribeLimits words the limits that are set.
func DescribeLimits(l model.Limits) string {
	var parts []string
	if l.Time > 0 {
		parts = append(parts, human.Duration(l.Time)+" CPU")
	}
	if l.Wall > 0 {
		parts = append(parts, human.Duration(l.Wall)+" wall")
	}
	if l.MemoryMB > 0 {
		parts = append(parts, fmt.Sprintf("%d MiB memory", l.MemoryMB))
	}
	if l.OutputMB > 0 {
		parts = append(parts, fmt.Sprintf("%d MiB output", l.OutputMB))
	}
	return strings.Join(parts, ", ")
}

// DescribeObjective says how a set ranks versions.
func DescribeObjective(objective model.Objective) string {
	switch objective {
	case model.Maximise:
		return "higher scores are better"
	case model.Minimise:
		return "lower scores are better"
	default:
		return "each is right or wrong"
	}
}

// DescribeMismatch words what differs in two results' terms, the answer aside. It is empty if nothing else does.
func DescribeMismatch(m model.Mismatch) string {
	var parts []string
	if m.Has(model.OtherChecker) {
		parts = append(parts, "another checker, protocol or scoring")
	} else if m.Has(model.OtherFlags) {
		parts = append(parts, "other checker flags")
	}
	if m.Has(model.OtherLimits) {
		parts = append(parts, "other limits")
	}
	if m.Has(model.OtherInput) {
		parts = append(parts, "another field order, arguments or files")
	}
	return strings.Join(parts, " and ")
}

// DescribeOddSigns warns of scores that may be a scorer's way to reject an output.
func DescribeOddSigns(run model.Run, odd report.CaseCount) string {
	return fmt.Sprintf("%s (run %d) has a score whose sign differs from every other on %s, such as case %d; does the scorer mark an invalid output so?",
		RunLabel(run), run.ID, human.Plural(odd.Count, "case"), odd.First)
}

// WholeScore is a run's total in a scored set, unless some case has no score: a sum without it would mislead.
func WholeScore(run model.Run) (total float64, ok bool) {
	return run.Score, run.Revision.Settings.Objective.Scored() && run.Scored > 0 && run.Scored == run.Tally.Total()
}

// NotAccepted counts the verdicts other than AC, such as "3 WA, 1 TLE". It is empty if there are none.
func NotAccepted(tally model.Tally) string {
	var parts []string
	for _, verdict := range model.Verdicts() {
		if verdict != model.AC && tally[verdict] > 0 {
			parts = append(parts, human.Count(tally[verdict])+" "+verdict.String())
		}
	}
	return strings.Join(parts, ", ")
}

// Accepted is the accepted cases over all, such as "75/76".
func Accepted(tally model.Tally) string {
	return human.Count(tally[model.AC]) + "/" + human.Count(tally.Total())
}

// DescribeOutcome is a verdict with its score, if it has one.
func DescribeOutcome(o model.Outcome) string {
	if !o.HasScore {
		return o.Verdict.String()
	}
	return o.Verdict.String() + " " + human.Score(o.Score)
}

// StandingRemark says why a standing is set apart, if it is.
func StandingRemark(s report.Standing) string {
	var parts []string
	if s.Outdated&^model.OtherLimits != 0 {
		parts = append(parts, fmt.Sprintf("on revision %d", s.Run.Revision.Number))
	}
	if s.Outdated.Has(model.OtherLimits) {
		parts = append(parts, "under other limits: "+DescribeLimits(s.Run.Limits))
	}
	return strings.Join(parts, ", ")
}

// About says in a few words what an engine version is, or where it came from.
func About(e model.EngineVersion) string {
	builtin, known := registry.FindEngine(e.Label())
	switch {
	case e.Builtin && known:
		return builtin.About
	case e.Builtin:
		return "Go code in another program"
	case !e.Kept:
		return "a bare command, not kept"
	default:
		return e.Origin
	}
}

// DescribeProtocol words how a set's solutions are run, where that is more than from stdin to stdout.
func DescribeProtocol(s model.Settings) (parts []string) {
	if s.Interactor.Method != model.CheckDefault {
		parts = append(parts, "interactor "+checker.Describe(s.Interactor))
	}
	if s.Passes > 1 {
		parts = append(parts, fmt.Sprintf("up to %d passes", s.Passes))
	}
	if s.InputFile != "" {
		parts = append(parts, "reads "+s.InputFile)
	}
	if s.OutputFile != "" {
		parts = append(parts, "writes "+s.OutputFile)
	}
	if len(s.Included) > 0 {
		parts = append(parts, "adds files to each solution")
	}
	return parts
}
