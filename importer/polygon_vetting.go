package importer

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strconv"
	"strings"

	"pzl/store/model"
)

type polygonValidator struct {
	Source   polygonFile     `xml:"source"`
	Examples polygonExamples `xml:"testset"`
}

// polygonExamples are the tests of a validator or a checker.
type polygonExamples struct {
	Count         string `xml:"test-count"`
	InputPattern  string `xml:"input-path-pattern"`
	OutputPattern string `xml:"output-path-pattern"`
	AnswerPattern string `xml:"answer-path-pattern"`
	Tests         []struct {
		Verdict string `xml:"verdict,attr"`
		Testset string `xml:"testset,attr"`
		Group   string `xml:"group,attr"`
	} `xml:"tests>test"`
}

var (
	validatorVerdicts = map[string]string{"valid": validInput, "invalid": invalidInput}
	checkerVerdicts   = map[string]string{"ok": validOutput, "wrong-answer": invalidOutput, "presentation-error": invalidOutput}
)

func (p polygonProblem) readVetting(f folder, c *contents, testset string) {
	var v vetting
	f.root.opened = 0
	for i, validator := range slices.Concat(p.Validators, p.OldValidators) {
		if source := validator.Source; source.Path == "" {
			v.addMissingValidator("validator", "problem.xml does not name its source")
		} else {
			v.addValidator(f, model.CheckTestlib, source.name(), source.declared())
		}
		prefix := ""
		if i > 0 {
			prefix = fmt.Sprintf("validator%d-", i+1)
		}
		examples := validator.Examples
		examples.read(f, &v, "validator", prefix, validatorVerdicts, map[string]string{".in": examples.InputPattern})
	}
	if p.Checker != nil {
		examples := p.Checker.Examples
		patterns := map[string]string{".in": examples.InputPattern, ".out": examples.OutputPattern, ".ans": examples.AnswerPattern}
		examples.read(f, &v, "checker", "", checkerVerdicts, patterns)
	}
	for _, t := range c.tests {
		v.args.add(t.Name, "", testlibArgs(testset, t.Group))
	}
	c.settings.Vetting = v.result()
}

func testlibArgs(testset, group string) (args []string) {
	if testset != "" {
		args = append(args, "--testset", testset)
	}
	if group != "" {
		args = append(args, "--group", group)
	}
	return args
}

// read takes the folder of each verdict's examples, and the path pattern of each ending.
func (e polygonExamples) read(f folder, v *vetting, role, prefix string, places, patterns map[string]string) {
	if count, _ := strconv.Atoi(strings.TrimSpace(e.Count)); count > len(e.Tests) {
		v.unread("%d of the %s's tests: %s gives them no verdict", count-len(e.Tests), role, polygonConfig)
	}
	for i, t := range e.Tests {
		files := map[string]string{}
		for ending, pattern := range patterns {
			pattern = entryName(strings.TrimSpace(pattern))
			if !isPathPattern(pattern) {
				v.unread("the %s's tests: %s gives them no path pattern inside the package", role, polygonConfig)
				return
			}
			files[ending] = path.Clean(fmt.Sprintf(pattern, i+1))
		}
		place := places[strings.ReplaceAll(strings.ToLower(t.Verdict), "_", "-")]
		name := fmt.Sprintf("%s/%s%02d", place, prefix, i+1)
		if place == "" {
			v.leaveOut(files[".in"], fmt.Sprintf("pzl does not test a %s for the verdict %.40q", role, cmp.Or(t.Verdict, "none")))
		} else if v.addExample(f, name, files) {
			v.args.add(name+".in", "", testlibArgs(t.Testset, t.Group))
		}
	}
}
