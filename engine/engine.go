// Package engine says what a puzzle kind and a built-in engine version are.
// Each kind lives in a folder below it and is listed in engine/registry.
//
// Inputs and answers pass through here in a kind's canonical text: one spelling
// for each puzzle, whatever the file looked like, with no final newline.
package engine

import (
	"context"
	"io"

	"pzl/engine/picture"
	"pzl/store/model"
)

// Kind is how one problem is checked and drawn. All its methods are safe for concurrent use.
type Kind interface {
	Name() string
	// Draw pictures one step of a scene. A step out of range, or negative, means the last.
	Draw(scene Scene, step int) picture.Drawing
}

// Puzzle is a Kind whose files pzl understands. The generic kind is not one; see RulesOf.
type Puzzle interface {
	Kind
	Traits() Traits

	// Recognize reports whether the files are plainly of this kind, even if broken in places.
	Recognize(samples []Sample) bool
	// Read streams the cases of a judge file, each with its answer if src has answers.
	Read(src Source) Reader
	// AppendCase appends a case as a program reads it, final newline included.
	AppendCase(dst, input []byte, order string) []byte
	// Generate writes a valid judge file. The same options always give the same file.
	Generate(w io.Writer, options GenOptions) error

	// NewSolver returns a built-in version, from 1 to len(Traits().Versions), for one goroutine's use.
	NewSolver(version int) Solver
	// Filter solves a judge file as a contestant's program would. Bad cases end it with a *model.FaultList.
	Filter(ctx context.Context, version int, src Source, w io.Writer) error

	// Check judges one case's output. A nil answer means that none is known.
	Check(input, answer, output []byte) Judgement
	// Expand turns a Judgement's Kept back into the canonical text of an answer.
	Expand(input, kept []byte) []byte
}

// Traits are the facts about a puzzle that the rest of pzl acts on.
type Traits struct {
	Objective model.Objective
	// Opaque says that a case is a file's bytes, which only a checker can judge. RulesOf sets it.
	Opaque bool
	// Versions describes each built-in version in a few words; the first is @1.
	Versions []string
	// Orders lists the field orders its files come in, the default first; nil if there is only one.
	Orders []string
	// ManyPerProcess says that a program reads many cases and prints one token for each.
	ManyPerProcess bool
	// IgnoresAnswers says that Check judges an output by the input alone.
	IgnoresAnswers bool
	// Slow says that a built-in version may take a noticeable time on a single case.
	Slow bool
	// Terminator ends an input file.
	Terminator string
	// AnswerSeparator stands between the answers of an answer file, after the newline.
	AnswerSeparator string
}

// OwnCheck is how the puzzle reads an answer.
func (t Traits) OwnCheck() model.OwnCheck {
	switch {
	case t.Opaque:
		return model.ReadsTokens
	case t.IgnoresAnswers:
		return model.ReadsNever
	default:
		return model.ReadsBytes
	}
}

// Sample is the start of an input file and of its answer file, for telling its kind.
type Sample struct {
	Input, Answer []byte // Answer is nil without an answer file
	Cut           bool   // one of the files goes on
}

// Source is a judge file and, optionally, its answers.
type Source struct {
	Name       string
	Input      io.Reader
	AnswerName string
	Answers    io.Reader // may be nil
	Order      string    // empty to tell it from the file
	Warn       func(message string)
}

// Reader streams cases.
type Reader interface {
	// Next fills in c's Line, Input, Answer and HasAnswer, valid until the next call.
	// It returns io.EOF at the end. After a *model.Fault, the bad case and its answer
	// have been passed over and reading may go on; any other error is final.
	Next(c *model.Case) error
	// Order is the file's field order, known once Next has returned a case.
	Order() string
}

// GenOptions steer Generate. A zero field takes the kind's default; one that the kind has no use for is an error.
type GenOptions struct {
	Count      int64
	Seed       uint64
	Rows, Cols int
	Order      string
	Height     int
	Pieces     int
	Bag        bool // deal pieces from shuffled bags of all seven
}

// Solver is a built-in engine version.
type Solver interface {
	// Solve appends the output that a program would print for one case. It leaves the input as it is, and keeps neither slice.
	Solve(ctx context.Context, dst, input []byte) ([]byte, error)
}

// Judgement is what a puzzle or a checker decides about one output. Only a puzzle sets Kept and Placements.
type Judgement struct {
	Verdict    model.Verdict // AC, WA or Unjudged; JE from a checker that failed
	Message    string
	HasScore   bool
	Score      float64
	Kept       []byte // the output as the archive keeps it; may alias the output
	Placements []model.Placement
}

// Scene is what there is to draw. A generic case's bytes may be only the start of long files.
type Scene struct {
	Input     []byte
	Answer    []byte
	HasAnswer bool
	Output    []byte // as kept
	HasOutput bool
	Accepted  bool
	Cut       bool // some of the bytes above stop short
	// Difference is what the set's checker makes of a generic output. If it is nil, no checker has been consulted.
	Difference *Difference
}

// Difference is where a checker stopped in the answer and in the output. A text in which it gives no place has nil.
type Difference struct{ Answer, Output *Place }

// Place is a piece of a text that may be too long to hold.
type Place struct {
	Around       []byte // the piece with some kilobytes on each side, as far as the text has them
	Start, End   int    // of the piece in Around; equal at the end of the text
	Line, Column int64  // at which Around starts, from 1; columns count bytes
}
