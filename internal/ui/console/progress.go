package console

import (
	"fmt"
	"os"
	"sync/atomic"
	"time"

	"github.com/vbauerster/mpb/v8"
	"github.com/vbauerster/mpb/v8/decor"

	"pzl/engine/runner"
	"pzl/internal/text/human"
	"pzl/internal/text/safetext"
	"pzl/internal/ui"
	"pzl/store/model"
	"pzl/store/report"
)

// progressBar shows a run's count, rate and time left on a terminal, and nothing elsewhere.
type progressBar struct {
	container *mpb.Progress
	bar       *mpb.Bar
	failed    atomic.Int64
	score     atomic.Pointer[string]
}

// StartProgress takes over stderr until StopProgress.
func (out *Console) StartProgress(run runner.Start) {
	out.startBar(run.Label, run.Done, run.Cases, run.Workers)
}

// startBar ends the line with what more gives, unless that is nil. A total of 0 is not known.
func (out *Console) startBar(title string, done, total int64, more func() string) {
	if !isTerminal(os.Stderr) {
		return
	}
	out.StopProgress()
	p, start := &progressBar{}, time.Now()
	status := func(s decor.Statistics) string {
		line := " " + human.Count(s.Current) + titleIf(total > 0, "/"+human.Count(total))
		if score := p.score.Load(); score != nil { // first, since a narrow terminal cuts the line
			line += ", " + safetext.Line(*score)
		}
		if rate := float64(s.Current-done) / time.Since(start).Seconds(); rate > 0 {
			left := time.Duration(float64(total-s.Current) / rate * float64(time.Second))
			line += fmt.Sprintf(", %s/s", human.Rate(rate)) + titleIf(total > 0, fmt.Sprintf(", %s left", left.Round(time.Second)))
		}
		if failed := p.failed.Load(); failed > 0 {
			line += ", " + human.Count(failed) + " failed"
		}
		if more != nil {
			line += ", " + safetext.Line(more())
		}
		return line
	}
	p.container = mpb.New(mpb.WithOutput(os.Stderr), mpb.WithWidth(16))
	// A total one too high keeps the bar from ending by itself, before stop.
	p.bar = p.container.AddBar(total+min(total, 1), mpb.PrependDecorators(decor.Name(safetext.Line(title))), mpb.AppendDecorators(decor.Any(status)))
	p.bar.SetCurrent(done)
	out.stderr.redirect(p.container)
	out.bar = p
}

// Progress moves the bar.
func (out *Console) Progress(tally model.Tally) {
	if p := out.bar; p != nil {
		p.failed.Store(tally.Failed())
		p.bar.SetCurrent(tally.Total())
	}
}

// LiveScore gives the callback that puts a run's score on the progress line, or nil where there is no such line.
func (out *Console) LiveScore() func(model.Run, *report.Comparison) {
	if !isTerminal(os.Stderr) {
		return nil
	}
	return func(run model.Run, c *report.Comparison) {
		if p := out.bar; p != nil && run.Scored > 0 {
			p.score.Store(new(ui.DescribeLive(run, c)))
		}
	}
}

// StopProgress removes the bar, if there is one.
func (out *Console) StopProgress() {
	if p := out.bar; p != nil {
		out.stderr.redirect(os.Stderr)
		p.bar.Abort(true)
		p.container.Wait()
		out.bar = nil
	}
}
