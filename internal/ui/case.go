package ui

import (
	"cmp"
	"fmt"
	"strings"

	"pzl/internal/text/human"
	"pzl/store/model"
	"pzl/store/report"
)

// CaseFacts says where a case's answer came from and, unless attempt is nil, how a run did on it.
func CaseFacts(c model.StoredCase, attempt *report.Attempt) []Fact {
	answer := "none is known"
	if c.BlessedBy != "" {
		answer = "blessed from " + c.BlessedBy
	} else if c.HasAnswer {
		answer = "from " + cmp.Or(c.File.AnswerName, c.File.Name)
	}
	facts := []Fact{{"Answer", answer}}
	if attempt == nil {
		return facts
	}
	r := attempt.Result
	verdict := r.Verdict.String()
	if r.HasScore {
		verdict += ", score " + human.Score(r.Score)
	}
	run := fmt.Sprintf("%s, run %d", RunLabel(attempt.Run), attempt.Run.ID)
	if r.ReusedFrom != 0 {
		run += fmt.Sprintf(", reused from run %d", r.ReusedFrom)
	}
	if r.Worker != "" {
		run += ", on " + r.Worker
	}
	cost := human.Duration(r.Time) + " CPU"
	if p := r.Process; p != nil {
		cost += fmt.Sprintf(", %s wall, %s memory, %s", human.Duration(p.Wall), human.Memory(p.MemoryKB), cmp.Or(p.Signal, fmt.Sprintf("exit code %d", p.ExitCode)))
	}
	facts = append(facts, Fact{"Engine", run}, Fact{"Verdict", verdict})
	if r.Message != "" {
		facts = append(facts, Fact{"Why", r.Message})
	}
	if len(r.Metrics) > 0 {
		facts = append(facts, Fact{"Metrics", r.Metrics.String()})
	}
	return append(facts, Fact{"Took", cost})
}

// AttemptRemark says what happened at an attempt, if anything did.
func AttemptRemark(a report.Attempt) string {
	where := " here"
	if len(a.Skipped) > 0 {
		where = " between " + a.Skipped[0] + " and here"
	}
	var remarks []string
	switch a.Change {
	case report.AnswerChanged, report.TermsChanged:
		remarks = append(remarks, a.Change.String())
	case report.Fixed:
		remarks = append(remarks, "fixed"+where)
	case report.Regressed:
		remarks = append(remarks, "broke"+where)
	}
	if a.Best {
		remarks = append(remarks, "best")
	}
	return strings.Join(remarks, ", ")
}
