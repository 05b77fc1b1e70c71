package ui

import (
	"cmp"
	"fmt"
	"strings"

	"pzl/engine/runner"
	"pzl/internal/text/human"
)

// DescribeFlaw words a flaw, with the file that it is about first.
func DescribeFlaw(r runner.CheckReport, f runner.Flaw) string {
	words, detail := flawWords(r, f), f.Detail
	switch f.Kind {
	case runner.FlawNoPromise, runner.FlawPromiseBroken:
		return words
	case runner.FlawStale, runner.FlawUnread, runner.FlawValidatorUnusable, runner.FlawCheckerUnusable, runner.FlawSolutionUnusable:
		if !strings.Contains(detail, "did not compile") { // a compiler quotes the user's source
			detail = WithFlags(detail)
		}
	}
	if words == "" {
		return detail
	}
	return words + prefixed(": ", detail)
}

func flawWords(r runner.CheckReport, f runner.Flaw) string {
	file, timing := DescribePlace(r, f.Place), r.Timing
	firstOnly := onlyIf(!isGeneric(r), "; later cases of the file are not listed")
	switch f.Kind {
	case runner.FlawOldImport:
		return "the inputs: an older pzl imported this set without its validators, examples and time rule; import it again"
	case runner.FlawStale, runner.FlawUnread:
		return file
	case runner.FlawNoValidator:
		return "the inputs: there is no validator that runs here; give one with --validator kattis:FILE or testlib:FILE"
	case runner.FlawValidatorUnusable:
		return "the validator " + f.Subject + " cannot be run"
	case runner.FlawValidatorFailed:
		return file + ": the validator " + f.Subject + " gave no verdict"
	case runner.FlawInputRejected:
		return file + ": rejected by " + f.Subject
	case runner.FlawInvalidAccepted:
		if f.Severity == runner.Unchecked {
			return file + ": no validator that runs here rejects this invalid input"
		}
		return file + ": no validator rejects this invalid input"
	case runner.FlawJunkInputAccepted:
		return "no validator rejects an input of junk"
	case runner.FlawRespelled:
		return "the inputs' spacing: a " + r.Set.Kind + " set keeps only the cases, so validators got them as pzl writes them; --kind generic keeps the bytes"
	case runner.FlawDuplicate:
		return file + ": the same input as " + f.Subject + firstOnly
	case runner.FlawNoAnswer:
		return file + ": it has no answer" + firstOnly
	case runner.FlawCheckerUnusable:
		return "no output can be judged, so no answer or solution was checked"
	case runner.FlawCheckerFailed:
		return file + ": the " + judgeOf(r) + " gave no verdict on " + cmp.Or(f.Subject, "it")
	case runner.FlawAnswerRejected:
		return file + ": the checker rejects this answer"
	case runner.FlawEmptyAccepted:
		return file + ": the " + judgeOf(r) + " accepts empty output"
	case runner.FlawJunkAccepted:
		return file + ": the " + judgeOf(r) + " accepts junk output"
	case runner.FlawValidRejected:
		return file + ": the checker rejects this valid output"
	case runner.FlawWrongAccepted:
		return file + ": the checker accepts this invalid output"
	case runner.FlawNoSolution:
		if r.Set.Settings.Format != "" {
			return "whether it can be solved: no accepted solution ran; give one with --engine FILE, or check the path of a package that has one"
		}
		return "whether it can be solved: no accepted solution ran; give one with --engine FILE"
	case runner.FlawSolutionUnusable:
		return cmp.Or(f.Subject, "a solution") + " cannot be run"
	case runner.FlawPromiseBroken:
		return f.Subject + ": it is to be " + promiseOf(r, f.Subject) + ", but " + onlyIf(file != "", "on "+file+" it got ") + f.Detail
	case runner.FlawNoPromise:
		return f.Subject + ": " + f.Detail + " promises nothing, so any verdict will do"
	case runner.FlawNoLimit:
		return "the time limit: none is stated, and no solution gives one; state it, or give --time-limit"
	case runner.FlawLimitTight:
		return fmt.Sprintf("%s: %s on %s needs a limit of %s, and it is %s", f.Subject, human.Duration(f.Time), file, limitWords(timing.ByRule), limitWords(timing.Limit))
	case runner.FlawLimitOdd:
		return fmt.Sprintf("the time limit of %s is no multiple of the package's time_resolution, %s", limitWords(timing.Limit), limitWords(timing.Rule.Resolution))
	case runner.FlawMarginThin:
		return fmt.Sprintf("%s: too slow by less than %g× the limit of %s; it needs at most %s, on %s",
			f.Subject, timing.Rule.Margin, limitWords(timing.Limit), human.Duration(f.Time), file)
	case runner.FlawBusyMachine:
		return "whether " + f.Subject + " is too slow: it timed out on " + file + ", but the machine was busy; check again, or give a longer --wall-limit"
	}
	return string(f.Kind)
}

// DescribePlace names a file, and the case if files have several.
func DescribePlace(r runner.CheckReport, place runner.Place) string {
	if place.Case > 0 && !isGeneric(r) {
		return fmt.Sprintf("%s (case %d)", place.File, place.Case)
	}
	return place.File
}

func prefixed(prefix, text string) string { return onlyIf(text != "", prefix+text) }

func onlyIf(condition bool, text string) string {
	if condition {
		return text
	}
	return ""
}

func promiseOf(r runner.CheckReport, solution string) string {
	for _, o := range r.Solutions {
		if o.Label == solution && o.Promise != nil {
			return o.Promise.Label
		}
	}
	return ""
}

// CheckConclusion claims no more than was checked.
func CheckConclusion(r runner.CheckReport) string {
	counts := make(map[runner.Severity]int)
	for _, flaw := range r.Flaws {
		counts[flaw.Severity]++
	}
	var parts []string
	add := func(count int, noun, more string) {
		if count > 0 {
			parts = append(parts, human.Plural(count, noun)+more)
		}
	}
	add(counts[runner.Fault], "fault", "")
	add(counts[runner.Missing], "essential check", " not made")
	add(counts[runner.Unchecked], "thing", " not checked")
	add(counts[runner.Warning], "warning", "")
	rest := strings.Join(parts, ", ")
	switch {
	case !r.Ready():
		return "Not ready: " + rest + "."
	case counts[runner.Unchecked] > 0:
		return "Ready as far as checked: no fault found, " + rest + "."
	}
	return "Ready: no fault found" + prefixed(", ", rest) + "."
}
