package importer

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"slices"
	"strconv"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"github.com/pelletier/go-toml/v2/unstable"

	"pzl/internal/text/lazyregexp"
	"pzl/store/model"
)

const libraryCheckerConfig = "info.toml"

type libraryCheckerInfo struct {
	Title     string                         `toml:"title"`
	TimeLimit float64                        `toml:"timelimit"`
	Checker   string                         `toml:"checker"`
	Verifier  string                         `toml:"verifier"`
	Params    map[string]unstable.RawMessage `toml:"params"`
	Tests     []struct {
		Name   string `toml:"name"`
		Number int    `toml:"number"`
	} `toml:"tests"`
	Solutions []struct {
		Name     string `toml:"name"`
		Expect   string `toml:"expect"`
		Wrong    bool   `toml:"wrong"`
		AllowTLE bool   `toml:"allow_tle"`
		AllowRE  bool   `toml:"allow_re"`
		Function bool   `toml:"function"`
	} `toml:"solutions"`
}

var libraryCheckerKey = lazyregexp.New(`(?m)^\s*(timelimit\s*=|\[\[\s*tests\s*\]\])`)

// isLibraryChecker looks inside, because other tools have an info.toml too.
func isLibraryChecker(f folder) bool {
	text, err := f.textUpTo(libraryCheckerConfig, maxCompanionSize) // one over its own limit is then refused, and not passed over
	return err == nil && libraryCheckerKey.Match(text)
}

func parseLibraryChecker(f folder) (about libraryCheckerInfo, err error) {
	text, err := f.text(libraryCheckerConfig)
	if err != nil {
		return about, err
	}
	if !tomlFits(text) {
		return about, model.Inputf("%s has more tables and lists than the limit for such a file", f.show(libraryCheckerConfig))
	}
	err = toml.NewDecoder(bytes.NewReader(fromLatin1(text))).EnableUnmarshalerInterface().Decode(&about)
	if bad, ok := errors.AsType[*toml.DecodeError](err); ok {
		line, _ := bad.Position()
		return about, model.Inputf("%s:%d: %w", f.show(libraryCheckerConfig), line, err)
	}
	if err != nil {
		return about, model.Inputf("%s: %w", f.show(libraryCheckerConfig), err)
	}
	if _, ok := amount(strconv.FormatFloat(about.TimeLimit, 'g', -1, 64), 1); !ok {
		return about, model.Inputf("%s: found the timelimit %v, expected a number of seconds", f.show(libraryCheckerConfig), about.TimeLimit)
	}
	return about, nil
}

func readLibraryChecker(ctx context.Context, f folder) (*contents, error) {
	about, err := parseLibraryChecker(f)
	if err != nil {
		return nil, err
	}
	about.supplyHeaders(f)
	c := &contents{settings: model.Settings{
		Format:  "library-checker",
		Title:   about.Title,
		Limits:  model.Limits{Time: seconds(about.TimeLimit)},
		Checker: loadChecker(f, model.CheckTestlib, cmp.Or(about.Checker, "checker.cpp"), withCommonHeaders),
	}}
	if about.TimeLimit == 0 {
		c.note(noTimeLimit)
	}
	found, err := pairFolders(ctx, f, "in", "out", libraryCheckerAnswer)
	if err != nil {
		return nil, err
	}
	if err := about.arrange(f, c, found); err != nil {
		return nil, err
	}
	var v vetting
	if verifier := cmp.Or(about.Verifier, "verifier.cpp"); about.Verifier != "" || f.has(verifier) {
		f.root.opened = 0
		v.addValidator(f, model.CheckTestlib, verifier, withCommonHeaders)
	}
	c.settings.Vetting = v.result()
	c.solutions = func() []Solution { return loadSolutions(f, about.claims()) }
	return c, nil
}

// arrange puts the tests in the order of info.toml, also those that are not there, and any that it does not list after them.
func (about libraryCheckerInfo) arrange(f folder, c *contents, found []test) error {
	left, listed := map[string]test{}, map[string]bool{}
	for _, t := range found {
		left[t.Name] = t
	}
	declared := 0
	for _, generator := range about.Tests {
		if generator.Number > maxGenerated+len(found)-declared {
			return model.Inputf("%s declares more than the limit of %d tests that are not there", f.show(libraryCheckerConfig), maxGenerated)
		}
		if len(generator.Name) > maxTestName {
			return model.Inputf("%s: the name of the tests %.40q is over the limit of %d bytes", f.show(libraryCheckerConfig), generator.Name, maxTestName)
		}
		declared += max(generator.Number, 0)
		for i := range generator.Number {
			if name := libraryCheckerInput(generator.Name, i); !listed[name] {
				t := left[name]
				t.Name, t.Group, listed[name] = name, withoutEnding(generator.Name), true
				c.tests = append(c.tests, t)
			}
		}
	}
	for _, t := range found {
		if !listed[t.Name] {
			c.tests = append(c.tests, t)
		}
	}
	admit := func() error {
		if len(found) == 0 {
			return model.Inputf("%s is a Library Checker problem without its tests; generate them with option Generate, which runs its programs", f.root.shown)
		}
		if len(found) < declared {
			c.unsupported("it has %d of the %d tests that info.toml declares; option Generate makes the rest", len(found), declared)
		}
		return nil
	}
	if !slices.ContainsFunc(c.tests, func(t test) bool { return t.answer == nil }) {
		return admit()
	}
	c.shortfall = &shortfall{
		recipe:     func() (*recipe, error) { return about.recipe(f, c.tests) },
		answerName: func(i int) string { return "out" + libraryCheckerAnswer(strings.TrimPrefix(c.tests[i].Name, "in")) },
		admit:      admit,
	}
	return nil
}

func (about libraryCheckerInfo) claims() []Solution {
	claimed := []Solution{{Name: "sol/correct.cpp", Promise: promise("correct", nil), declared: withCommonHeaders}}
	for _, s := range about.Solutions {
		var required, allowed []model.Verdict
		label := "correct"
		switch expected, err := model.ParseVerdict(s.Expect); {
		case s.Name == "correct.cpp":
			continue
		case expected == model.RE:
			label, required, allowed = s.Expect, crashes, failures
		case err == nil && expected.Failed():
			label, required, allowed = s.Expect, one(expected), failures
		case s.Wrong:
			label, required = "wrong", failures
		}
		if s.AllowTLE {
			allowed = append(one(model.TLE), allowed...)
		}
		if s.AllowRE {
			allowed = append(one(model.RE), allowed...)
		}
		solution := Solution{Name: "sol/" + s.Name, Promise: promise(label, required, allowed...), declared: withCommonHeaders}
		if s.Function {
			solution.declared.IncludeDirs, solution.grader = []string{commonHeaders, "grader"}, "grader/grader.cpp"
		}
		claimed = append(claimed, solution)
	}
	return claimed
}
