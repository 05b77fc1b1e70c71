package judge

import (
	"context"
	"fmt"
	"math/rand/v2"
	"time"

	"pzl/internal/process"
	"pzl/store/model"
)

// allowance bounds one kind of extra work on a batch.
type allowance struct {
	processes int
	time      time.Duration
}

// effort is what may be spent on a batch beyond its first process.
type effort struct {
	narrowing allowance // finding the cases that make it fail
	sampling  allowance // of that, finding any case at all that the program gets through
	retrying  allowance // running wrong cases alone
}

func effortFor(limits model.Limits) effort {
	return effort{
		narrowing: allowance{10_000, 30*time.Second + 15*limits.Time},
		sampling:  allowance{64, 3 * time.Second},
		retrying:  allowance{256, 3 * time.Second},
	}
}

// budget is an allowance in use.
type budget struct {
	allowance
	began time.Time
	used  int
}

func (a allowance) start() *budget { return &budget{allowance: a, began: time.Now()} }

// take reports whether another process may start. The first few may, however slow the program is.
func (s *budget) take() bool {
	const assured = 3
	if s.used >= s.processes || s.used >= assured && time.Since(s.began) > s.time {
		return false
	}
	s.used++
	return true
}

// span is consecutive cases of a batch, from first up to but not including end.
type span struct{ first, end int }

func (s span) size() int { return s.end - s.first }

// failure is a process that failed on several cases, under the full limits.
type failure struct {
	process.Outcome
	span
}

// origin is how a case got its result.
type origin uint8

const (
	unexamined      origin = iota
	answeredInGroup        // answered in a process with others
	answeredAlone          // answered in a process of its own
	failedAlone            // failed a process of its own
	failedWithGroup        // shares the verdict of a group that failed
)

// blameSearch finds out what each case of one batch deserves.
type blameSearch struct {
	*Judge
	batch         Batch
	results       []model.Result
	origins       []origin
	cleared       []bool // it was in a process that ended well, and in no group that failed as a whole
	budget        *budget
	gaveUp        string        // why the narrowing has stopped, once it has
	goodProcesses int           // processes that have ended well
	slowest       time.Duration // wall time of those that did
	examined      int           // cases that have a result
	failedCases   int           // of those, the ones that failed alone

	failedGroups, inFailedGroups int // groups with no case that fails alone, and their cases
}

// runTogether is the protocol that gives the whole batch to one process, as a judge does, and then finds the cases to blame.
func (j *Judge) runTogether(ctx context.Context, batch Batch, results []model.Result) error {
	b := &blameSearch{Judge: j, batch: batch, results: results, origins: make([]origin, len(results)), cleared: make([]bool, len(results))}
	whole := span{0, len(results)}
	o, err := b.runSpan(ctx, whole, j.task.Settings.Limits)
	if err == nil && o.Verdict != 0 {
		b.budget = j.effort.narrowing.start()
		_, err = b.narrow(ctx, failure{o, whole})
	}
	if err == nil && b.goodProcesses > 1 {
		err = b.rerunCleared(ctx)
	}
	if err != nil {
		return err
	}
	return b.retryWrong(ctx)
}

func (b *blameSearch) runSpan(ctx context.Context, s span, limits model.Limits) (process.Outcome, error) {
	o, err := b.runGroup(ctx, Batch{File: b.batch.File, Cases: b.batch.Cases[s.first:s.end]}, limits, b.results[s.first:s.end])
	if err == nil && o.Verdict == 0 {
		b.noteGoodProcess(o.Process.Wall, s.size())
		for i := s.first; i < s.end; i++ {
			b.origins[i], b.cleared[i] = answeredInGroup, true
		}
	}
	return o, err
}

func (b *blameSearch) noteGoodProcess(wall time.Duration, cases int) {
	b.goodProcesses, b.slowest, b.examined = b.goodProcesses+1, max(b.slowest, wall), b.examined+cases
}

// narrow looks for the cause of a failure. If no part of it fails, the group as a whole
// is at fault, and its cases share the verdict. Either way the failure stands.
func (b *blameSearch) narrow(ctx context.Context, f failure) (blamed bool, err error) {
	blamed, err = b.split(ctx, f.span, f)
	if blamed || err != nil {
		return true, err
	}
	b.failSpan(f.span, f, "no case fails alone")
	// A program that reads only its first case fails every pair, and 16 of them say as much as 2,000.
	b.failedGroups, b.inFailedGroups = b.failedGroups+1, b.inFailedGroups+f.size()
	if b.failedGroups == 16 && b.inFailedGroups+b.failedCases >= b.examined {
		b.gaveUp = "the program kept failing on groups in which no case fails alone"
	}
	return true, nil
}

// split examines the parts of a span that lies within a failure, and reports whether any took blame.
func (b *blameSearch) split(ctx context.Context, s span, within failure) (blamed bool, err error) {
	step := (s.size() + 1) / 2
	// Where most small groups fail, halving them only adds processes.
	if s.size() <= 8 && b.failedCases*8 > b.examined {
		step = 1
	}
	for first := s.first; first < s.end; first += step {
		took, err := b.examine(ctx, span{first, min(first+step, s.end)}, within)
		if err != nil {
			return false, err
		}
		blamed = blamed || took
	}
	return blamed, nil
}

func (b *blameSearch) examine(ctx context.Context, s span, within failure) (blamed bool, err error) {
	if s.size() == 1 && b.origins[s.first] != unexamined {
		return b.origins[s.first] == failedAlone, nil
	}
	if b.gaveUp == "" && !b.budget.take() {
		b.gaveUp = "the search for the guilty cases reached its bound"
	}
	if b.gaveUp != "" {
		b.failUnexamined(s, within)
		return true, nil
	}
	if s.size() == 1 {
		err = b.tryAlone(ctx, s.first)
		if err == nil && b.goodProcesses == 0 {
			err = b.sample(ctx)
		}
		return b.origins[s.first] == failedAlone, err
	}
	limits := b.limitsWithin(within)
	o, err := b.runSpan(ctx, s, limits)
	switch {
	case err != nil || o.Verdict == 0:
		return false, err
	case o.Verdict == within.Verdict && limits != b.task.Settings.Limits:
		return b.split(ctx, s, within) // cut short, so a lead and not yet a failure
	}
	return b.narrow(ctx, failure{o, s})
}

// limitsWithin shortens the limit that a failure ran into, so that one endless
// case costs the full limit once more and not at every halving. What passes
// under these passes under the real ones, and only the real ones decide a verdict.
func (b *blameSearch) limitsWithin(f failure) model.Limits {
	limits := b.task.Settings.Limits
	switch f.Verdict {
	case model.TLE:
		patience := max(limits.Time/32, 4*b.slowest, 100*time.Millisecond)
		limits.Time, limits.Wall = min(limits.Time, patience), min(limits.Wall, 2*patience)
	case model.OLE:
		limits.OutputMB = 1
	}
	return limits
}

func (b *blameSearch) tryAlone(ctx context.Context, i int) error {
	r, endedWell, err := b.runAlone(ctx, b.batch.File, &b.batch.Cases[i])
	b.results[i] = r
	if err != nil {
		return err
	}
	if endedWell {
		b.origins[i], b.cleared[i] = answeredAlone, true
		b.noteGoodProcess(r.Process.Wall, 1)
	} else {
		b.origins[i] = failedAlone
		b.examined, b.failedCases = b.examined+1, b.failedCases+1
	}
	return nil
}

// sample tries cases from all over the batch until the program gets through one, and gives up if it never does.
func (b *blameSearch) sample(ctx context.Context) error {
	left := b.effort.sampling.start()
	for _, i := range rand.New(rand.NewPCG(1, 1)).Perm(len(b.results)) {
		if b.origins[i] != unexamined {
			continue
		}
		if !left.take() {
			break
		}
		if err := b.tryAlone(ctx, i); err != nil || b.goodProcesses > 0 {
			return err
		}
	}
	b.gaveUp = fmt.Sprintf("the program failed on all %d cases that were tried alone", b.failedCases)
	return nil
}

func (b *blameSearch) failUnexamined(s span, within failure) {
	for i := s.first; i < s.end; i++ {
		if b.origins[i] != unexamined {
			continue
		}
		run := span{i, i}
		for run.end < s.end && b.origins[run.end] == unexamined {
			run.end++
		}
		b.failSpan(run, within, "this case was not examined alone, because "+b.gaveUp)
	}
}

// failSpan gives the cases of a span the verdict of a failure, unless they have failed by themselves.
func (b *blameSearch) failSpan(s span, f failure, reason string) {
	share := shareOf(f.Outcome, f.size())
	share.Message = fmt.Sprintf("%s, in a batch of %d (cases %d-%d); %s",
		f.Message, f.size(), b.batch.Cases[f.first].No, b.batch.Cases[f.end-1].No, reason)
	for i := s.first; i < s.end; i++ {
		b.failCase(i, share)
	}
}

func (b *blameSearch) failCase(i int, share model.Result) {
	b.cleared[i] = false
	if r := &b.results[i]; !r.Verdict.Failed() {
		share.Output = r.Output
		*r, b.origins[i] = share, failedWithGroup
	}
}

// rerunCleared gives all the cleared cases to one process. They were cleared in small
// groups, and a case that failed alone may have hidden a fault that only a large one shows.
func (b *blameSearch) rerunCleared(ctx context.Context) error {
	var places []int
	rest := Batch{File: b.batch.File}
	for i, cleared := range b.cleared {
		if cleared {
			places, rest.Cases = append(places, i), append(rest.Cases, b.batch.Cases[i])
		}
	}
	if len(places) < 2 {
		return nil
	}
	again := make([]model.Result, len(places))
	o, err := b.runGroup(ctx, rest, b.task.Settings.Limits, again)
	if err != nil {
		DiscardOutputs(again)
		return err
	}
	share := shareOf(o, len(places))
	share.Message = fmt.Sprintf("%s, when the %d cases that had run well in smaller groups ran together", o.Message, len(places))
	for n, i := range places {
		switch r := &b.results[i]; {
		case r.Verdict.Failed():
			process.Discard(again[n].Output)
		case o.Verdict != 0:
			b.failCase(i, share)
		default:
			process.Discard(r.Output)
			*r, b.origins[i] = again[n], answeredInGroup
		}
	}
	return nil
}

// retryWrong runs alone the cases that were wrong among others, to tell a wrong
// method from state left over between cases. It changes only their messages.
func (b *blameSearch) retryWrong(ctx context.Context) error {
	left := b.effort.retrying.start()
	for i := range b.results {
		r := &b.results[i]
		if r.Verdict != model.WA || b.origins[i] != answeredInGroup {
			continue
		}
		if !left.take() {
			r.Message += " (not tried alone)"
			continue
		}
		again, _, err := b.runAlone(ctx, b.batch.File, &b.batch.Cases[i])
		process.Discard(again.Output)
		if err != nil {
			return err
		}
		if again.Verdict == model.AC {
			r.Message += "; wrong in its batch but right alone: is state left over between cases?"
		}
	}
	return nil
}
