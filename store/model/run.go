package model

import (
	"cmp"
	"slices"
	"sort"
	"strings"
	"time"
)

// Status is where a run stands.
type Status string

// The statuses. Only a complete run stands for its version.
const (
	Running     Status = "running"
	Complete    Status = "complete"
	Partial     Status = "partial"
	Interrupted Status = "interrupted"
)

// Run is one engine version over one revision.
type Run struct {
	ID        int64
	Revision  Revision
	Engine    EngineVersion
	Status    Status
	StartedAt time.Time
	Limits    Limits
	Isolated  bool
	Selection Selection
	Jobs      int
	Host      string
	Build     string
	GitCommit string
	Note      string
	Params    Vars
	Seed      int // which repeat it is, from 1; 0 if it was not repeated
	Seeds     int // how many repeats were asked for with it
	// Ambient names the environment variables that its source or its build reads and that were set, other than Params. Their values are not known.
	Ambient []string
	// Sandbox is on only if every program that had a part in its results was confined.
	Sandbox Sandbox
	Stopped string // why it was stopped early, until it is resumed
	// RescoredFrom is the run that made its outputs, if it only scored them again. That may have been removed since.
	RescoredFrom int64
	// Workers has "host:id" for each worker with a result in the run, "" for the run's own process,
	// and "host:" for an earlier process whose results it has taken over.
	Workers []string
	Totals
	// Grade is that of the whole problem, in a complete run of a set with Scoring.
	Grade Grade
	// Batches are needed to start a run with reuse, if its program gets many cases at once. They are not stored.
	Batches []BatchSpan
	// Repeats, unless nil, are the runs of all seeds, for whose mean this one of them stands. Package report fills them in.
	Repeats []Run
}

// Label is the version with all that it was given, such as "sol@2 --fast T=5".
func (r Run) Label() string {
	words := []string{r.Engine.Label(), r.Engine.Args, r.Params.String()}
	for _, name := range r.Ambient {
		words = append(words, name+"=?")
	}
	return strings.Join(slices.DeleteFunc(words, func(word string) bool { return word == "" }), " ")
}

// SameEntrant reports whether two runs are of one version with the same parameters.
func (r Run) SameEntrant(other Run) bool {
	return r.Engine.ID == other.Engine.ID && r.Params.Equal(other.Params) && slices.Equal(r.Ambient, other.Ambient)
}

// Finished reports whether the run has a result for every case that it was to have.
func (r Run) Finished() bool {
	return r.Status == Complete || r.Status == Partial && r.Tally.Total() >= r.Selection.Count(r.Revision.Cases)
}

// BatchSpan is the cases that one process is given.
type BatchSpan struct {
	First, Last, Cases int64 // a selection may leave gaps between the two
	Digest             int64
}

// Compare orders runs by when they started. Numbers do not, since a merge brings in older runs.
// A run that scores another's outputs again comes straight after it.
func (r Run) Compare(other Run) int {
	return cmp.Or(r.StartedAt.Compare(other.StartedAt), cmp.Compare(cmp.Or(r.RescoredFrom, r.ID), cmp.Or(other.RescoredFrom, other.ID)), cmp.Compare(r.ID, other.ID))
}

// Hosts lists the machines whose times are in the run.
func (r Run) Hosts() []string {
	if len(r.Workers) == 0 {
		return []string{r.Host}
	}
	hosts := make([]string, len(r.Workers))
	for i, worker := range r.Workers {
		host, _, _ := strings.Cut(worker, ":")
		hosts[i] = cmp.Or(host, r.Host)
	}
	slices.Sort(hosts)
	return slices.Compact(hosts)
}

// OnlyRejected reports whether a checker program was asked and accepted nothing. A broken checker looks so too.
func (r Run) OnlyRejected() bool {
	s := r.Revision.Settings
	return (s.Checker.Program != nil || s.Interactor.Program != nil) && r.Tally[WA] > 0 && r.Tally[AC] == 0
}

// Totals sum up a run's results.
type Totals struct {
	Tally        Tally
	Reused       int64
	Scored       int64 // results that have a score
	Score        float64
	LowestScore  float64
	HighestScore float64
	Time         time.Duration
	MaxTime      time.Duration // of the slowest case
	SlowestCase  int64         // its number, or 0 if no time was measured
	MemoryKB     int64         // the highest peak
	Placements   int64
	// Checksum covers each result's case, verdict, score and output: two runs with the same one did the same.
	Checksum int64
}

// RunFilter narrows a list of runs. Zero fields match all.
type RunFilter struct {
	SetID      int64
	EngineName string
	Version    string
	Status     Status
}

// StoredResult is a result with its case's place. It has no Placements.
type StoredResult struct {
	Result
	File       string
	Line       int64
	ReusedFrom int64
}

// ResultFilter narrows a run's results.
type ResultFilter struct {
	Verdicts []Verdict // empty for all
	After    int64     // only cases with a higher number
}

// Outcome is as much of a result as a comparison needs.
type Outcome struct {
	CaseID   int64
	CaseNo   int64
	Verdict  Verdict
	HasScore bool
	Score    float64
	Time     time.Duration
	// OutputHash tells outputs apart where the verdict leaves them open: WA and UNJUDGED.
	OutputHash uint64
	// Busy marks a TLE that the machine's load may have caused.
	Busy bool
	// Stitched marks a result that was reused with no record of the batch that it came from.
	Stitched bool
	// Repeats is nil unless this is the outcome of several: their worst verdict, the mean of the scores that there are, and their mean time.
	Repeats *Repeats

	// The rest is filled in only on request, as it costs a second look-up.
	Terms      CaseTerms
	InputBytes int64
	Wall       time.Duration
	MemoryKB   int64
}

// Repeats is what else is known of a case that was run with several seeds.
type Repeats struct {
	Passed  float64   // the share that were accepted
	Scores  []float64 // of those
	MaxTime time.Duration
	Each    []Outcome // in order of seed
}

// FileSpan is a file with the numbers of its cases.
type FileSpan struct {
	File
	First, Last int64
}

// FileOf finds the file that holds a case, among all of its revision's.
func FileOf(files []FileSpan, caseNo int64) *FileSpan {
	return &files[sort.Search(len(files)-1, func(i int) bool { return files[i].Last >= caseNo })]
}
