package main

import (
	"fmt"
	"os"
	"sync/atomic"
	"time"

	"github.com/vbauerster/mpb/v8"
	"github.com/vbauerster/mpb/v8/decor"

	"pzl/internal/text/human"
	"pzl/internal/text/safetext"
	"pzl/store/model"
)

// progressBar shows a run's count, rate and time left on a terminal, and nothing elsewhere.
type progressBar struct {
	app       *app
	container *mpb.Progress
	bar       *mpb.Bar
	failed    atomic.Int64
}

// startProgress takes over the app's stderr until stop. Extra, unless nil, adds to the line.
func (a *app) startProgress(label string, done, total int64, extra func() string) *progressBar {
	p := &progressBar{app: a}
	if !isTerminal(os.Stderr) {
		return p
	}
	start := time.Now()
	status := func(s decor.Statistics) string {
		line := fmt.Sprintf(" %s/%s", human.Count(s.Current), human.Count(total))
		if rate := float64(s.Current-done) / time.Since(start).Seconds(); rate > 0 {
			left := time.Duration(float64(total-s.Current) / rate * float64(time.Second))
			line += fmt.Sprintf(", %s/s, %s left", human.Rate(rate), left.Round(time.Second))
		}
		if failed := p.failed.Load(); failed > 0 {
			line += ", " + human.Count(failed) + " failed"
		}
		if extra != nil {
			line += ", " + safetext.Line(extra())
		}
		return line
	}
	p.container = mpb.New(mpb.WithOutput(os.Stderr), mpb.WithWidth(30))
	// A total one too high keeps the bar from ending by itself, before stop.
	p.bar = p.container.AddBar(total+1, mpb.PrependDecorators(decor.Name(safetext.Line(label))), mpb.AppendDecorators(decor.Any(status)))
	p.bar.SetCurrent(done)
	a.stderr.redirect(p.container)
	return p
}

func (p *progressBar) update(tally model.Tally) {
	if p.bar != nil {
		p.failed.Store(tally.Failed())
		p.bar.SetCurrent(tally.Total())
	}
}

func (p *progressBar) stop() {
	if p.bar != nil {
		p.app.stderr.redirect(os.Stderr)
		p.bar.Abort(true)
		p.container.Wait()
	}
}
