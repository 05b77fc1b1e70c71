package report

import (
	"cmp"
	"math"
	"slices"
	"time"

	"pzl/engine/registry"
	"pzl/store/model"
)

// sameTerms reports whether every one of the runs was under these terms.
func sameTerms(terms model.Terms, runs ...model.Run) bool {
	return !slices.ContainsFunc(runs, func(run model.Run) bool { return run.Terms().Unlike(terms) != 0 })
}

// side is what is needed of a run to read one of its outcomes.
type side struct {
	terms    model.Terms
	mayShare bool // the kind lets a program take many cases at once
	// batched says that a program got many cases at once. Then no process took longer than the whole run, which is all that is known.
	batched bool
	whole   time.Duration
	seeds   []int // of its repeats, in order
}

func sideOf(run model.Run) side {
	rules, err := registry.Rules(run.Revision.Kind)
	mayShare := err != nil || rules.Traits().ManyPerProcess // of another program's kind, nothing is known
	return side{
		run.Terms(), mayShare, mayShare && !run.Engine.Builtin && !run.Isolated,
		slices.MaxFunc(repeatsOf(run), func(a, b model.Run) int { return cmp.Compare(a.Time, b.Time) }).Time, seedsOf(run),
	}
}

// holdsUnder reports whether an outcome would have been the same under other limits, as far as its measurements tell.
func (s side) holdsUnder(o *model.Outcome, other model.Limits) bool {
	own := s.terms.Limits
	switch o.Verdict {
	case model.TLE:
		return other.Time <= own.Time && other.Wall <= own.Wall
	case model.MLE, model.RE: // the stack and some heaps are sized by the memory limit
		return other.MemoryMB <= own.MemoryMB
	case model.OLE:
		return other.OutputMB <= own.OutputMB
	}
	cpu, wall := o.Time, o.Wall
	if o.Repeats != nil {
		cpu = o.Repeats.MaxTime
	}
	if s.batched {
		cpu, wall = s.whole, s.whole
	}
	return (other.Time >= own.Time || cpu <= other.Time) && (other.Wall >= own.Wall || wall <= other.Wall) &&
		(other.MemoryMB >= own.MemoryMB || o.MemoryKB <= other.MemoryMB<<10) && other.OutputMB >= own.OutputMB
}

// pairing sets the outcomes of a later run against those of an earlier one.
type pairing struct {
	before, after side
	alike         bool // all their cases were under the same terms
}

func pair(before, after model.Run) pairing {
	return pairing{sideOf(before), sideOf(after), sameTerms(before.Terms(), after)}
}

// describe fills in how one case differs. Unless the runs are alike, the outcomes must have their terms.
func (p *pairing) describe(d *Difference, before, after *model.Outcome, scale Scale) {
	d.Before, d.After, d.Unlike, d.Delta = *before, *after, 0, 0
	if !p.alike {
		d.Unlike = p.before.terms.Of(before.Terms).Unlike(p.after.terms.Of(after.Terms))
		if p.before.holdsUnder(before, p.after.terms.Limits) || p.after.holdsUnder(after, p.before.terms.Limits) {
			d.Unlike &^= model.OtherLimits
		}
	}
	was, is := &p.before.terms.Limits, &p.after.terms.Limits
	d.CutOff = (was.Time != is.Time || was.Wall != is.Wall) && (timedOut(before) || timedOut(after))
	d.Change, d.Compares = classify(before, after, d.Unlike)
	if d.Change != Regressed && (before.Repeats != nil || after.Repeats != nil) {
		p.bySeed(d)
	}
	if d.Compares {
		d.Delta = max(-math.MaxFloat64, min(scale.Value(after)-scale.Value(before), math.MaxFloat64))
	}
}

func timedOut(o *model.Outcome) bool {
	return slices.ContainsFunc(eachOf(o), func(repeat model.Outcome) bool { return repeat.Verdict == model.TLE })
}

// bySeed looks behind the worst verdicts: a failure on one seed is not to hide a new one, or an unchecked result, on another.
func (p *pairing) bySeed(d *Difference) {
	before := eachOf(&d.Before)
	for i, after := range eachOf(&d.After) {
		at := slices.Index(p.before.seeds, p.after.seeds[i])
		if at < 0 {
			continue
		}
		change, compares := classify(&before[at], &after, d.Unlike)
		if change == Regressed {
			d.Change, d.Compares = Regressed, true
			return
		}
		d.Compares = d.Compares && compares
	}
}

// classify says how a case changed, and whether its two results can show which version did better.
func classify(before, after *model.Outcome, unlike model.Mismatch) (_ Change, compares bool) {
	was, is := before.Verdict, after.Verdict
	switch {
	case unlike.Has(model.OtherInput | model.OtherLimits):
		return TermsChanged, false
	case before.Busy || after.Busy:
		return Changed, false
	// No checker is asked about a crash, so it needs no answer and stands under any.
	case is.Crashed() && (was == model.AC || was == model.Unjudged):
		return Regressed, true
	case was.Crashed() && is == model.AC:
		return Fixed, true
	case was.Crashed() && is.Failed():
	case unlike.Has(model.OtherChecker | model.OtherFlags):
		return TermsChanged, false
	case unlike.Has(model.OtherAnswer):
		return AnswerChanged, false
	case was == model.AC && is == model.WA:
		return Regressed, true
	case was == model.WA && is == model.AC:
		return Fixed, true
	}
	change := Unchanged
	if was != is || before.Score != after.Score || before.OutputHash != after.OutputHash || passedShare(before) != passedShare(after) {
		change = Changed
	}
	// Two equal outputs are as good as each other even unjudged. A JE is the checker's fault, and says nothing.
	unjudged := was == model.Unjudged || is == model.Unjudged
	return change, was != model.JE && is != model.JE && (!unjudged || change == Unchanged)
}
