package web

import (
	"context"
	"slices"
	"strings"

	"pzl/internal/text/safetext"
	"pzl/internal/ui"
	"pzl/store"
	"pzl/store/model"
)

// resultDetails is what is on record of a result beside its output.
type resultDetails struct {
	Label      string // empty unless there are two to tell apart
	Facts      []ui.Fact
	Stderr     string
	Transcript []utterance
}

// utterance is a line of a transcript.
type utterance struct {
	Speaker, Text string
	Parts         bool // the first in which two transcripts differ
}

var speakers = map[string]string{"< ": "judge", "> ": "solution", "# ": "remark"}

func detailsOf(subjects []subject) []resultDetails {
	details := make([]resultDetails, len(subjects))
	for i, s := range subjects {
		details[i].Facts = ui.CaseFacts(s.c, s.attempt)
		if len(subjects) == 2 {
			details[i].Label = s.label(subjects[1-i])
		}
		if s.attempt != nil && s.attempt.Result.Process != nil {
			process := s.attempt.Result.Process
			details[i].Stderr = safetext.Block(unixLines(string(process.Stderr)))
			details[i].Transcript = readTranscript(string(process.Transcript))
		}
	}
	if len(details) == 2 {
		markParting(details[0].Transcript, details[1].Transcript)
	}
	return details
}

// label tells a subject's result from another's.
func (s subject) label(other subject) string {
	label := ui.RunLabel(s.attempt.Run)
	if label == ui.RunLabel(other.attempt.Run) {
		label += " (run " + ui.RunIDs(s.attempt.Run) + ")"
	}
	return label
}

// readTranscript gives a line with no mark, which is the rest of a long one that was cut, to nobody.
func readTranscript(text string) (lines []utterance) {
	for line := range strings.Lines(unixLines(text)) {
		speaker, marked := speakers[line[:min(len(line), 2)]]
		if marked {
			line = line[2:]
		}
		lines = append(lines, utterance{Speaker: speaker, Text: safetext.Block(strings.TrimSuffix(line, "\n"))})
	}
	return lines
}

// markParting stops at the gap in a long transcript, past which the two are out of step.
func markParting(a, b []utterance) {
	at := 0
	for at < min(len(a), len(b)) && a[at] == b[at] {
		at++
	}
	isGap := func(line utterance) bool { return line.Speaker == "remark" && strings.HasPrefix(line.Text, "…") }
	if slices.ContainsFunc(slices.Concat(a[:min(at+1, len(a))], b[:min(at+1, len(b))]), isGap) {
		return
	}
	for _, lines := range [][]utterance{a, b} {
		if at < len(lines) {
			lines[at].Parts = true
		}
	}
}

// termsNotice warns where two results side by side were not judged alike.
func termsNotice(ctx context.Context, archive *store.Store, subjects []subject) (notices []string, _ error) {
	if len(subjects) < 2 {
		return nil, nil
	}
	var terms [2]model.Terms
	for i, s := range subjects {
		run := s.attempt.Run
		judged, err := archive.Case(ctx, run.Revision, s.attempt.Result.CaseNo)
		if err != nil {
			return nil, err
		}
		own, err := archive.TermsOf(ctx, run.Revision, judged)
		if err != nil {
			return nil, err
		}
		terms[i] = run.Terms().Of(own)
	}
	unlike := terms[0].Unlike(terms[1])
	if other := ui.DescribeMismatch(unlike); other != "" {
		notices = append(notices, "One of the two runs had "+other+", so their verdicts may not compare.")
	} else if unlike.Has(model.OtherAnswer) {
		notices = append(notices, "The two runs had different answers for this case, so their verdicts do not compare.")
	}
	return notices, nil
}
