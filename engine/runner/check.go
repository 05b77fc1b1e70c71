package runner

import (
	"cmp"
	"context"
	"slices"
	"sync"

	"pzl/importer"
	"pzl/internal/process"
	"pzl/store"
	"pzl/store/model"
)

// CheckOptions say which problem Check is to look at.
type CheckOptions struct {
	// Target and Import are as in Options, except that a set's name that is also the path it came from is read again.
	Target string
	Import importer.ImportOptions
	// Engines and Folder give solutions beside the package's own. They must be accepted, except for those
	// of Folder that lie in a folder called wrong_answer, time_limit_exceeded or run_time_error.
	Engines []string
	Folder  string
	Limits  model.Limits // for this check only, in place of the set's
	Fresh   bool         // reuse nothing
	// Of Control, FailFast has no effect, and a Cluster gets only the solutions.
	Control
}

// Check finds out whether a problem is ready for a contest: it tries the inputs on the validators, the answers
// on the checker, the solutions on their promises, and the time limit on its rule. A flaw is no error.
// The solutions' runs are recorded, and all that an earlier check found is reused where it still holds.
// The archive may be nil if CheckOptions.Import can create it.
func Check(ctx context.Context, archive *store.Store, options CheckOptions) (CheckReport, error) {
	options.Control = options.withDefaults()
	if err := cmp.Or(options.Limits.Check(), process.CheckSandbox(options.Sandbox)); err != nil {
		return CheckReport{}, err
	}
	c := &check{options: options}
	if err := c.open(ctx, archive); err != nil {
		return CheckReport{}, err
	}
	defer c.close()
	// A mistyped engine should not wait for the validators.
	solutions, err := c.gatherSolutions(ctx)
	if err == nil {
		err = c.surveyTests(ctx)
	}
	if err == nil {
		err = c.checkInputs(ctx)
	}
	if err == nil {
		err = c.checkJudging(ctx, solutions)
	}
	// What was found before an interrupt is worth the moment that it takes to write.
	if err := cmp.Or(err, c.memo.keep(context.WithoutCancel(ctx), c.archive, c.set)); err != nil {
		return CheckReport{}, err
	}
	c.countWork(c.memo.ran, c.memo.reused, 0)
	sortFlaws(c.report.Flaws)
	return c.report, nil
}

// check is one call of Check. Its session has the options of whichever run is next.
type check struct {
	*session
	options  CheckOptions
	settings model.Settings
	vetting  *model.Vetting // never nil
	files    []model.FileSpan
	rules    setRules
	memo     *memo

	unbuiltOwn, unbuiltInFolder []Outcome

	mutex  sync.Mutex // guards the report while tests are tried side by side
	report CheckReport
}

func (c *check) open(ctx context.Context, archive *store.Store) error {
	archive, set, err := c.find(ctx, archive)
	if err != nil {
		return err
	}
	c.report.Set = set
	if c.settings, err = archive.Settings(ctx, set); err != nil {
		return err
	}
	c.flagNotes()
	c.vetting = cmp.Or(c.settings.Vetting, &model.Vetting{})
	if c.files, err = archive.Files(ctx, set); err != nil {
		return err
	}
	if c.rules, err = rulesOfSet(set); err != nil {
		return err
	}
	if c.memo, err = newMemo(ctx, archive, set, c.options.Sandbox, c.options.Fresh); err != nil {
		return err
	}
	control := c.options.Control
	control.FailFast, control.Scoring, control.Finished = false, nil, func(Outcome) error { return nil }
	c.session, err = newSession(ctx, archive, set, Options{Reuse: !c.options.Fresh, Note: "check", Control: control})
	return err
}

// isOldImport reports whether the set is of a package that was read before pzl kept its validators.
func (c *check) isOldImport() bool {
	return c.settings.Vetting == nil && slices.Contains([]string{"kattis", "polygon", "library-checker"}, c.settings.Format)
}

func (c *check) newProcessRunner() *process.Runner { return &process.Runner{Sandbox: c.Sandbox} }

func (c *check) flag(flaw Flaw) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	c.report.Flaws = append(c.report.Flaws, flaw)
}

// count records how one file did.
func (c *check) count(passed *Passed, flaws []Flaw) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	c.report.Flaws = append(c.report.Flaws, flaws...)
	passed.Of++
	if len(flaws) == 0 {
		passed.Count++
	}
}

// sortFlaws keeps the kinds in the order in which a problem is built up, since a flaw often causes those after it.
func sortFlaws(flaws []Flaw) {
	severities := []Severity{Fault, Missing, Unchecked, Warning}
	kinds := []FlawKind{
		FlawOldImport, FlawStale, FlawUnread,
		FlawNoValidator, FlawValidatorUnusable, FlawValidatorFailed, FlawInputRejected, FlawInvalidAccepted, FlawJunkInputAccepted, FlawRespelled, FlawDuplicate,
		FlawNoAnswer, FlawCheckerUnusable, FlawCheckerFailed, FlawAnswerRejected, FlawEmptyAccepted, FlawJunkAccepted, FlawValidRejected, FlawWrongAccepted,
		FlawNoSolution, FlawSolutionUnusable, FlawPromiseBroken, FlawNoPromise, FlawNoLimit, FlawLimitTight, FlawLimitOdd, FlawMarginThin, FlawBusyMachine,
	}
	slices.SortStableFunc(flaws, func(a, b Flaw) int {
		return cmp.Or(slices.Index(severities, a.Severity)-slices.Index(severities, b.Severity), slices.Index(kinds, a.Kind)-slices.Index(kinds, b.Kind),
			cmp.Compare(a.Case, b.Case), cmp.Compare(a.File, b.File), cmp.Compare(a.Subject, b.Subject))
	})
}
