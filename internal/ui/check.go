package ui

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"pzl/engine/generic"
	"pzl/engine/runner"
	"pzl/internal/text/human"
	"pzl/store/model"
)

// CheckFact is one line of what a check did. Programs know it by its Key.
type CheckFact struct {
	Key, Topic, Text string
	Passed           runner.Passed // zero unless it is a count
	Timed            runner.Timed  // zero unless it is a time
}

// CheckFacts say what was checked, and how much of it passed.
func CheckFacts(r runner.CheckReport) []CheckFact {
	return slices.Concat(inputFacts(r), outputFacts(r), solutionFacts(r), timeFacts(r), reuseFacts(r))
}

func isGeneric(r runner.CheckReport) bool { return r.Set.Kind == generic.Kind.Name() }

func judgeOf(r runner.CheckReport) string {
	if r.Set.Settings.Interactor.Method != model.CheckDefault {
		return "interactor"
	}
	return "checker"
}

// counted has no fact where there was nothing to count. The first # of the format becomes "N of M nouns".
func counted(key, topic string, p runner.Passed, noun, format string) []CheckFact {
	if p.Of == 0 {
		return nil
	}
	return []CheckFact{{Key: key, Topic: topic, Passed: p, Text: strings.Replace(format, "#", human.Count(p.Count)+" of "+human.Plural(p.Of, noun), 1)}}
}

func orElse(facts []CheckFact, key, topic, text string) []CheckFact {
	if len(facts) == 0 {
		return []CheckFact{{Key: key, Topic: topic, Text: text}}
	}
	return facts
}

func inputFacts(r runner.CheckReport) []CheckFact {
	const topic = "Inputs"
	none := "not checked"
	if !isGeneric(r) {
		none = "read by the rules of " + r.Set.Kind + "; no validator ran"
	}
	return orElse(slices.Concat(
		counted("inputs", topic, r.Inputs, "input", "# accepted by "+strings.Join(r.Validators, " and ")),
		counted("invalid_inputs", topic, r.InvalidInputs, "invalid example", "# rejected"),
	), "inputs", topic, none)
}

func outputFacts(r runner.CheckReport) []CheckFact {
	topic, none := "Checker", "not checked"
	switch settings := r.Set.Settings; {
	case settings.Interactor.Method != model.CheckDefault:
		topic = "Interactor"
	case !isGeneric(r) && settings.Checker.Method == model.CheckDefault:
		none = "the rules of " + r.Set.Kind + "; only the solutions try the answers"
	}
	return orElse(slices.Concat(
		counted("answers", topic, r.Answers, "answer", "# accepted"),
		counted("junk", topic, r.Junk, "test", junkWords(r)),
		counted("output_examples", topic, r.OutputExamples, "example output", "# judged as labelled"),
	), "answers", topic, none)
}

func junkWords(r runner.CheckReport) string {
	switch r.Blank {
	case 0:
		return "empty and junk output fail on #"
	case r.Junk.Of:
		return "junk output fails on #; empty output was not tried, since the answers are blank"
	}
	return "junk output, and empty output where the answer is not blank, fail on #"
}

func solutionFacts(r runner.CheckReport) []CheckFact {
	const topic = "Solutions"
	var (
		kept   runner.Passed
		labels []string
		counts = make(map[string]int)
	)
	for _, o := range r.Solutions {
		if o.Promise == nil {
			continue
		}
		kept.Of++
		if !o.Failed() {
			kept.Count++
		}
		if counts[o.Promise.Label] == 0 {
			labels = append(labels, o.Promise.Label)
		}
		counts[o.Promise.Label]++
	}
	for i, label := range labels {
		labels[i] = fmt.Sprint(counts[label], " ", label)
	}
	text := "# kept (" + strings.Join(labels, ", ") + ")"
	if slices.ContainsFunc(r.Solutions, func(o runner.Outcome) bool { return o.Run.Tally[model.Unjudged] > 0 }) {
		text += ", with no verdict where there is no answer"
	}
	if unusable := countOf(r, runner.FlawSolutionUnusable); unusable > 0 {
		text += "; " + human.Count(unusable) + " more could not be run"
	}
	return orElse(counted("solutions", topic, kept, "promise", text), "solutions", topic, "not checked")
}

func countOf(r runner.CheckReport, kind runner.FlawKind) (count int) {
	for _, flaw := range r.Flaws {
		if flaw.Kind == kind {
			count++
		}
	}
	return count
}

// limitWords is exact, where a measured time is rounded.
func limitWords(limit time.Duration) string {
	return strconv.FormatFloat(limit.Seconds(), 'f', -1, 64) + " s"
}

func timeFacts(r runner.CheckReport) []CheckFact {
	const topic = "Time limit"
	t := r.Timing
	if t.Limit == 0 {
		return orElse(nil, "time_limit", topic, "not checked")
	}
	source := "pzl's default; none is stated"
	switch {
	case t.Given:
		source = "as given for this check"
	case t.Stated:
		source = "as stated"
	case t.ByRule > 0:
		source = "derived; none is stated"
	}
	facts := []CheckFact{{Key: "time_limit", Topic: topic, Text: limitWords(t.Limit) + ", " + source, Timed: runner.Timed{Time: t.Limit}}}
	if t.ByRule > 0 {
		rule := "pzl's advice"
		if t.OwnRule {
			rule = "the package's rule"
		}
		facts = append(facts, CheckFact{Key: "limit_by_rule", Topic: topic, Timed: runner.Timed{Time: t.ByRule},
			Text: fmt.Sprintf("%s gives %s: %g× the slowest, rounded up to a multiple of %s", rule, limitWords(t.ByRule), t.Rule.Multiplier, limitWords(t.Rule.Resolution))})
	}
	if t.Slowest != nil {
		mayFail := slices.ContainsFunc(r.Solutions, func(o runner.Outcome) bool {
			return o.Label == t.Slowest.Solution && o.Promise != nil && len(o.Promise.Allowed) > 1
		})
		text := timedWords(r, t.Slowest) + onlyIf(mayFail, " (it must be in time too)")
		facts = append(facts, CheckFact{Key: "slowest_accepted", Topic: "Slowest accepted", Timed: *t.Slowest, Text: text})
	}
	if t.Fastest != nil {
		facts = append(facts, CheckFact{Key: "fastest_too_slow", Topic: "Fastest too slow", Timed: *t.Fastest, Text: timedWords(r, t.Fastest)})
		margin := fmt.Sprintf("%.3g× the limit, where %g× is wanted", float64(t.Fastest.Time)/float64(t.Limit), t.Rule.Margin)
		facts = append(facts, CheckFact{Key: "margin", Topic: "Margin", Text: over(t.Fastest) + margin})
	} else if t.Slowest != nil {
		facts = append(facts, CheckFact{Key: "margin", Topic: "Margin", Text: "not known, with no too-slow solution to measure"})
	}
	return facts
}

func over(t *runner.Timed) string { return onlyIf(t.Over, "over ") }

func timedWords(r runner.CheckReport, t *runner.Timed) string {
	return over(t) + human.Duration(t.Time) + ", " + t.Solution + " on " + DescribePlace(r, t.Place)
}

func reuseFacts(r runner.CheckReport) []CheckFact {
	total := r.Ran + r.Reused + r.Rejudged
	if total == 0 {
		return nil
	}
	text := fmt.Sprintf("%s of %s reused", human.Count(r.Reused), human.Plural(total, "result"))
	if r.Rejudged > 0 {
		text += ", " + human.Count(r.Rejudged) + " judged again from kept outputs"
	}
	return []CheckFact{{Key: "reused", Topic: "Work", Passed: runner.Passed{Count: r.Reused, Of: total}, Text: text}}
}
