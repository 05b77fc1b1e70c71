package importer

import (
	"context"
	"errors"
	"io"
	"slices"

	"pzl/engine"
	"pzl/store/model"
)

// Summary counts what Read gave to the sink.
type Summary struct {
	Cases, Answered, Skipped int64
	Orders                   []string // the field orders met, for a kind that has several
}

// Read streams the cases into sink, whose errors it returns unchanged. Unless Options.SkipBad was set,
// bad cases end it with a *model.FaultList, and the caller discards what the sink has taken.
func (p *Problem) Read(ctx context.Context, sink model.CaseSink) (Summary, error) {
	r := &reader{Problem: p, sink: sink}
	for _, t := range p.contents.tests {
		err := t.stream(ctx, func(input, answer io.Reader) error {
			if p.rules.Traits().Opaque {
				return r.wholeFile(t, input, answer)
			}
			src := engine.Source{Name: t.input.shown, Input: input, Answers: answer, Order: p.order, Warn: p.warn}
			if answer != nil {
				src.AnswerName = t.answer.shown
			}
			return r.split(t, p.rules.Read(src))
		})
		switch {
		case ctx.Err() != nil:
			return r.summary, ctx.Err()
		case err != nil && len(r.faults.Faults) > 0:
			return r.summary, errors.Join(&r.faults, err)
		case err != nil:
			return r.summary, err
		case r.faults.More:
			return r.summary, &r.faults
		}
	}
	if r.summary.Cases == 0 && r.faults.Err() == nil {
		return r.summary, model.Inputf("%s: found no %s cases", p.shown, p.Kind)
	}
	return r.summary, r.faults.Err()
}

type reader struct {
	*Problem
	sink    model.CaseSink
	summary Summary
	faults  model.FaultList
}

func (r *reader) wholeFile(t test, input, answer io.Reader) error {
	if err := r.sink.File(t.File); err != nil {
		return err
	}
	r.count(answer != nil)
	return r.sink.WholeFile(input, answer)
}

func (r *reader) count(answered bool) {
	r.summary.Cases++
	if answered {
		r.summary.Answered++
	}
}

// split reads one judge file. The files notice an ended context at each block that is read, so this loop need not.
func (r *reader) split(t test, cases engine.Reader) error {
	var c model.Case
	started := false
	for {
		if err := cases.Next(&c); err != nil {
			bad, isFault := errors.AsType[*model.Fault](err)
			switch {
			case errors.Is(err, io.EOF):
				return nil
			case !isFault:
				return err
			case r.skipBad:
				r.summary.Skipped++
				r.warn("skipped " + bad.Error())
			case !r.faults.Add(bad):
				return nil
			}
			continue
		}
		if len(r.faults.Faults) > 0 {
			continue // the import has failed; only further faults are of use
		}
		if !started {
			started = true
			t.Order = cases.Order()
			if t.Order != "" && !slices.Contains(r.summary.Orders, t.Order) {
				r.summary.Orders = append(r.summary.Orders, t.Order)
			}
			if err := r.sink.File(t.File); err != nil {
				return err
			}
		}
		if err := r.sink.Case(&c); err != nil {
			return err
		}
		r.count(c.HasAnswer)
	}
}
