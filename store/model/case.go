package model

import (
	"bytes"
	"io"
	"os"
	"time"
)

// MaxInMemory is the size above which a Content lives in a file and the archive stores it in chunks.
const MaxInMemory = 1 << 20

// Content is the bytes of an input, an answer or an output: in memory, or in a file when large.
type Content struct {
	Bytes []byte
	Large *Large
}

// Large is a Content above MaxInMemory.
type Large struct {
	Size   int64
	Digest string // SHA-256 in hex; empty for an output that has not been stored yet
	Path   string // a file on this machine that holds the bytes; empty while they are only in the archive
}

// Size is the length in bytes.
func (c Content) Size() int64 {
	if c.Large != nil {
		return c.Large.Size
	}
	return int64(len(c.Bytes))
}

// Open streams the bytes. A large Content must have its Path.
func (c Content) Open() (io.ReadCloser, error) {
	if c.Large != nil {
		return os.Open(c.Large.Path)
	}
	return io.NopCloser(bytes.NewReader(c.Bytes)), nil
}

// File is one source file of a set, with what its cases have in common.
type File struct {
	Name        string   // slash-separated, relative to the imported path
	AnswerName  string   // empty if it came without answers
	Group       string   // a package's test group or the file's subfolder; may be empty
	Order       string   // the field order the file was written in, for kinds that have several
	CheckerArgs []string // added to the set's checker arguments for this file
	Extras
}

// Extras are what a package gives one test beside its input and answer. Archives store them as JSON.
type Extras struct {
	Args   []string      `json:"args,omitempty"`   // for the solution
	Files  []ProgramFile `json:"files,omitempty"`  // put in the solution's folder
	Worth  *Worth        `json:"worth,omitempty"`  // set for every case of a set with Scoring
	Sample bool          `json:"sample,omitempty"` // contestants see it, though its group does not say so
}

// IsZero reports whether there are none.
func (e Extras) IsZero() bool {
	return len(e.Args) == 0 && len(e.Files) == 0 && e.Worth == nil && !e.Sample
}

// Case is one puzzle. A built-in kind's input and answer are in its canonical
// text, without a final newline; a generic case's are the files' exact bytes.
type Case struct {
	ID        int64 // the same across revisions while the input is
	No        int64 // place in the revision, from 1
	Line      int64 // where it starts in its file, from 1
	Input     Content
	Answer    Content
	HasAnswer bool
}

// Result is what one engine version did on one case.
type Result struct {
	CaseID     int64
	CaseNo     int64
	Verdict    Verdict
	HasScore   bool
	Score      float64
	Time       time.Duration // CPU time; the cases of a batch share its time equally
	Output     Content
	Message    string // why it failed, or what the checker said
	Worker     string // empty in a local run
	Batch      int64  // the digest of the cases that the program got together with this one, or 0
	Process    *Process
	Metrics    Vars // what the program and its scorer said in lines such as "[DATA] steps = 7"
	Placements []Placement
}

// Process is what was measured of a user's program. The cases of a batch may share one.
type Process struct {
	Wall     time.Duration // shared equally, like Result.Time
	MemoryKB int64         // peak resident memory; 0 where it cannot be measured
	ExitCode int
	Signal   string // such as "SIGSEGV"; empty if the program exited by itself
	Stderr   []byte // the tail
	// Transcript is the start and the end of what it and an interactor said to each other, or of its passes.
	Transcript []byte
}

// Placement is one tetromino at rest: a tie of a tetris case, or a move of a game.
type Placement struct {
	Piece byte  // one of IOTSZLJ
	Turns uint8 // the fewest clockwise quarter turns that give the shape
	Col   uint8 // leftmost column, from 0 at the left wall
	Row   uint8 // lowest row, from 0 at the floor
	Lines uint8 // rows it completes
	Holes uint8 // holes it makes
}
