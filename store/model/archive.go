package model

import (
	"cmp"
	"slices"
	"sort"
	"strings"
	"time"
)

// ReadOptions are those that a set's files were read with. Later imports of the same path reuse them.
type ReadOptions struct {
	Order      string `json:"order,omitempty"`
	Answers    string `json:"answers,omitempty"`
	InputGlob  string `json:"input_glob,omitempty"`
	AnswerGlob string `json:"answer_glob,omitempty"`
}

// Revision is a set as it stood at one time.
type Revision struct {
	ID      int64
	SetID   int64
	SetName string
	Origin  string
	Reading ReadOptions
	Number  int64

	// ListID is equal for revisions that have the same cases and answers.
	ListID int64
	// Checksum covers the cases, their places and their answers, so it also matches a set that has changed and changed back.
	Checksum     int64
	Kind         string
	OwnCheck     OwnCheck
	SourceDigest string
	Cases        int64
	Answered     int64

	// Settings are those in force. Their programs have only a name and a language here, not their files.
	Settings      Settings
	CheckerDigest string
	// CasesDigest is equal for a set's revisions whose checkers see the same cases in the same order.
	CasesDigest uint64
	CreatedAt   time.Time
}

// Import is a set about to be stored.
type Import struct {
	// Name is the set to create or revise. If it is empty, the set that came from Origin
	// is revised or, failing that, the first free one of Names is created.
	Name    string
	Names   []string
	Origin  string
	Reading ReadOptions

	Kind         string
	OwnCheck     OwnCheck
	SourceDigest string
	Declared     Settings
	Chosen       Choices
	// Fill streams the cases. It is not called if the set already has this SourceDigest.
	Fill func(CaseSink) error
	// Solutions, unless nil, gives those that replace the set's own. They are stored with it, or nothing is.
	Solutions func(setName string) []NewSolution
}

// StoredCase is a case with its place in the archive.
type StoredCase struct {
	Case
	File      File
	BlessedBy string
}

// EngineVersion is a built-in or a kept program under its name.
type EngineVersion struct {
	ID        int64
	Name      string
	Version   string
	Language  string
	Builtin   bool
	Kept      bool
	Digest    string
	Origin    string
	GitCommit string
	CreatedAt time.Time
	// Recency is highest, among a name's versions, for the content that was given last.
	Recency int64
	// Superseded says that its file has had other content since, or may have, which is not on record as the latest.
	Superseded bool
}

// Label is name@version.
func (e EngineVersion) Label() string { return e.Name + "@" + e.Version }

// Compare orders versions by when they were first kept, in whichever archive.
func (e EngineVersion) Compare(other EngineVersion) int {
	return cmp.Or(e.CreatedAt.Compare(other.CreatedAt), cmp.Compare(e.ID, other.ID))
}

// FindVersion finds name@version or, for a bare name, the content that was last given under it.
// That need not be the highest version, since an edit may be undone.
func FindVersion(versions []EngineVersion, name string) (found EngineVersion, ok bool) {
	for _, version := range versions {
		if (version.Name == name || version.Label() == name) && (!ok || version.Recency > found.Recency) {
			found, ok = version, true
		}
	}
	return found, ok
}

// NewEngine is a program about to be kept.
type NewEngine struct {
	// Name is the engine to add a version to. If it is empty, that is the first of Names
	// that is free or has had a version from Origin.
	Name      string
	Names     []string
	Version   string // empty for the next number
	Origin    string
	GitCommit string
	Program   *Program // nil for a built-in
}

// NewSolution is one of a package's solutions, about to be kept.
type NewSolution struct {
	Engine  NewEngine
	Promise Promise
}

// Solution is one of a package's solutions, once kept.
type Solution struct {
	Engine  EngineVersion
	Promise Promise
}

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
	// Workers has "host:id" for each worker with a result in the run, "" for the run's own process,
	// and "host:" for an earlier process whose results it has taken over.
	Workers []string
	Totals
	// Grade is that of the whole problem, in a complete run of a set with Scoring.
	Grade Grade
	// Batches are needed to start a run with reuse, if its program gets many cases at once. They are not stored.
	Batches []BatchSpan
}

// BatchSpan is the cases that one process is given.
type BatchSpan struct {
	First, Last, Cases int64 // a selection may leave gaps between the two
	Digest             int64
}

// Compare orders runs by when they started. Numbers do not, since a merge brings in older runs.
func (r Run) Compare(other Run) int {
	return cmp.Or(r.StartedAt.Compare(other.StartedAt), cmp.Compare(r.ID, other.ID))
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
	MemoryKB     int64 // the highest peak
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

	// The rest is filled in only on request, as it costs a second look-up.
	Terms      CaseTerms
	InputBytes int64
	Wall       time.Duration
	MemoryKB   int64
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
