package ui

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"pzl/internal/stats"
	"pzl/internal/text/human"
	"pzl/store/model"
	"pzl/store/report"
)

// Label names one of the runs: by RunLabel, and by its id too where that is not enough.
func Label(c *report.Comparison, f *report.Figures) string {
	label := RunLabel(f.Run)
	for i := range c.Runs {
		if other := &c.Runs[i].Run; other.ID != f.Run.ID && RunLabel(*other) == label {
			return fmt.Sprintf("%s (run %s)", label, RunIDs(f.Run))
		}
	}
	return label
}

// Headline is the conclusion on a later run as a sentence.
func Headline(c *report.Comparison, f *report.Figures) string {
	later, baseline := Label(c, f), Label(c, &c.Runs[0])
	switch conclusion := c.Conclude(f); {
	case f.Cases() == 0:
		return fmt.Sprintf("%s and %s share no case.", later, baseline)
	case f.Delta.Uncompared == f.Cases():
		return fmt.Sprintf("No case of %s can be compared with %s.", later, baseline)
	case conclusion == report.Better || conclusion == report.Worse:
		return fmt.Sprintf("%s is %s than %s.", later, conclusion, baseline)
	case conclusion == report.Mixed:
		return fmt.Sprintf("%s fixes as many cases of %s as it breaks.", later, baseline)
	case conclusion == report.NoEvidence:
		return fmt.Sprintf("No evidence either way that %s differs from %s.", later, baseline)
	case conclusion == report.TooFew:
		return fmt.Sprintf("Too few cases to tell %s from %s.", later, baseline)
	case f.Delta.Changes[report.Unchanged] == f.Cases():
		return fmt.Sprintf("No case differs between %s and %s.", baseline, later)
	default:
		return fmt.Sprintf("%s is neither better nor worse than %s.", later, baseline)
	}
}

// Fact is one line of the grounds for a conclusion.
type Fact struct{ Topic, Text string }

// Facts gives the grounds for the conclusion on a later run.
func Facts(c *report.Comparison, f *report.Figures) []Fact {
	switch {
	case f.Cases() == 0:
		return nil
	case c.PointsCompare(f):
		lines := []string{Points(c.Runs[0].Run.Grade) + " → " + Points(f.Run.Grade)}
		for _, change := range f.Delta.Groups {
			lines = append(lines, change.After.Group+": "+DescribeGrade(change.Before)+" → "+DescribeGrade(change.After))
		}
		return append([]Fact{{"Points", strings.Join(lines, "\n")}}, caseFacts(c, f)...)
	default:
		return caseFacts(c, f)
	}
}

func caseFacts(c *report.Comparison, f *report.Figures) []Fact {
	v := f.Delta
	var uncompared []Fact
	if v.Uncompared > 0 {
		uncompared = []Fact{{"Not compared", human.Plural(v.Uncompared, "case") + ": " + whyUncompared(c, f)}}
	}
	if !c.Scale.Objective.Scored() || v.Uncompared == f.Cases() {
		return slices.Concat([]Fact{{"Cases", CaseSummary(v)}}, uncompared, []Fact{{"Time", TimeSummary(v)}})
	}
	cases := fmt.Sprintf("%s won, %s tied, %s lost", human.Count(v.Wins), human.Count(v.Ties), human.Count(v.Losses))
	if failures := CountChanges(v, report.Fixed, report.Regressed); len(failures) > 0 {
		cases += "; " + strings.Join(failures, ", ")
	}
	test := v.Test()
	raw := v.TestBy(model.ByTotal).Mean
	score := human.Signed(raw) + " a case on average"
	if base := c.Runs[0].Mean(); base != 0 && raw != 0 {
		score += " (" + wordPercent(100*(raw/math.Abs(base))) + ")"
	}
	rankBy := c.Scale.RankBy
	if rankBy != model.ByTotal {
		score = DescribeChange(rankBy, test.Mean) + "; " + score
	}
	chance := fmt.Sprintf("95%% interval %s to %s; %s", wordChange(rankBy, test.Low), wordChange(rankBy, test.High), wordP(test.P))
	if v.OnlyVerdictsMoved() && !test.Significant {
		chance = "the verdicts decide: all that changed went the same way"
	} else if test.TooFew {
		chance = fmt.Sprintf("a test needs %d cases whose scores differ, and there are %d", stats.MinDiffering, test.Differing)
	}
	return slices.Concat([]Fact{{"Score", score}, {"Test", chance}}, otherRankings(c, f), []Fact{{"Cases", cases}}, uncompared, []Fact{{"Time", TimeSummary(v)}})
}

func whyUncompared(c *report.Comparison, f *report.Figures) string {
	var reasons []string
	if f.Delta.Changes[report.AnswerChanged] > 0 {
		reasons = append(reasons, "another answer")
	}
	if f.Delta.Changes[report.TermsChanged] > 0 {
		reasons = append(reasons, DescribeMismatch(f.Delta.Unlike))
	}
	if f.Tally[model.JE]+c.Runs[0].Tally[model.JE] > 0 {
		reasons = append(reasons, "the checker failed (JE)")
	}
	if f.Tally[model.TLE]+c.Runs[0].Tally[model.TLE] > 0 && len(reasons) == 0 {
		reasons = append(reasons, "a time-out on a busy machine")
	}
	if f.Tally[model.Unjudged]+c.Runs[0].Tally[model.Unjudged] > 0 {
		reasons = append(reasons, "no answer to judge by")
	}
	return strings.Join(reasons, "; ")
}

func wordPercent(percent float64) string {
	switch size := math.Abs(percent); {
	case size >= 1e4:
		return human.Signed(percent) + "%"
	case size < 0.05:
		return "under 0.1%"
	default:
		return fmt.Sprintf("%+.1f%%", percent)
	}
}

func wordP(p float64) string {
	if p < 0.001 {
		return "p < 0.001"
	}
	return fmt.Sprintf("p = %.3f", p)
}

// CaseSummary counts the cases by their change.
func CaseSummary(v *report.Delta) string {
	parts := []string{}
	for _, change := range []report.Change{report.Fixed, report.Regressed, report.Changed} {
		parts = append(parts, human.Count(v.Changes[change])+" "+change.String())
	}
	parts = append(parts, CountChanges(v, report.AnswerChanged, report.TermsChanged)...)
	return strings.Join(append(parts, human.Count(v.Changes[report.Unchanged])+" unchanged"), ", ")
}

// CountChanges words the counts that are not zero.
func CountChanges(v *report.Delta, changes ...report.Change) (parts []string) {
	for _, change := range changes {
		switch count := v.Changes[change]; {
		case count == 0:
		case change == report.AnswerChanged:
			parts = append(parts, human.Count(count)+" whose answer changed")
		case change == report.TermsChanged:
			parts = append(parts, human.Count(count)+" under other terms")
		default:
			parts = append(parts, human.Count(count)+" "+change.String())
		}
	}
	return parts
}

// TimeChange is "faster", "slower" or "within noise". It is empty where the times show the limits and not the versions.
func TimeChange(v *report.Delta) string {
	switch {
	case v.Timing().CutOff > 0:
		return ""
	case !v.Timing().Changed:
		return "within noise"
	case v.Timing().After < v.Timing().Before:
		return "faster"
	default:
		return "slower"
	}
}

// TimeSummary gives the time ratio and whether it means anything.
func TimeSummary(v *report.Delta) string {
	t := v.Timing()
	times := human.Duration(t.Before) + " → " + human.Duration(t.After)
	if t.CutOff > 0 {
		return times + ": not compared, as the time limits differ and " + human.Plural(t.CutOff, "case") + " timed out"
	}
	if t.Ratio > 0 {
		times += ", ratio " + human.Ratio(t.Ratio)
	}
	if t.TooShort {
		return times + ": too brief to tell from noise"
	}
	return times + ": " + TimeChange(v)
}

// Warnings names what makes the runs less than alike.
func Warnings(c *report.Comparison) (all []string) {
	base := c.Runs[0].Run
	if c.OneSided {
		all = append(all, fmt.Sprintf("not every run has the metric %s; if it follows a run's luck, the slices show that luck as a difference", c.By))
	}
	for i, f := range c.Runs {
		run := f.Run
		if run.Status != model.Complete {
			all = append(all, fmt.Sprintf("run %d is %s: it has %s of %s", run.ID, run.Status,
				human.Count(run.Tally.Total()), human.Plural(run.Revision.Cases, "case")))
		}
		if hosts := run.Hosts(); len(hosts) > 1 {
			all = append(all, fmt.Sprintf("the times of run %d come from different hosts (%s)", run.ID, strings.Join(hosts, ", ")))
		}
		if len(run.Ambient) > 0 {
			all = append(all, fmt.Sprintf("run %s read %s from the environment, with no record of the value", RunIDs(run), strings.Join(run.Ambient, " and ")))
		}
		if f.OddSigns.Count > 0 {
			all = append(all, DescribeOddSigns(run, f.OddSigns))
		}
		if i == 0 {
			continue
		}
		pair, unlike := fmt.Sprintf("runs %d and %d", base.ID, run.ID), f.Delta.Unlike|run.Terms().Unlike(base.Terms())&^model.OtherInput
		if unlike.Has(model.OtherLimits) {
			all = append(all, fmt.Sprintf("%s had different limits (%s; %s)", pair, DescribeLimits(base.Limits), DescribeLimits(run.Limits)))
		}
		if unlike.Has(model.OtherChecker) {
			all = append(all, pair+" had different checkers, protocols or scoring")
		} else if unlike.Has(model.OtherFlags) {
			all = append(all, pair+" had different checker flags for some cases")
		}
		if unlike.Has(model.OtherInput) {
			all = append(all, pair+" got some inputs in different field orders, or with different arguments or files")
		}
		if !slices.Equal(run.Hosts(), base.Hosts()) {
			all = append(all, fmt.Sprintf("%s ran on different hosts (%s; %s), so their times may not compare",
				pair, strings.Join(base.Hosts(), ", "), strings.Join(run.Hosts(), ", ")))
		}
		if note := OtherSandbox(base, run); note != "" {
			all = append(all, note)
		}
		if run.Isolated != base.Isolated {
			all = append(all, "only one of "+pair+" gave each case its own process")
		}
	}
	return all
}

// OtherSandbox says how two runs' sandboxes differ. It is empty if they do not.
func OtherSandbox(a, b model.Run) string {
	if b.Sandbox.On && !a.Sandbox.On {
		a, b = b, a
	}
	switch {
	case a.Sandbox.Equal(b.Sandbox):
		return ""
	case b.Sandbox.On:
		return fmt.Sprintf("runs %d and %d were confined with different folders to read", a.ID, b.ID)
	}
	return fmt.Sprintf("run %d was confined and run %d was not", a.ID, b.ID)
}

// LeftOut counts each run's cases that a comparison does not cover.
func LeftOut(c *report.Comparison) (notes []string) {
	for i := range c.Runs {
		if f := &c.Runs[i]; f.Unshared() > 0 {
			notes = append(notes, fmt.Sprintf("Left out: %s of %s that not every run has.", human.Plural(f.Unshared(), "case"), Label(c, f)))
		}
	}
	return notes
}

// Notes says what a reader needs to know to take a comparison's figures rightly.
func Notes(c *report.Comparison) []string {
	notes, failures := LeftOut(c), slices.ContainsFunc(c.Runs, func(f report.Figures) bool { return f.Scored < f.Cases() })
	if slices.ContainsFunc(c.Runs, func(f report.Figures) bool { return f.Run.Repeats != nil }) {
		notes = append(notes, "×N: a case has the mean score of N repeats, and their worst verdict.")
	}
	if c.Scale.Objective.Scored() {
		notes = append(notes, "Of best: each score as a share of its case's best under these terms, averaged.")
		if failures {
			notes = append(notes, fmt.Sprintf("In totals and means a failed case counts as %s, no better than any score here.", human.Score(c.Scale.FailureScore)))
		}
	}
	return notes
}
