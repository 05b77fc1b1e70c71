package ui

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"pzl/internal/text/human"
	"pzl/store/model"
	"pzl/store/report"
)

// MatrixLabel names a version of a matrix, or the file that did not become one.
func MatrixLabel(v *report.MatrixVersion) string {
	if v.Run.Engine.ID == 0 {
		return v.Failure.Label
	}
	return RunLabel(v.Run)
}

var findingNames = [...]string{
	report.Passes: "passes", report.Caught: "caught", report.Uncaught: "uncaught", report.Contradicted: "contradicted",
	report.Tolerated: "tolerated", report.Undecided: "undecided", report.Incomplete: "incomplete", report.Outdated: "outdated",
	report.Untried: "not_run", report.NotBuilt: "not_built", report.Unsteady: "unsteady", report.Former: "former",
}

// FindingName is the word that programs get.
func FindingName(f report.Finding) string { return findingNames[f] }

// DescribeFinding says in a few words what a matrix shows of a version that has a run.
func DescribeFinding(v *report.MatrixVersion) string {
	cases := human.Plural(v.Fails.Count, "case")
	if v.Fails.Count == 1 {
		cases = fmt.Sprintf("case %d", v.Fails.First)
	}
	switch v.Finding {
	case report.Caught:
		return "caught by " + cases
	case report.Uncaught:
		return "wrong, NOT CAUGHT"
	case report.Contradicted:
		return "should pass, FAILS"
	case report.Unsteady:
		return fmt.Sprintf("passes, but FAILS in run %d", v.Lapse.RunID)
	case report.Tolerated:
		return "fails, as it may"
	case report.Undecided:
		return "undecided"
	case report.Incomplete:
		return "not counted: " + string(v.Run.Status)
	case report.Outdated:
		return "not counted: outdated"
	case report.Former:
		return "not counted: not in the package"
	default:
		return "passes"
	}
}

// A MatrixFinding is a headline, and the things that it is about.
type MatrixFinding struct {
	Headline string
	Items    []MatrixItem
}

// A MatrixItem is a line of a finding, perhaps with the command that would settle it.
type MatrixItem struct{ Text, Command string }

// MatrixFindings words what a matrix shows. No list of cases has more than so many ranges, unless that is 0.
func MatrixFindings(m *report.Matrix, ranges int, command Command) (findings []MatrixFinding) {
	addVersions := func(headline string, wanted ...report.Finding) {
		f := MatrixFinding{Headline: headline}
		for i := range m.Versions {
			if v := &m.Versions[i]; slices.Contains(wanted, v.Finding) {
				f.Items = append(f.Items, MatrixItem{MatrixLabel(v) + promised(v) + detailOf(v), remedy(m, v, command)})
			}
		}
		if len(f.Items) > 0 {
			findings = append(findings, f)
		}
	}
	addVersions("Wrong solutions that nothing catches", report.Uncaught)
	addVersions("Solutions that should pass and do not", report.Contradicted)
	addVersions("Solutions that pass in one run and fail in another", report.Unsteady)
	hasRun := slices.ContainsFunc(m.Versions, func(v report.MatrixVersion) bool { return v.Run.ID != 0 })
	if hasRun {
		findings = slices.Concat(findings, onlyCatchers(m), idleCases(m, ranges))
	}
	addVersions("Solutions that did not compile or could not be run", report.NotBuilt)
	addVersions("Undecided, for JE, UNJUDGED or a time-out on a busy machine", report.Undecided)
	if hasRun {
		addVersions("Not counted", report.Incomplete, report.Outdated, report.Untried)
	}
	return findings
}

// detailOf follows a version's name in its finding.
func detailOf(v *report.MatrixVersion) string {
	switch v.Finding {
	case report.Contradicted:
		return " fails " + someCases(v.Fails)
	case report.Unsteady:
		return fmt.Sprintf(" got %s on case %d of run %d", v.Lapse.Result.Verdict, v.Lapse.Result.CaseNo, v.Lapse.RunID)
	case report.Undecided:
		return " on " + someCases(v.Open)
	case report.NotBuilt:
		return ": " + gistOf(v.Failure.Message)
	case report.Untried:
		return " has no run"
	case report.Outdated:
		return " ran " + StandingRemark(report.Standing{Run: v.Run, Outdated: v.Unlike})
	case report.Incomplete:
		return fmt.Sprintf(" has no complete run; run %s is %s", RunIDs(v.Run), v.Run.Status)
	default:
		return ""
	}
}

// remedy is the command that would make a version count, if it needs one.
func remedy(m *report.Matrix, v *report.MatrixVersion, command Command) string {
	if v.Counts() || v.Finding == report.NotBuilt || v.Run.Status == model.Running {
		return ""
	}
	run := v.Run
	run.Revision, run.Limits = m.Set, m.Limits
	return RunAgain(command, run, nil, append(OwnLimits(run), "--reuse")...)
}

func promised(v *report.MatrixVersion) string {
	if v.Promise == nil || strings.Contains(v.Run.Engine.Name, "/"+v.Promise.Label+"/") {
		return ""
	}
	return " (" + v.Promise.Label + ")"
}

func someCases(cases report.CaseCount) string {
	if cases.Count == 1 {
		return fmt.Sprintf("case %d", cases.First)
	}
	return fmt.Sprintf("%s, such as case %d", human.Plural(cases.Count, "case"), cases.First)
}

// gistOf is the first line of a build's failure, with the compiler's first error.
func gistOf(message string) string {
	first, rest, _ := strings.Cut(message, "\n")
	first = WithFlags(first)
	for line := range strings.Lines(rest) {
		if strings.Contains(strings.ToLower(line), "error") {
			return first + ": " + strings.TrimSpace(line)
		}
	}
	return first
}

// CaseFile is the name of a case's file, or empty if that holds other cases too.
func CaseFile(m *report.Matrix, caseNo int64) string {
	if file := model.FileOf(m.Files, caseNo); file.First == file.Last {
		return file.Name
	}
	return ""
}

func onlyCatchers(m *report.Matrix) []MatrixFinding {
	var cases []int64
	caught := make(map[int64][]string)
	for i := range m.Versions {
		if no := m.Versions[i].OnlyCatcher(); no != 0 {
			cases, caught[no] = append(cases, no), append(caught[no], MatrixLabel(&m.Versions[i]))
		}
	}
	if len(cases) == 0 {
		return nil
	}
	f := MatrixFinding{Headline: "Cases that alone catch a wrong solution"}
	for _, no := range slices.Compact(slices.Sorted(slices.Values(cases))) {
		name := fmt.Sprintf("case %d", no)
		if file := CaseFile(m, no); file != "" {
			name += " (" + file + ")"
		}
		f.Items = append(f.Items, MatrixItem{Text: name + ": " + strings.Join(caught[no], ", ")})
	}
	return []MatrixFinding{f}
}

func idleCases(m *report.Matrix, ranges int) (findings []MatrixFinding) {
	hopeless := 0 // one solution that fails everywhere is not to make every case look useful
	for _, v := range m.Versions {
		if v.Finding == report.Caught && v.Fails.Count == m.Set.Cases {
			hopeless++
		}
	}
	var idle, nearlyIdle, open model.Selection
	for i, c := range m.Cases {
		switch no := int64(i + 1); {
		case m.CatchesNone(c):
			idle = WithCase(idle, no)
		case c.Catches == 0 && c.Open > 0:
			open = WithCase(open, no)
		case int(c.Catches) == hopeless && c.Open == 0 && hopeless < m.Wrong:
			nearlyIdle = WithCase(nearlyIdle, no)
		}
	}
	add := func(headline string, cases model.Selection) {
		if len(cases) > 0 {
			count := fmt.Sprintf(" (%s of %s)", human.Count(cases.Count(m.Set.Cases)), human.Count(m.Set.Cases))
			findings = append(findings, MatrixFinding{headline + count, []MatrixItem{{Text: listCases(cases, ranges) + filesOf(m, cases)}}})
		}
	}
	add("Cases that catch no wrong solution", idle)
	add("Cases that catch only solutions that fail every case", nearlyIdle)
	add("Cases that catch none so far, but lack a result that counts", open)
	return findings
}

// filesOf names the files of a few cases, if each has its own.
func filesOf(m *report.Matrix, cases model.Selection) string {
	const most = 12
	var names []string
	for _, span := range cases {
		for no := span.First; no <= span.Last; no++ {
			name := CaseFile(m, no)
			if name == "" || len(names) == most {
				return ""
			}
			names = append(names, name)
		}
	}
	return " (" + strings.Join(names, ", ") + ")"
}

// WithCase adds a case that is after all of a selection's. Here an empty one has none.
func WithCase(cases model.Selection, caseNo int64) model.Selection {
	if last := len(cases) - 1; last >= 0 && cases[last].Last == caseNo-1 {
		cases[last].Last = caseNo
		return cases
	}
	return append(cases, model.Span{First: caseNo, Last: caseNo})
}

// listCases words so many ranges of cases, or all for 0, and counts the rest.
func listCases(cases model.Selection, ranges int) string {
	var parts []string
	var more int64
	for i, span := range cases {
		switch {
		case ranges > 0 && i >= ranges:
			more += span.Last - span.First + 1
		case span.First == span.Last:
			parts = append(parts, strconv.FormatInt(span.First, 10))
		default:
			parts = append(parts, fmt.Sprintf("%d-%d", span.First, span.Last))
		}
	}
	if more > 0 {
		return strings.Join(parts, ", ") + " and " + human.Count(more) + " more"
	}
	return strings.Join(parts, ", ")
}

// MatrixNotes say what "wrong" means in this set, and what the matrix cannot show.
func MatrixNotes(m *report.Matrix) (notes []string) {
	has := func(is func(v report.MatrixVersion) bool) bool { return slices.ContainsFunc(m.Versions, is) }
	switch {
	case m.Wrong == 0:
		notes = append(notes, "No solution is known to be wrong, so nothing shows what the cases can catch.")
	case has(func(v report.MatrixVersion) bool { return v.Promise == nil && v.Counts() }):
		notes = append(notes, "A version that no package describes counts as wrong if it fails a case. One that passes them all may still be wrong.")
	}
	if settings := m.Set.Settings; settings.Objective.Scored() || settings.Scoring != nil {
		notes = append(notes, "Only a failure catches a solution, and a low score does not.")
	}
	if m.Limits != m.Set.Terms().Limits {
		notes = append(notes, "No complete run had the set's limits, so these count: "+DescribeLimits(m.Limits)+".")
	}
	return notes
}
