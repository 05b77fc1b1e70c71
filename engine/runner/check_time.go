package runner

import (
	"cmp"
	"context"
	"errors"
	"math"
	"slices"
	"time"

	"pzl/internal/program"
	"pzl/store/model"
)

// measuringLimit is what the right solutions get while there is no limit yet.
const measuringLimit = 30 * time.Second

// advisedRule is for a format that has none. Its figures are the defaults of Kattis's.
var advisedRule = model.TimeRule{Multiplier: 2, Resolution: time.Second, Margin: 1.5}

func scaled(d time.Duration, by float64) time.Duration {
	const longest = 30 * 24 * time.Hour // a package may give any factor
	return time.Duration(math.Round(min(float64(d)*by, float64(longest))))
}

func limitBy(rule model.TimeRule, slowest time.Duration) time.Duration {
	step := max(rule.Resolution, time.Millisecond)
	return max(1, (scaled(slowest, rule.Multiplier)+step-1)/step) * step
}

// inTime gives the rules by which a solution bounds the limit from below. Only a binding rule counts the wrong solutions too.
func (c *check) inTime(s *solution) []model.Rule {
	if s.builtin != nil || !c.report.Timing.Rule.Binding && !s.mustPassAll() {
		return nil
	}
	return slices.DeleteFunc(rulesOf(s.promise), func(rule model.Rule) bool {
		return rule.NotForTimeLimit || len(rule.Allowed) == 0 || slices.Contains(rule.Allowed, model.TLE)
	})
}

// tooSlow gives the rules by which a solution bounds the limit from above.
func tooSlow(s *solution) []model.Rule {
	return slices.DeleteFunc(rulesOf(s.promise), func(rule model.Rule) bool {
		return rule.NotForTimeLimit || !slices.Equal(rule.Required, []model.Verdict{model.TLE})
	})
}

// casesOf is nil both for every case and for none, and so also says which.
func (c *check) casesOf(rules []model.Rule) (_ model.Selection, some bool) {
	var spans []model.Span
	for _, file := range c.files {
		if slices.ContainsFunc(rules, func(rule model.Rule) bool { return coversFile(rule, file.Name) }) {
			spans = append(spans, model.Span{First: file.First, Last: file.Last})
		}
	}
	if len(spans) == len(c.files) {
		return nil, true
	}
	return model.SelectionOf(spans), len(spans) > 0
}

// settleLimit takes the stated limit, or else measures the solutions that must be in time and derives it.
func (c *check) settleLimit(ctx context.Context, solutions []*solution) error {
	timing := &c.report.Timing
	timing.Rule, timing.OwnRule = cmp.Or(c.vetting.TimeRule, advisedRule), c.vetting.TimeRule != model.TimeRule{}
	timing.Limit = c.options.Limits.Or(c.settings.Limits).Time
	timing.Stated = timing.Limit > 0
	if timing.Stated {
		return nil
	}
	for _, s := range solutions {
		cases, some := c.casesOf(c.inTime(s))
		if !some {
			continue
		}
		run, err := c.runOnce(ctx, s, trial{limit: measuringLimit, cases: cases, untilTimeOut: true})
		if errors.Is(err, program.ErrUnavailable) { // its next run says so
			continue
		}
		if err != nil {
			return err
		}
		// One that has no end would give a limit of minutes. It breaks its promise under any.
		if run.Tally[model.TLE] == 0 {
			if err := c.noteSlowest(ctx, s, run); err != nil {
				return err
			}
		}
	}
	timing.Limit = cmp.Or(timing.ByRule, model.Limits{}.WithDefaults().Time)
	return nil
}

func (c *check) noteSlowest(ctx context.Context, s *solution, run model.Run) error {
	slowest, _, err := c.slowestOf(ctx, s, run, c.inTime(s))
	timing := &c.report.Timing
	if slowest != nil && (timing.Slowest == nil || slowest.compare(timing.Slowest) > 0) {
		timing.Slowest, timing.ByRule = slowest, 0
		if !slowest.Over {
			timing.ByRule = limitBy(timing.Rule, slowest.Time)
		}
	}
	return err
}

func (t *Timed) compare(other *Timed) int {
	if t.Time == other.Time && t.Over != other.Over {
		if t.Over {
			return 1
		}
		return -1
	}
	return cmp.Compare(t.Time, other.Time)
}

// slowestOf finds a run's slowest process among the tests of some rules, or nil, and the cases of those that timed out.
func (c *check) slowestOf(ctx context.Context, s *solution, run model.Run, rules []model.Rule) (slowest *Timed, timedOut model.Selection, _ error) {
	shared := c.rules.traits.ManyPerProcess // a file's cases share one process, and its time
	covered := make(map[int64]bool)
	for _, file := range c.files {
		covered[file.First] = slices.ContainsFunc(rules, func(rule model.Rule) bool { return coversFile(rule, file.Name) })
	}
	processes := make(map[model.Span]*Timed)
	err := c.archive.Outcomes(ctx, run, false, func(o model.Outcome) error {
		file := model.FileOf(c.files, o.CaseNo)
		if !covered[file.First] {
			return nil
		}
		span, place := model.Span{First: o.CaseNo, Last: o.CaseNo}, Place{File: file.Name, Case: o.CaseNo}
		if shared {
			span, place = model.Span{First: file.First, Last: file.Last}, Place{File: file.Name}
		}
		if processes[span] == nil {
			processes[span] = &Timed{Solution: s.label, Place: place, RunID: run.ID}
		}
		p := processes[span]
		p.Time, p.Over = min(p.Time+o.Time, run.Limits.Time), p.Over || o.Verdict == model.TLE
		return nil
	})
	for span, p := range processes {
		if p.Over {
			p.Time, timedOut = run.Limits.Time, append(timedOut, span)
		}
		if slowest == nil || cmp.Or(p.compare(slowest), cmp.Compare(slowest.Case, p.Case), cmp.Compare(slowest.File, p.File)) > 0 {
			slowest = p
		}
	}
	return slowest, model.SelectionOf(timedOut), err
}

// checkLimit holds the limit to its rule, given the solutions' runs under it.
func (c *check) checkLimit(ctx context.Context, solutions []*solution) error {
	timing := &c.report.Timing
	severity := Warning
	if timing.Rule.Binding {
		severity = Fault
	}
	for _, s := range solutions {
		if timing.Stated {
			if err := c.noteSlowest(ctx, s, s.run); err != nil {
				return err
			}
		}
		if err := c.checkMargin(ctx, s, severity); err != nil {
			return err
		}
	}
	// A solution that is over the limit has broken its promise, which says enough.
	switch slowest := timing.Slowest; {
	case slowest == nil && !timing.Stated && slices.ContainsFunc(solutions, func(s *solution) bool { return s.builtin == nil }):
		c.flag(Flaw{Kind: FlawNoLimit, Severity: Missing})
	case slowest != nil && !slowest.Over && scaled(slowest.Time, timing.Rule.Multiplier) > timing.Limit:
		c.flag(Flaw{Kind: FlawLimitTight, Severity: severity, Subject: slowest.Solution, Place: slowest.Place, RunID: slowest.RunID, Time: slowest.Time})
	}
	if step := timing.Rule.Resolution; timing.Rule.Binding && c.options.Limits.Time == 0 && step > 0 && c.settings.Limits.Time%step != 0 {
		c.flag(Flaw{Kind: FlawLimitOdd, Severity: Fault})
	}
	return nil
}

// checkMargin gives a too-slow solution the limit with its margin, on the tests where it timed out.
func (c *check) checkMargin(ctx context.Context, s *solution, severity Severity) error {
	timing := &c.report.Timing
	for _, rule := range tooSlow(s) {
		rules, proof := []model.Rule{rule}, s.run // the last run that timed out
		slowest, timedOut, err := c.slowestOf(ctx, s, s.run, rules)
		if err != nil {
			return err
		}
		if len(timedOut) > 0 && timing.Rule.Margin > 1 {
			run, err := c.runOnce(ctx, s, trial{limit: scaled(timing.Limit, timing.Rule.Margin), cases: timedOut, untilTimeOut: true})
			if err != nil {
				return err
			}
			if slowest, _, err = c.slowestOf(ctx, s, run, rules); err != nil {
				return err
			}
			if slowest.Over {
				proof = run
			} else {
				c.flag(Flaw{Kind: FlawMarginThin, Severity: severity, Subject: s.label, Place: slowest.Place, RunID: run.ID, Time: slowest.Time})
			}
		}
		busy, err := c.timedOutOnlyWhenBusy(ctx, proof, rule)
		if err != nil {
			return err
		}
		if busy {
			c.flag(Flaw{Kind: FlawBusyMachine, Severity: Unchecked, Subject: s.label, Place: slowest.Place, RunID: proof.ID})
		} else if slowest != nil && (timing.Fastest == nil || slowest.compare(timing.Fastest) < 0) {
			timing.Fastest = slowest
		}
	}
	return nil
}

// timedOutOnlyWhenBusy reports whether a run has time-outs among a rule's tests, and the machine's load may have caused each.
func (c *check) timedOutOnlyWhenBusy(ctx context.Context, run model.Run, rule model.Rule) (bool, error) {
	var busy, firm bool
	err := c.archive.Outcomes(ctx, run, false, func(o model.Outcome) error {
		if o.Verdict == model.TLE && coversFile(rule, model.FileOf(c.files, o.CaseNo).Name) {
			busy, firm = busy || o.Busy, firm || !o.Busy
		}
		return nil
	})
	return busy && !firm, err
}
