package judge

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"pzl/internal/checker"
	"pzl/internal/process"
	"pzl/store/model"
)

// wiring is how a solution and its interactor are joined.
type wiring int

const (
	relayedUnlessChatty wiring = iota
	relayed
	straight
)

var errChatty = errors.New("the exchange is too quick to relay")

// exchange is one meeting of a solution and its interactor.
type exchange struct {
	solution process.Outcome
	heard    checker.Finding // the interactor's verdict
	rejected bool            // and not merely given less than full marks
	// interactorFirst says that the interactor's end owed nothing to the solution's.
	interactorFirst bool
}

// interact runs one pass of an interactive case.
func (p *passes) interact(ctx context.Context, k checker.Case) (model.Result, error) {
	var x exchange
	_, err := p.runner.Schedule(p.session.CanRepeat(), func() (_ process.Outcome, err error) {
		if p.session.CanRepeat() {
			p.log, p.wiring = &transcript{}, relayedUnlessChatty
		} else if p.wiring == relayedUnlessChatty {
			p.wiring = relayed
		}
		x, err = p.meet(ctx, k)
		if errors.Is(err, errChatty) {
			p.log.remark("That was a first try. The judged one went over bare pipes, since the exchange is so long.")
			p.wiring = straight
			x, err = p.meet(ctx, k)
		}
		return x.solution, err
	})
	if err != nil {
		return model.Result{}, err
	}
	r := x.result(p.task.Settings.Limits)
	if p.wiring == straight && p.session.CanRepeat() && (r.Verdict == model.WA || r.Verdict == model.RE) {
		err = p.replay(ctx, k, r.Verdict)
	}
	return r, err
}

// replay gets the end of a long exchange that went wrong, which is the part that its author needs.
func (p *passes) replay(ctx context.Context, k checker.Case, verdict model.Verdict) error {
	again := *p
	again.log, again.wiring = &transcript{}, relayed
	again.log.remark("This is a second try, which ended the same. The judged one went over bare pipes, since the exchange is so long.")
	var x exchange
	_, err := p.runner.Schedule(false, func() (_ process.Outcome, err error) {
		x, err = again.meet(ctx, k)
		return x.solution, err
	})
	if err == nil && x.result(p.task.Settings.Limits).Verdict == verdict {
		p.log = again.log
	}
	return err
}

// result takes the first that applies: the interactor's failure, its rejection if it ended first, the solution's failure, its verdict.
func (x exchange) result(limits model.Limits) model.Result {
	r := x.solution.Result
	r.Metrics = process.MergeMetrics(r.Metrics, x.heard.Metrics)
	if x.heard.Verdict == model.JE || x.rejected && x.interactorFirst || r.Verdict == 0 {
		r.Verdict, r.Message, r.HasScore, r.Score = x.heard.Verdict, x.heard.Message, x.heard.HasScore, x.heard.Score
		r.Time = min(r.Time, limits.Time)
	}
	return r
}

// ending is what a process's Wait returned.
type ending struct {
	process.Outcome
	err error
}

func waitFor(p process.Process) <-chan ending {
	ended := make(chan ending, 1)
	go func() {
		o, err := p.Wait()
		ended <- ending{o, err}
	}()
	return ended
}

func (p *passes) connect(giveUp func()) (up, down *line, err error) {
	meter := &chatMeter{began: time.Now()}
	noter := func(speaker byte) func([]byte) {
		if p.wiring == straight {
			return nil
		}
		return func(text []byte) {
			p.log.add(speaker, text)
			if p.wiring == relayedUnlessChatty && meter.isChatty() {
				giveUp()
			}
		}
	}
	up, upErr := newLine(noter(fromSolution))
	down, err = newLine(noter(toSolution))
	return up, down, cmp.Or(upErr, err)
}

// meet starts both programs and waits for both.
func (p *passes) meet(ctx context.Context, k checker.Case) (x exchange, err error) {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	up, down, err := p.connect(func() { cancel(errChatty) })
	defer up.close()
	defer down.close()
	if err != nil {
		return x, err
	}
	spec, cleanUp, err := p.specFor(ctx, p.file, model.Content{}, p.task.Settings.Limits)
	if err != nil {
		return x, err
	}
	defer cleanUp()
	interactor, err := p.session.Start(ctx, k, process.Files{Stdin: up.hears, Stdout: down.speaks})
	if err != nil {
		return x, err
	}
	m := &meeting{up: up, down: down, interactor: interactor, interactorEnd: waitFor(interactor)}
	m.solution, err = p.program.Start(ctx, &p.runner, spec, process.Files{Stdin: down.hears, Stdout: up.speaks, Partner: interactor})
	if err != nil {
		interactor.Stop()
		<-m.interactorEnd
		return x, cmp.Or(context.Cause(ctx), p.explain(err))
	}
	m.hear = func(x *exchange, e ending) (err error) {
		x.heard, err = p.session.Heard(ctx, k, e.Outcome, e.err)
		x.rejected = !p.session.Accepted()
		return err
	}
	x, err = m.await(p.task.Settings.Limits)
	return x, cmp.Or(context.Cause(ctx), p.explain(err))
}

// meeting is a solution and its interactor while they run.
type meeting struct {
	up, down             *line // from the solution, and to it
	solution, interactor process.Process
	interactorEnd        <-chan ending
	hear                 func(*exchange, ending) error
}

func (m *meeting) await(limits model.Limits) (x exchange, err error) {
	var theirs, own ending
	solutionEnd := waitFor(m.solution)
	select {
	case theirs = <-m.interactorEnd:
		err = m.hear(&x, theirs)
		x.interactorFirst = true
		if !x.rejected && x.heard.Verdict != model.JE {
			m.down.hangUp()
			m.up.listenerEnded()
		} else {
			m.solution.Stop()
		}
		own = <-solutionEnd
	case own = <-solutionEnd:
		m.up.speakerEnded()
		m.down.listenerEnded()
		if own.Verdict != 0 {
			theirs, x.interactorFirst = m.endsUnprompted()
		}
		if !x.interactorFirst {
			m.up.hangUp()
			theirs = <-m.interactorEnd
		}
		err = m.hear(&x, theirs)
		if own.Blocked && !x.interactorFirst {
			own.Message = fmt.Sprintf("both sides were waiting when the wall time limit of %v ran out; "+
				"does the solution flush its output after each line?", limits.Wall)
		}
	}
	x.solution = own.Outcome
	return x, cmp.Or(own.err, err)
}

// endsUnprompted lets the interactor work through all that a failed solution has said, until it ends or can only
// wait for more. So a wrong answer followed by a crash gets the same verdict whichever program is the quicker.
func (m *meeting) endsUnprompted() (ending, bool) {
	// It must be idle at several looks in a row, since work may be passing from one of its processes to another.
	for idle, needed := 0, 100; idle < needed; idle++ {
		select {
		case e := <-m.interactorEnd:
			return e, true
		case <-time.After(time.Millisecond):
		}
		select {
		case <-m.up.drained:
			if needed > 3 {
				idle, needed = -1, 3
			}
		default:
		}
		if m.interactor.IsWorking() {
			idle = -1
		}
	}
	return ending{}, false
}
