package judge

import (
	"context"
	"io"

	"pzl/internal/checker"
	"pzl/internal/process"
	"pzl/store/model"
)

// passes is a case in which the solution meets an interactor, or is run several times, or both.
type passes struct {
	*Judge
	file    model.File
	session *checker.Session
	log     *transcript
	wiring  wiring
}

// runInPasses is the protocol of interactive and multi-pass problems.
func (j *Judge) runInPasses(ctx context.Context, batch Batch, results []model.Result) error {
	for i := range results {
		deciding := j.interactor
		if deciding == nil {
			deciding = j.checker
		}
		session, err := deciding.Begin()
		if err != nil {
			return err
		}
		p := &passes{Judge: j, file: batch.File, session: session, log: &transcript{}}
		results[i], err = p.run(ctx, &batch.Cases[i])
		_ = session.Close() // at worst a temporary folder stays
		if err != nil {
			return err
		}
	}
	return nil
}

// run gives the last pass's verdict and output, with the time and memory of the costliest.
func (p *passes) run(ctx context.Context, c *model.Case) (r model.Result, err error) {
	k := caseOf(&p.file, c, model.Content{})
	for pass := 1; ; pass++ {
		earlier := r
		process.Discard(earlier.Output)
		if p.interactor != nil {
			r, err = p.interact(ctx, k)
		} else {
			r, err = p.runAndValidate(ctx, k)
		}
		if err != nil {
			return r, err
		}
		if earlier.Process != nil {
			r.Time, r.Process.Wall = max(r.Time, earlier.Time), max(r.Process.Wall, earlier.Process.Wall)
			r.Process.MemoryKB = max(r.Process.MemoryKB, earlier.Process.MemoryKB)
		}
		r.Metrics = process.MergeMetrics(earlier.Metrics, r.Metrics)
		next, asked := p.session.NextPass()
		if !asked || r.Verdict != model.AC {
			break
		}
		k.Input = next
		p.log.remark("Pass %d", pass+1)
	}
	r.Process.Transcript = p.log.bytes()
	if p.task.Settings.Interactor.Method == model.CheckTestlib && r.Verdict == model.AC {
		err = p.checkWritten(ctx, c, &r)
	}
	p.needScore(&r)
	return r, err
}

func (p *passes) runAndValidate(ctx context.Context, k checker.Case) (model.Result, error) {
	o, err := p.runProgram(ctx, p.file, k.Input, p.task.Settings.Limits)
	if err != nil {
		return model.Result{}, err
	}
	r := o.Result
	p.note(toSolution, k.Input)
	p.note(fromSolution, r.Output)
	if r.Verdict != 0 {
		return r, nil
	}
	k.Output = r.Output
	found, err := p.session.Check(ctx, k)
	take(&r, found)
	return r, err
}

// note adds the start of a pass's input or output to the transcript.
func (p *passes) note(speaker byte, content model.Content) {
	file, err := content.Open()
	if err != nil {
		return // the pass itself reports that
	}
	defer file.Close()
	start, _ := io.ReadAll(io.LimitReader(file, transcriptKept/8))
	p.log.add(speaker, start)
	if rest := content.Size() - int64(len(start)); rest > 0 {
		p.log.remark("… and %d bytes more", rest)
	}
}

// checkWritten has the checker judge what a testlib interactor wrote, unless the interactor has settled the case.
func (p *passes) checkWritten(ctx context.Context, c *model.Case, r *model.Result) (err error) {
	if r.Output, err = p.session.Written(); err != nil {
		return err
	}
	settings := p.task.Settings
	nothingToCheck := settings.Checker.Method == model.CheckDefault && (!c.HasAnswer || r.Output.Size() == 0)
	if p.task.Blessing {
		r.Verdict = model.Unjudged
	}
	if p.task.Blessing || p.session.GavePoints() || nothingToCheck {
		return nil
	}
	withAnswer := *c
	withAnswer.HasAnswer = c.HasAnswer || settings.Checker.Program != nil // Polygon's are often empty
	return p.checkOpaque(ctx, &p.file, &withAnswer, r)
}
