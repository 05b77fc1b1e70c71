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

// spending is an allowance in use.
type spending struct {
	allowance
	began time.Time
	used  int
}

func (a allowance) start() *spending { return &spending{allowance: a, began: time.Now()} }

// take reports whether another process may start. The first few may, however slow the program is.
func (s *spending) take() bool {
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

// standing is how a case got its result.
type standing uint8

const (
	unexamined standing = iota
	inGroup             // answered in a process with others
	alone               // answered in a process of its own
	guilty              // failed a process of its own
	condemned           // shares the verdict of a group that failed
)

// inquiry finds out what each case of one batch deserves.
type inquiry struct {
	*Judge
	batch    Batch
	results  []model.Result
	standing []standing
	cleared  []bool // it was in a process that ended well, and in no group that was condemned
	budget   *spending
	gaveUp   string        // why the narrowing has stopped, once it has
	sound    int           // processes that have ended well
	slowest  time.Duration // wall time of those that did
	examined int           // cases that have a result
	guilty   int

	failedGroups, inFailedGroups int // groups with no guilty case, and their cases
}

// runTogether gives the whole batch to one process, as a judge does, and then apportions any blame.
func (j *Judge) runTogether(ctx context.Context, batch Batch, results []model.Result) error {
	q := &inquiry{Judge: j, batch: batch, results: results, standing: make([]standing, len(results)), cleared: make([]bool, len(results))}
	whole := span{0, len(results)}
	o, err := q.runSpan(ctx, whole, j.task.Settings.Limits)
	if err == nil && o.Verdict != 0 {
		q.budget = j.effort.narrowing.start()
		_, err = q.explain(ctx, failure{o, whole})
	}
	if err == nil && q.sound > 1 {
		err = q.reunite(ctx)
	}
	if err != nil {
		return err
	}
	return q.retryWrong(ctx)
}

func (q *inquiry) runSpan(ctx context.Context, s span, limits model.Limits) (process.Outcome, error) {
	o, err := q.runGroup(ctx, Batch{File: q.batch.File, Cases: q.batch.Cases[s.first:s.end]}, limits, q.results[s.first:s.end])
	if err == nil && o.Verdict == 0 {
		q.noteSound(o.Process.Wall, s.size())
		for i := s.first; i < s.end; i++ {
			q.standing[i], q.cleared[i] = inGroup, true
		}
	}
	return o, err
}

func (q *inquiry) noteSound(wall time.Duration, cases int) {
	q.sound, q.slowest, q.examined = q.sound+1, max(q.slowest, wall), q.examined+cases
}

// explain narrows a failure down. If no part of it fails, the group as a whole
// is at fault, and its cases share the verdict. Either way the failure stands.
func (q *inquiry) explain(ctx context.Context, f failure) (blamed bool, err error) {
	if blamed, err = q.split(ctx, f.span, f); blamed || err != nil {
		return true, err
	}
	q.condemn(f.span, f, "no case fails alone")
	// A program that reads only its first case fails every pair, and 16 of them say as much as 2,000.
	q.failedGroups, q.inFailedGroups = q.failedGroups+1, q.inFailedGroups+f.size()
	if q.failedGroups == 16 && q.inFailedGroups+q.guilty >= q.examined {
		q.gaveUp = "the program kept failing on groups in which no case fails alone"
	}
	return true, nil
}

// split examines the parts of a span that lies within a failure, and reports whether any took blame.
func (q *inquiry) split(ctx context.Context, s span, within failure) (blamed bool, err error) {
	step := (s.size() + 1) / 2
	// Where most small groups fail, halving them only adds processes.
	if s.size() <= 8 && q.guilty*8 > q.examined {
		step = 1
	}
	for first := s.first; first < s.end; first += step {
		took, err := q.examine(ctx, span{first, min(first+step, s.end)}, within)
		if err != nil {
			return false, err
		}
		blamed = blamed || took
	}
	return blamed, nil
}

func (q *inquiry) examine(ctx context.Context, s span, within failure) (blamed bool, err error) {
	if s.size() == 1 && q.standing[s.first] != unexamined {
		return q.standing[s.first] == guilty, nil
	}
	if q.gaveUp == "" && !q.budget.take() {
		q.gaveUp = "the search for the guilty cases reached its bound"
	}
	if q.gaveUp != "" {
		q.abandon(s, within)
		return true, nil
	}
	if s.size() == 1 {
		if err = q.tryAlone(ctx, s.first); err == nil && q.sound == 0 {
			err = q.sample(ctx)
		}
		return q.standing[s.first] == guilty, err
	}
	limits := q.limitsWithin(within)
	o, err := q.runSpan(ctx, s, limits)
	switch {
	case err != nil || o.Verdict == 0:
		return false, err
	case o.Verdict == within.Verdict && limits != q.task.Settings.Limits:
		return q.split(ctx, s, within) // cut short, so a lead and not yet a failure
	}
	return q.explain(ctx, failure{o, s})
}

// limitsWithin shortens the limit that a failure ran into, so that one endless
// case costs the full limit once more and not at every halving. What passes
// under these passes under the real ones, and only the real ones convict.
func (q *inquiry) limitsWithin(f failure) model.Limits {
	limits := q.task.Settings.Limits
	switch f.Verdict {
	case model.TLE:
		patience := max(limits.Time/32, 4*q.slowest, 100*time.Millisecond)
		limits.Time, limits.Wall = min(limits.Time, patience), min(limits.Wall, 2*patience)
	case model.OLE:
		limits.OutputMB = 1
	}
	return limits
}

func (q *inquiry) tryAlone(ctx context.Context, i int) error {
	r, sound, err := q.runAlone(ctx, q.batch.File, &q.batch.Cases[i])
	q.results[i] = r
	if err != nil {
		return err
	}
	if sound {
		q.standing[i], q.cleared[i] = alone, true
		q.noteSound(r.Process.Wall, 1)
	} else {
		q.standing[i] = guilty
		q.examined, q.guilty = q.examined+1, q.guilty+1
	}
	return nil
}

// sample tries cases from all over the batch until the program gets through one, and gives up if it never does.
func (q *inquiry) sample(ctx context.Context) error {
	budget := q.effort.sampling.start()
	for _, i := range rand.New(rand.NewPCG(1, 1)).Perm(len(q.results)) {
		if q.standing[i] != unexamined {
			continue
		}
		if !budget.take() {
			break
		}
		if err := q.tryAlone(ctx, i); err != nil || q.sound > 0 {
			return err
		}
	}
	q.gaveUp = fmt.Sprintf("the program failed on all %d cases that were tried alone", q.guilty)
	return nil
}

func (q *inquiry) abandon(s span, within failure) {
	for i := s.first; i < s.end; i++ {
		if q.standing[i] != unexamined {
			continue
		}
		run := span{i, i}
		for run.end < s.end && q.standing[run.end] == unexamined {
			run.end++
		}
		q.condemn(run, within, "this case was not examined alone, because "+q.gaveUp)
	}
}

// condemn gives the cases of a span the verdict of a failure, unless they have failed by themselves.
func (q *inquiry) condemn(s span, f failure, reason string) {
	share := shareOf(f.Outcome, f.size())
	share.Message = fmt.Sprintf("%s, in a batch of %d (cases %d-%d); %s",
		f.Message, f.size(), q.batch.Cases[f.first].No, q.batch.Cases[f.end-1].No, reason)
	for i := s.first; i < s.end; i++ {
		q.convict(i, share)
	}
}

func (q *inquiry) convict(i int, share model.Result) {
	q.cleared[i] = false
	if r := &q.results[i]; !r.Verdict.Failed() {
		share.Output = r.Output
		*r, q.standing[i] = share, condemned
	}
}

// reunite gives all the cleared cases to one process. They were cleared in small
// groups, and a guilty case may have hidden a fault that only a large one shows.
func (q *inquiry) reunite(ctx context.Context) error {
	var places []int
	rest := Batch{File: q.batch.File}
	for i, cleared := range q.cleared {
		if cleared {
			places, rest.Cases = append(places, i), append(rest.Cases, q.batch.Cases[i])
		}
	}
	if len(places) < 2 {
		return nil
	}
	again := make([]model.Result, len(places))
	o, err := q.runGroup(ctx, rest, q.task.Settings.Limits, again)
	share := shareOf(o, len(places))
	share.Message = fmt.Sprintf("%s, when the %d cases that had run well in smaller groups ran together", o.Message, len(places))
	for n, i := range places {
		switch r := &q.results[i]; {
		case err != nil || r.Verdict.Failed():
			process.Discard(again[n].Output)
		case o.Verdict != 0:
			q.convict(i, share)
		default:
			process.Discard(r.Output)
			*r, q.standing[i] = again[n], inGroup
		}
	}
	return err
}

// retryWrong runs alone the cases that were wrong among others, to tell a wrong
// method from state left over between cases. It changes only their messages.
func (q *inquiry) retryWrong(ctx context.Context) error {
	budget := q.effort.retrying.start()
	for i := range q.results {
		r := &q.results[i]
		if r.Verdict != model.WA || q.standing[i] != inGroup {
			continue
		}
		if !budget.take() {
			r.Message += " (not tried alone)"
			continue
		}
		again, _, err := q.runAlone(ctx, q.batch.File, &q.batch.Cases[i])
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
