package runner

import (
	"slices"
	"time"

	"pzl/store/model"
)

// CheckReport is what Check found out about a problem.
type CheckReport struct {
	Set model.Revision
	// Flaws has the gravest first, and those of one kind together.
	Flaws []Flaw
	// Validators names those that ran.
	Validators []string
	// Inputs are to pass the validators, and InvalidInputs to fail one.
	Inputs, InvalidInputs Passed
	// Answers are to pass the checker. Junk counts the tests on which it is to reject both empty and junk output.
	Answers, Junk, OutputExamples Passed
	// Solutions are those that ran, each with its file as its Label if it has one.
	Solutions []Outcome
	Timing    Timing
	// Ran counts the times that a program was given a test, Reused those that an earlier result stood in for that,
	// and Rejudged those that a new checker was given a solution's earlier output.
	Ran, Reused, Rejudged int64
}

// Ready reports whether nothing is at fault, and nothing went unchecked that no problem can do without.
func (r CheckReport) Ready() bool {
	return !slices.ContainsFunc(r.Flaws, func(f Flaw) bool { return f.Severity == Fault || f.Severity == Missing })
}

// Passed counts the files that were tried, and those of them that did as they should.
type Passed struct{ Count, Of int64 }

// Place is a test or an example. Files are named from the set's own folder.
type Place struct {
	File string
	Case int64 // 0 for an example, or for a whole file of many cases
}

// Flaw is one thing that is wrong with a problem, or that could not be checked.
type Flaw struct {
	Kind     FlawKind
	Severity Severity
	Place           // zero if it concerns no one test
	Subject  string // the validator or the solution, or the file that an input repeats
	Detail   string // what a program said, or why it could not
	RunID    int64
	Time     time.Duration // of the solution, in a flaw of the time limit
}

// Severity says what a flaw means for the problem.
type Severity string

// The severities, from the gravest. The first two make a problem not ready.
const (
	Fault     Severity = "fault"
	Missing   Severity = "missing" // a whole part of the check could not be made
	Unchecked Severity = "unchecked"
	Warning   Severity = "warning"
)

// FlawKind says what sort of thing was found.
type FlawKind string

// The kinds of flaw.
const (
	FlawOldImport FlawKind = "old_import" // the set has nothing of what its package gives for checking
	FlawStale     FlawKind = "stale"      // the stored set is not what its files now say
	FlawUnread    FlawKind = "unread"

	FlawNoValidator       FlawKind = "no_validator"
	FlawValidatorUnusable FlawKind = "validator_unusable"
	FlawValidatorFailed   FlawKind = "validator_failed"
	FlawInputRejected     FlawKind = "input_rejected"
	FlawInvalidAccepted   FlawKind = "invalid_input_accepted"
	FlawJunkInputAccepted FlawKind = "junk_input_accepted"
	FlawRespelled         FlawKind = "respelled" // validators got a built-in kind's spelling of the files
	FlawDuplicate         FlawKind = "duplicate_input"

	FlawNoAnswer        FlawKind = "no_answer"
	FlawCheckerUnusable FlawKind = "checker_unusable"
	FlawCheckerFailed   FlawKind = "checker_failed"
	FlawAnswerRejected  FlawKind = "answer_rejected"
	FlawEmptyAccepted   FlawKind = "empty_output_accepted"
	FlawJunkAccepted    FlawKind = "junk_output_accepted"
	FlawValidRejected   FlawKind = "valid_output_rejected"
	FlawWrongAccepted   FlawKind = "invalid_output_accepted"

	FlawNoSolution       FlawKind = "no_accepted_solution"
	FlawSolutionUnusable FlawKind = "solution_unusable"
	FlawPromiseBroken    FlawKind = "promise_broken"
	FlawNoPromise        FlawKind = "no_promise"

	FlawNoLimit     FlawKind = "no_time_limit"
	FlawLimitTight  FlawKind = "time_limit_tight"
	FlawLimitOdd    FlawKind = "time_limit_no_multiple"
	FlawMarginThin  FlawKind = "margin_thin"
	FlawBusyMachine FlawKind = "busy_machine" // a too-slow solution timed out only while it waited for a core
)

// Timing is how the time limit stands to the solutions.
type Timing struct {
	// Limit is the one that the solutions were held to. Unless it is Stated, it is ByRule or, failing that, the default.
	Limit  time.Duration
	Stated bool
	// Rule is the package's if OwnRule, and otherwise pzl's advice. ByRule is the limit that it gives, or 0 if that is not known.
	Rule    model.TimeRule
	OwnRule bool
	ByRule  time.Duration
	// Slowest is among the solutions that must be in time, and Fastest among those that must not. Either may be nil.
	Slowest, Fastest *Timed
}

// Timed is a solution's time on its slowest test.
type Timed struct {
	Solution string
	Place
	RunID int64
	Time  time.Duration
	Over  bool // it was stopped at Time
}
