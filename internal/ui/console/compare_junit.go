package console

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"pzl/internal/bitset"
	"pzl/internal/text/human"
	"pzl/internal/ui"
	"pzl/store"
	"pzl/store/model"
	"pzl/store/report"
)

// junitReasonsShown is how many of a suite's failures get their verdict's message, which costs a look-up each.
const junitReasonsShown = 1000

// JUnit prints a comparison as a test report, in which a test passes if it shows that nothing got worse. Unless gate
// is nil, the gate has its say in each conclusion. Each later run is set against the baseline alone, so that a case
// which a third run lacks hides no regression. The comparison that it returns is of all the runs.
func (out *Console) JUnit(ctx context.Context, archive *store.Store, runs []model.Run, options report.CompareOptions, gate *report.GateOptions) (*report.Comparison, error) {
	tests, err := newJUnitReport()
	if err != nil {
		return nil, err
	}
	defer tests.close()
	var all *report.Comparison
	if len(runs) != 2 {
		if all, err = report.Compare(ctx, archive, runs, options); err != nil {
			return nil, err
		}
	}
	for i := 1; i < len(runs); i++ {
		base, later := runs[0], runs[i]
		tests.startSuite(fmt.Sprintf("%s: %s against %s", later.Revision.SetName, nameRun(later), nameRun(base)), junitClass(later, runs[1:i]))
		pair := &junitPair{Console: out, archive: archive, tests: tests, base: base, later: later, gate: gateOfPair(gate, i)}
		if all != nil && all.Conclude(&all.Runs[i]) == report.Worse {
			pair.worseAmongAll = ui.Headline(all, &all.Runs[i])
		}
		c, err := pair.compare(ctx, options)
		if err != nil {
			return nil, err
		}
		all = cmp.Or(all, c)
	}
	return all, tests.writeTo(out)
}

func nameRun(run model.Run) string { return fmt.Sprintf("%s (run %s)", run.Label(), ui.RunIDs(run)) }

// junitClass has no version where it can do without, since CI systems follow a test from build to build by its class.
func junitClass(run model.Run, earlier []model.Run) string {
	if slices.ContainsFunc(earlier, func(other model.Run) bool { return other.Engine.Name == run.Engine.Name }) {
		return run.Revision.SetName + "." + nameRun(run)
	}
	return run.Revision.SetName + "." + run.Engine.Name
}

func gateOfPair(gate *report.GateOptions, later int) *report.GateOptions {
	if gate == nil || later >= len(gate.Names) {
		return gate
	}
	own := *gate
	own.Names = []string{gate.Names[0], gate.Names[later]}
	return &own
}

// junitPair makes the tests of one later run.
type junitPair struct {
	*Console
	archive     *store.Store
	tests       *junitReport
	base, later model.Run
	gate        *report.GateOptions
	// worseAmongAll is the headline, if the comparison of all the runs finds it worse. Other runs may hold a case's best score.
	worseAmongAll string

	files     []model.FileSpan
	explained int
}

func (p *junitPair) compare(ctx context.Context, options report.CompareOptions) (_ *report.Comparison, err error) {
	if p.files, err = p.archive.Files(ctx, p.later.Revision); err != nil {
		return nil, err
	}
	shared := bitset.New(p.later.Revision.Cases)
	options.Visit = func(_ int, d *report.Difference) error {
		shared.Add(d.After.CaseNo)
		test, err := p.caseTest(ctx, d)
		if err != nil {
			return err
		}
		return p.tests.addTest(test)
	}
	c, err := report.Compare(ctx, p.archive, []model.Run{p.base, p.later}, options)
	if err != nil {
		return nil, err
	}
	if c.Shared < p.later.Revision.Cases {
		if err := p.addUnshared(ctx, shared); err != nil {
			return nil, err
		}
	}
	conclusion, err := p.conclusionTest(ctx, c)
	if err != nil {
		return nil, err
	}
	return c, p.tests.addTest(conclusion)
}

func (p *junitPair) caseName(caseNo int64) string {
	return fmt.Sprintf("case %d (%s)", caseNo, model.FileOf(p.files, caseNo).Name)
}

func (p *junitPair) caseTest(ctx context.Context, d *report.Difference) (junitTest, error) {
	test := junitTest{name: p.caseName(d.After.CaseNo), time: d.After.Time}
	switch {
	case d.Change == report.Regressed:
		test.result, test.message = junitFailure, "regressed"
	case d.After.Verdict == model.JE:
		test.result, test.message = junitError, "not compared, as the checker failed"
	case !d.Compares:
		test.result, test.message = junitSkipped, "not compared, "+whyNotCompared(d)
	case d.After.Verdict.Failed(): // it is no regression, and no pass either
		test.result, test.message = junitSkipped, "fails in both runs"
	default:
		return test, nil
	}
	test.message += ": " + ui.DescribeOutcome(d.Before) + " → " + ui.DescribeOutcome(d.After)
	if test.result == junitSkipped || p.explained == junitReasonsShown {
		return test, nil
	}
	p.explained++
	for _, run := range append([]model.Run{p.later}, p.later.Repeats...) {
		result, err := p.archive.Result(ctx, run, d.After.CaseID)
		if err != nil {
			return test, err
		}
		if result != nil && result.Verdict == d.After.Verdict {
			show := p.Command("show", run.Revision.SetName, strconv.FormatInt(result.CaseNo, 10), "--run", strconv.FormatInt(run.ID, 10))
			test.details = strings.TrimSpace(ui.WithFlags(result.Message) + "\nLook closer: " + show)
			break
		}
	}
	return test, nil
}

func whyNotCompared(d *report.Difference) string {
	switch {
	case d.Change == report.AnswerChanged:
		return "as its answer changed"
	case d.Change == report.TermsChanged:
		return "as it had " + ui.DescribeMismatch(d.Unlike)
	case d.Before.Busy || d.After.Busy:
		return "as time ran out on a busy machine"
	case d.Before.Verdict == model.JE:
		return "as the checker failed"
	default:
		return "for lack of an answer"
	}
}

// addUnshared adds the cases of the later run's revision that the comparison has left out.
func (p *junitPair) addUnshared(ctx context.Context, shared bitset.Set) error {
	recorded := bitset.New(p.later.Revision.Cases)
	err := p.archive.Recorded(ctx, p.later, func(caseNo int64, _ bool) { recorded.Add(caseNo) })
	notRun, noBaseline := "not run by "+nameRun(p.later), "not compared, as "+nameRun(p.base)+" has no result for it"
	for caseNo := int64(1); caseNo <= p.later.Revision.Cases && err == nil; caseNo++ {
		if shared.Has(caseNo) {
			continue
		}
		test := junitTest{name: p.caseName(caseNo), result: junitSkipped, message: notRun}
		if recorded.Has(caseNo) {
			test.message = noBaseline
		}
		err = p.tests.addTest(test)
	}
	return err
}

func (p *junitPair) conclusionTest(ctx context.Context, c *report.Comparison) (junitTest, error) {
	later := &c.Runs[1]
	test := junitTest{name: "conclusion", message: ui.Headline(c, later)}
	var lines []string
	for _, fact := range ui.Facts(c, later) {
		lines = append(lines, fact.Topic+": "+fact.Text)
	}
	lines = append(lines, ui.Notes(c)...)
	for _, warning := range ui.Warnings(c) {
		lines = append(lines, "Warning: "+warning+".")
	}
	var clearance report.Clearance
	if p.gate != nil {
		var err error
		if clearance, err = report.Gate(ctx, p.archive, []model.Run{p.base, p.later}, *p.gate); err != nil {
			return test, err
		}
		if remark := ui.GateRemark(c, clearance); remark != "" {
			lines = append(lines, remark)
		}
		for _, doubt := range clearance.Doubts {
			lines = append(lines, "Not checked: "+ui.DescribeDoubt(doubt, p.Command))
		}
	}
	test.details = strings.Join(lines, "\n")
	compared := c.Shared - later.Delta.Uncompared
	switch conclusion := c.Conclude(later); {
	case conclusion == report.Worse || conclusion == report.Mixed:
		test.result = junitFailure
	case p.worseAmongAll != "":
		test.result, test.message = junitFailure, "Among all the runs compared, "+p.worseAmongAll
	case clearance.Regression:
		test.result, test.message = junitFailure, "There is a regression. "+test.message
	case len(clearance.Doubts) > 0:
		test.result, test.message = junitError, "A regression cannot be ruled out."
	case p.gate != nil:
	case conclusion == report.TooFew:
		test.result = junitSkipped
	case compared < p.later.Revision.Cases:
		test.result = junitSkipped
		test.message = fmt.Sprintf("Only %s of %s could be compared. %s", human.Count(compared), human.Plural(p.later.Revision.Cases, "case"), test.message)
	case p.later.OnlyRejected():
		test.result, test.message = junitSkipped, "The checker accepted no output, so it may be broken."
	}
	return test, nil
}
