package process

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"pzl/internal/text/human"
	"pzl/store/model"
)

// execution is a process in progress: what it is asked, and what is known of it so far.
type execution struct {
	Spec
	ctx      context.Context
	files    Files
	stdout   capture
	stderr   errorStream
	cpu      time.Duration
	process  model.Process
	overWall bool
	blocked  bool  // at the wall time limit
	fileSize int64 // of Spec.OutputFile
	// starvedFor is how long it waited for a core, if that can explain overWall.
	starvedFor time.Duration
	breach     breach
}

// breach is the verdict for going over one of the sandbox's bounds, or zero.
type breach struct {
	verdict model.Verdict
	message string
}

func newExecution(ctx context.Context, spec Spec, files Files) (*execution, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	if strings.ContainsRune(strings.Join(spec.Argv, "")+strings.Join(spec.Env, ""), 0) {
		return nil, &StartError{Path: spec.Argv[0], Err: errors.New("an argument or a variable holds a zero byte")}
	}
	spec.Limits = spec.Limits.WithDefaults()
	e := &execution{Spec: spec, ctx: ctx, files: files, stdout: capture{limit: mebibytes(spec.Limits.OutputMB)}}
	e.stderr.tail.size = cmp.Or(spec.StderrKept, stderrKept)
	return e, nil
}

// outcome sums up an execution that is over, given how the wait for it went.
func (e *execution) outcome(waitErr error) (o Outcome, err error) {
	if err := cmp.Or(e.ctx.Err(), waitErr); err != nil {
		e.stdout.discard()
		return o, err
	}
	e.process.Stderr = e.stderr.tail.bytes()
	measured := e.process // a copy, or the result would keep all of e in memory
	o.Time, o.Process, o.Metrics = e.cpu, &measured, e.stderr.metrics.finish()
	e.measureOutputFile()
	o.Verdict, o.Message = e.verdict()
	o.Blocked = e.blocked && !e.overOwnLimit() && e.starvedFor == 0
	o.starved = e.starvedFor > 0 && !e.overOwnLimit()
	if o.starved {
		o.Message += fmt.Sprintf("; %s, and it waited %v for a core", human.BusyMachine, e.starvedFor.Round(time.Millisecond))
	}
	o.Output, err = e.stdout.finish(o.Verdict == model.OLE || o.Verdict == model.TLE || e.OutputFile != "")
	if err != nil || e.OutputFile == "" || o.Verdict != 0 {
		return o, err
	}
	if _, err := os.Lstat(e.OutputFile); err != nil || e.fileSize == 0 && e.stdout.size > 0 {
		o.Verdict, o.Message = model.WA, wroteNothing+filepath.Base(e.OutputFile)+takenForOutput
		if e.stdout.size > 0 {
			o.Message += "; what it printed does not count"
		}
		return o, nil
	}
	o.Output, err = ReadOutput(e.OutputFile, e.Limits)
	return o, err
}

const wroteNothing, takenForOutput = "wrote nothing to ", ", which the set takes for the output"

// LeftNoOutputFile reports whether a result is that of a program that did not write its OutputFile.
// Its output is then what it printed instead. Archives keep no sign of this but the message, so its words must stay.
func LeftNoOutputFile(r *model.Result) bool {
	return r.Verdict == model.WA && strings.HasPrefix(r.Message, wroteNothing) && strings.Contains(r.Message, takenForOutput)
}

func (e *execution) measureOutputFile() {
	if e.OutputFile == "" {
		return
	}
	if info, err := os.Lstat(e.OutputFile); err == nil {
		e.fileSize = info.Size()
	}
}

func (e *execution) overOutput() bool { return e.stdout.over() || e.fileSize > e.stdout.limit }

// mebibytes converts a limit to bytes. An absurd one is as good as none, and must not overflow.
func mebibytes(n int64) int64 { return min(n, 1<<30) << 20 }

func (e *execution) overMemory() bool { return e.process.MemoryKB<<10 > mebibytes(e.Limits.MemoryMB) }

// overOwnLimit leaves out wall time, which others can use up.
func (e *execution) overOwnLimit() bool {
	return e.overOutput() || e.breach.verdict != 0 || e.overMemory() || e.cpu > e.Limits.Time
}

var signalMeanings = map[string]string{
	"SIGSEGV": " (invalid memory access)",
	"SIGBUS":  " (invalid memory access)",
	"SIGFPE":  " (arithmetic error, such as division by zero)",
	"SIGABRT": " (failed assertion or uncaught exception)",
}

func (e *execution) verdict() (model.Verdict, string) {
	p, limits := e.process, e.Limits
	failed := p.Signal != "" || p.ExitCode != 0
	switch {
	case e.overOutput():
		return model.OLE, fmt.Sprintf("printed more than the output limit of %d MB", limits.OutputMB)
	case e.breach.verdict != 0:
		return e.breach.verdict, e.breach.message
	case e.overMemory():
		return model.MLE, fmt.Sprintf("used more than the memory limit of %d MB", limits.MemoryMB)
	case e.cpu > limits.Time:
		return model.TLE, fmt.Sprintf("used more than the CPU time limit of %v", limits.Time)
	case e.overWall:
		return model.TLE, fmt.Sprintf("still running at the wall time limit of %v, after %v of CPU time", limits.Wall, e.cpu.Round(time.Millisecond))
	case failed && e.OutOfMemory != "" && strings.Contains(string(p.Stderr), e.OutOfMemory):
		return model.MLE, fmt.Sprintf("ran out of heap under the memory limit of %d MB", limits.MemoryMB)
	case p.Signal != "":
		return model.RE, "killed by " + p.Signal + signalMeanings[p.Signal]
	case failed:
		return model.RE, fmt.Sprintf("exit code %d", p.ExitCode)
	}
	return 0, ""
}
