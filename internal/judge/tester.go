package judge

import (
	"cmp"
	"context"

	"pzl/internal/checker"
	"pzl/internal/process"
	"pzl/store/model"
)

// runTester judges a case with a tester, which wants to start the solution itself and is given a stand-in.
// The result's output is the tester's.
func (p *passes) runTester(ctx context.Context, k checker.Case) (model.Result, error) {
	var (
		t testerRun
		x exchange
	)
	_, err := p.runner.Schedule(true, func() (_ process.Outcome, err error) {
		process.Discard(t.output)
		t = testerRun{passes: p, k: k}
		x, err = t.run(ctx)
		return x.solution, err
	})
	if err != nil {
		process.Discard(t.output)
		return model.Result{}, err
	}
	r := x.result(p.task.Settings.Limits)
	r.Output = t.output
	return r, nil
}

// testerRun is one attempt at a case with a tester.
type testerRun struct {
	*passes
	k       checker.Case
	standIn *process.StandIn
	output  model.Content // the tester's
	hung    bool          // the tester ran out of time
}

func (t *testerRun) run(ctx context.Context) (x exchange, err error) {
	if t.standIn, err = process.NewStandIn(); err != nil {
		return x, err
	}
	defer t.standIn.Close()
	tester, err := t.session.StartTester(ctx, t.k, t.standIn)
	if err != nil {
		return x, err
	}
	m := &meeting{interactor: tester, interactorEnd: waitFor(tester)}
	m.hear = func(x *exchange, e ending) (err error) {
		t.output, t.hung = e.Output, e.Verdict == model.TLE
		x.heard, err = t.session.Heard(ctx, t.k, e.Outcome, e.err)
		x.rejected = !t.session.Accepted()
		if e.Verdict == model.OLE {
			x.heard.Verdict, x.heard.Message = model.OLE, "the tester, which copies what the solution says, "+e.Message
		}
		return err
	}
	select {
	case <-t.standIn.Started:
		x, err = t.join(ctx, m)
		t.apportion(&x)
	case e := <-m.interactorEnd:
		err = m.hear(&x, e)
		x.solution.Process = &model.Process{}
		if x.heard.Verdict != model.JE {
			x.blameTester("the tester ended without starting the solution; it is run as: tester COMMAND ARG... < input")
		}
	}
	return x, cmp.Or(ctx.Err(), t.explain(err))
}

// join starts the solution on the tester's own pipes, and waits for both programs. Nothing is relayed, so there
// is no transcript: such solutions search until a clock says stop, and a relay would take from their score.
func (t *testerRun) join(ctx context.Context, m *meeting) (x exchange, err error) {
	m.down, m.up = straightLine(nil, t.standIn.In), straightLine(t.standIn.Out, process.ReadingEnd(t.standIn.Out))
	defer m.down.close()
	defer m.up.close()
	limits := t.task.Settings.Limits
	spec, cleanUp, err := t.specFor(ctx, t.file, model.Content{}, limits)
	if err == nil {
		defer cleanUp()
		m.solution, err = t.program.Start(ctx, &t.runner, spec, process.Files{Stdin: m.down.hears, Stdout: m.up.speaks, Partner: m.interactor})
	}
	if err != nil {
		m.interactor.Stop()
		t.output = (<-m.interactorEnd).Output
		return x, err
	}
	m.announce = func(own process.Outcome) { t.standIn.Exit(own.Verdict == 0) }
	return m.await(limits)
}

// apportion settles who is to blame, where a tester differs from other interactors.
func (t *testerRun) apportion(x *exchange) {
	switch {
	case t.standIn.StartedAgain():
		x.blameTester("the tester started the solution more than once")
	case x.heard.Verdict == model.JE && x.solution.Verdict != 0 && !x.interactorFirst && !t.hung:
		x.heard.Verdict = model.WA // testers give up with an exit code when their child fails, and that failure is the verdict
	}
}

func (x *exchange) blameTester(reason string) {
	x.heard.Verdict, x.heard.Message, x.heard.HasScore, x.heard.Score = model.JE, reason, false, 0
}
