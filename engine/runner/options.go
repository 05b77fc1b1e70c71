package runner

import (
	"runtime"

	"pzl/importer"
	"pzl/internal/process"
	"pzl/store/model"
	"pzl/store/report"
)

// Options say what Run is to judge.
type Options struct {
	// Target is a stored set's name, or else a path to import first. "./x" is always a path.
	Target string
	// Import says how to read a path. Its Judging also revises a stored set.
	Import importer.ImportOptions
	// Engines are each NAME, NAME@VERSION, [NAME=]FILE or [NAME=]git:REV:PATH. With none and no
	// Folder, the package's own solutions run, or else the kind's newest built-in.
	Engines []string
	Folder  string       // run every solution below it, too
	Cases   string       // a list for report.SelectCases, such as "1-100", "failed" or "secret/*"; empty for all
	Limits  model.Limits // for these runs only, in place of the set's
	Reuse   bool         // take over the results that a version has under the same terms
	Isolate bool         // give each case its own process
	Note    string
	// Params reach a program as environment variables, and as {NAME} in its arguments. Each combination of their values gets a run.
	Params []Param
	// Repeat, unless 0, is how many runs each combination gets, with PZL_SEED from 1.
	Repeat int
	// StopEarly takes the cases in a shuffled order, and stops a run once it is shown to be worse than the previous
	// version's, or than the best of its sweep. Against names another run to beat, as for report.PickRuns.
	StopEarly bool
	Against   string
	Control

	again bool // a watch has made a run already
}

// Param is a parameter with the values to try.
type Param struct {
	Name   string
	Values []string
}

// Control says where and how cases are judged. It is no part of a run's terms, so a resumed run may have another.
type Control struct {
	Jobs     int // cases or batches at once; 0 for all cores
	FailFast bool
	Cluster  *Cluster // nil to judge on this machine
	Build    string   // the version of this program, which runs record
	// Sandbox confines every program and build, here and on workers. A run that began confined is resumed so.
	Sandbox model.Sandbox
	Events
}

// Events report what happens. Any may be nil. Warn, Notify, Progress and Scoring may be called from any goroutine.
type Events struct {
	Warn   func(message string)
	Notify func(message string)
	// Imported and Edited say that Run read its target from a path, or revised the stored one. Chosen then gives the set.
	Imported func(importer.Imported)
	Edited   func(model.Revision)
	Chosen   func(model.Revision)
	Started  func(Start)
	// Progress is told the verdicts so far whenever they grow.
	Progress func(model.Tally)
	// Scoring is told of a scored set's run now and then, with a comparison so far, which is nil if there is no earlier version.
	Scoring func(model.Run, *report.Comparison)
	// Finished is told each outcome as it comes. Its error ends the work.
	Finished func(Outcome) error
}

// Start is an engine that is about to be given its cases. Under StopEarly, that happens to one run several times.
type Start struct {
	Label       string // with its arguments and parameters
	Engine      model.EngineVersion
	RunID       int64 // 0 when blessing
	Done, Cases int64
	MoreToCome  bool // the same call has other runs to make, which resuming this one does not
	// Workers describes who is at work, for a progress line. It is nil in a local run.
	Workers func() string
}

// Outcome is a finished run, or one of a folder's or a package's solutions that could not be run.
type Outcome struct {
	Label string // name@version, or the file of a solution that has no version
	Run   model.Run
	Err   error // why there is no Run
	// Promise is what the set's package says of this solution, if the run has gone far enough to tell.
	// Breach is empty if that holds, and otherwise says how it does not.
	Promise *model.Promise
	Breach  string
	// AmongRivals says that the engines are different people's solutions, and not steps of one history.
	AmongRivals bool
	// OneOfMany says that the run is part of a sweep, or has more repeats to follow.
	OneOfMany bool

	excused bool // it ran some of the cases, and failed only as its package allows
}

// Failed reports whether something is amiss. A solution that its package says is wrong may be wrong.
func (o Outcome) Failed() bool {
	if o.Promise != nil {
		return o.Breach != ""
	}
	return o.Err != nil || o.Run.Tally.Failed() > 0 && !o.excused || o.Run.Grade.Verdict == model.JE
}

func (c Control) withDefaults() Control {
	if c.Jobs <= 0 {
		c.Jobs = runtime.NumCPU()
	}
	c.Sandbox = process.Resolved(c.Sandbox)
	c.Warn, c.Notify, c.Progress, c.Started = orIgnore(c.Warn), orIgnore(c.Notify), orIgnore(c.Progress), orIgnore(c.Started)
	c.Imported, c.Edited, c.Chosen = orIgnore(c.Imported), orIgnore(c.Edited), orIgnore(c.Chosen)
	if c.Finished == nil {
		c.Finished = func(Outcome) error { return nil }
	}
	return c
}

func orIgnore[T any](callback func(T)) func(T) {
	if callback == nil {
		return func(T) {}
	}
	return callback
}
