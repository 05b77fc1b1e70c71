package model

import (
	"cmp"
	"slices"
	"time"
)

// Objective says how a set ranks engine versions.
type Objective string

// The objectives.
const (
	Exact    Objective = "exact" // by accepted cases
	Maximise Objective = "max"
	Minimise Objective = "min"
)

// Scored reports whether versions rank by score.
func (o Objective) Scored() bool { return o == Maximise || o == Minimise }

// RankBy says how a scored set's cases add up.
type RankBy string

// The rankings. The empty one is ByTotal.
const (
	ByTotal    RankBy = "total"    // the scores as they are
	ByRelative RankBy = "relative" // each as a share of its case's best
	ByLog      RankBy = "log"      // their logarithms, which is to rank by the geometric mean
)

// Rankings lists them.
func Rankings() []RankBy { return []RankBy{ByTotal, ByRelative, ByLog} }

// Check refuses an unknown ranking.
func (r RankBy) Check() error {
	if r != "" && !slices.Contains(Rankings(), r) {
		return Unknown("ranking", string(r), []string{string(ByTotal), string(ByRelative), string(ByLog)})
	}
	return nil
}

// Limits bound each process of a user's program. A zero field is unset.
type Limits struct {
	Time     time.Duration `json:"time_ns,omitempty"` // CPU time
	Wall     time.Duration `json:"wall_ns,omitempty"`
	MemoryMB int64         `json:"memory_mb,omitempty"` // MiB
	OutputMB int64         `json:"output_mb,omitempty"` // MiB
}

// Check refuses a negative limit.
func (l Limits) Check() error {
	if l.Time < 0 || l.Wall < 0 || l.MemoryMB < 0 || l.OutputMB < 0 {
		return Inputf("a limit cannot be negative; leave it at 0 for the default")
	}
	return nil
}

// Or fills the unset limits from fallback.
func (l Limits) Or(fallback Limits) Limits {
	return Limits{
		Time:     cmp.Or(l.Time, fallback.Time),
		Wall:     cmp.Or(l.Wall, fallback.Wall),
		MemoryMB: cmp.Or(l.MemoryMB, fallback.MemoryMB),
		OutputMB: cmp.Or(l.OutputMB, fallback.OutputMB),
	}
}

// WithDefaults fills the unset limits. Wall time leaves room for a busy machine.
func (l Limits) WithDefaults() Limits {
	l = l.Or(Limits{Time: 10 * time.Second, MemoryMB: 1024, OutputMB: 256})
	return l.Or(Limits{Wall: 2*l.Time + time.Second})
}

// Method is how a checker decides. Archives store these names, so they never change.
type Method string

// The checker methods.
const (
	CheckDefault Method = ""        // the kind's own check; tokens for a generic set
	CheckTokens  Method = "tokens"  // Args are the flags of the Kattis default validator
	CheckLines   Method = "lines"   // line by line, as lists of tokens
	CheckExact   Method = "exact"   // byte for byte
	CheckStock   Method = "stock"   // Args[0] names one of testlib's stock checkers, such as "rcmp4"
	CheckTestlib Method = "testlib" // Program input output answer
	CheckKattis  Method = "kattis"  // Program input answer feedback/ Args... < output
	CheckBOCA    Method = "boca"    // Program output answer input
	CheckScorer  Method = "scorer"  // Program input output, printing "Score = N"
	CheckCMS     Method = "cms"     // Program input answer output, printing a share from 0 to 1
	CheckTester  Method = "tester"  // only an interactor: Program COMMAND ARG... < input > output, printing "Score = N"
	CheckMissing Method = "missing" // the package's checker is absent or malformed; Reason says how
)

// Checker is how a set's outputs are judged.
type Checker struct {
	Method  Method   `json:"method,omitempty"`
	Args    []string `json:"args,omitempty"`
	Program *Program `json:"program,omitempty"`
	Reason  string   `json:"reason,omitempty"`
}

// Settings is everything about a revision other than its cases.
type Settings struct {
	Title     string    `json:"title,omitempty"`
	Format    string    `json:"format,omitempty"` // the package format it came from, such as "kattis"
	Objective Objective `json:"objective"`
	AllowZero bool      `json:"allow_zero,omitempty"` // a scorer's "Score = 0" is a valid output
	// FullMarks is the score of a plain acceptance, in a set without Scoring; 0 if not known.
	FullMarks float64 `json:"full_marks,omitempty"`
	Limits    Limits  `json:"limits"`
	Checker   Checker `json:"checker"`
	Protocol
	Scoring *Scoring `json:"scoring,omitempty"`
	// RankBy, Features, which names the first tokens of each input, and Vetting are no part of the terms.
	RankBy   RankBy   `json:"rank_by,omitempty"`
	Features []string `json:"features,omitempty"`
	Vetting  *Vetting `json:"vetting,omitempty"`
	// Unsupported says why the set cannot be run at all.
	Unsupported string `json:"unsupported,omitempty"`
	// Notes name what the package asks for and pzl does not apply.
	Notes []string `json:"notes,omitempty"`
}

// Protocol is how a set's solutions are built and run, where that is more than one process from stdin to stdout.
type Protocol struct {
	// Interactor talks to the solution. A Kattis one gives the verdict; a testlib one writes what the checker then judges.
	Interactor Checker `json:"interactor,omitzero"`
	Passes     int     `json:"passes,omitempty"` // the most that a Kattis validator may ask for; 0 for one
	// InputFile and OutputFile are names in the solution's folder; empty for stdin and stdout.
	InputFile   string        `json:"input_file,omitempty"`
	OutputFile  string        `json:"output_file,omitempty"`
	CheckerTime time.Duration `json:"checker_time_ns,omitempty"` // of a checker or interactor; 0 for the default
	// Included are files, such as a grader, that are built with each solution of their Language. One with
	// none is for the languages that have no entry. Its Main, unless empty, replaces the solution's.
	Included []*Program `json:"included,omitempty"`
	// OwnRecursionLimit leaves Python's limit as it is, where pzl would raise it.
	OwnRecursionLimit bool `json:"own_recursion_limit,omitempty"`
}

// Choices are the settings that a user gave by flag. They outlast later imports.
// A nil or zero field was not chosen.
type Choices struct {
	Objective Objective `json:"objective,omitempty"`
	AllowZero *bool     `json:"allow_zero,omitempty"`
	FullMarks *float64  `json:"full_marks,omitempty"`
	Limits    Limits    `json:"limits"`
	Checker   *Checker  `json:"checker,omitempty"`
	// CheckerFile is the absolute path of the checker's program, which later imports read again. It is in no digest.
	CheckerFile string `json:"checker_file,omitempty"`
	// Interactor and InteractorFile are like the two above. The zero Checker, and an empty name, undo a package's.
	Interactor     *Checker  `json:"interactor,omitempty"`
	InteractorFile string    `json:"interactor_file,omitempty"`
	InputFile      *string   `json:"input_file,omitempty"`
	OutputFile     *string   `json:"output_file,omitempty"`
	RankBy         RankBy    `json:"rank_by,omitempty"`
	Features       *[]string `json:"features,omitempty"`
	// Validators replace a package's. An empty list undoes that.
	Validators *[]ChosenValidator `json:"validators,omitempty"`
	// Solutions says that later imports take the package's solutions too.
	Solutions bool `json:"solutions,omitempty"`
	// OwnChecker and OwnInteractor drop an earlier choice, so that the package's applies again.
	OwnChecker    bool `json:"-"`
	OwnInteractor bool `json:"-"`
}

// Or fills what was not chosen from earlier choices.
func (c Choices) Or(earlier Choices) Choices {
	if c.Checker == nil && !c.OwnChecker {
		c.Checker, c.CheckerFile = earlier.Checker, earlier.CheckerFile
	}
	if c.Interactor == nil && !c.OwnInteractor {
		c.Interactor, c.InteractorFile = earlier.Interactor, earlier.InteractorFile
	}
	c.InputFile, c.OutputFile = cmp.Or(c.InputFile, earlier.InputFile), cmp.Or(c.OutputFile, earlier.OutputFile)
	c.Objective = cmp.Or(c.Objective, earlier.Objective)
	c.AllowZero, c.FullMarks = cmp.Or(c.AllowZero, earlier.AllowZero), cmp.Or(c.FullMarks, earlier.FullMarks)
	c.RankBy, c.Features = cmp.Or(c.RankBy, earlier.RankBy), cmp.Or(c.Features, earlier.Features)
	c.Validators = cmp.Or(c.Validators, earlier.Validators)
	c.Limits = c.Limits.Or(earlier.Limits)
	c.Solutions = c.Solutions || earlier.Solutions
	return c
}

// With returns the settings with a user's choices laid over them.
func (s Settings) With(c Choices) Settings {
	s.Objective = cmp.Or(c.Objective, s.Objective, Exact)
	s.RankBy, s.Features = cmp.Or(c.RankBy, s.RankBy), *cmp.Or(c.Features, &s.Features)
	s.Limits = c.Limits.Or(s.Limits)
	s.AllowZero, s.FullMarks = *cmp.Or(c.AllowZero, &s.AllowZero), *cmp.Or(c.FullMarks, &s.FullMarks)
	s.Checker, s.Interactor = *cmp.Or(c.Checker, &s.Checker), *cmp.Or(c.Interactor, &s.Interactor)
	s.InputFile, s.OutputFile = *cmp.Or(c.InputFile, &s.InputFile), *cmp.Or(c.OutputFile, &s.OutputFile)
	if c.Validators != nil && len(*c.Validators) > 0 {
		s.Vetting = s.Vetting.with(*c.Validators)
	}
	return s
}
