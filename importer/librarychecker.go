package importer

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"github.com/pelletier/go-toml/v2/unstable"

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
	} `toml:"solutions"`
}

var libraryCheckerKey = regexp.MustCompile(`(?m)^\s*(timelimit\s*=|\[\[\s*tests\s*\]\])`)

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
	found, err := pairFolders(ctx, f, "in", "out", func(input string) string { return strings.TrimSuffix(input, ".in") + ".out" })
	if err != nil {
		return nil, err
	}
	if len(found) == 0 {
		return nil, model.Inputf("%s is a Library Checker problem without its tests; generate them into in/ and out/ first", f.root.shown)
	}
	about.arrange(c, found)
	var v vetting
	if verifier := cmp.Or(about.Verifier, "verifier.cpp"); about.Verifier != "" || f.has(verifier) {
		f.root.opened = 0
		v.addValidator(f, model.CheckTestlib, verifier, withCommonHeaders)
	}
	c.settings.Vetting = v.result()
	c.solutions = func() []Solution { return loadSolutions(f, about.claims()) }
	return c, nil
}

// arrange puts the tests in the order of info.toml, and any that it does not list after them.
func (about libraryCheckerInfo) arrange(c *contents, found []test) {
	left := map[string]test{}
	for _, t := range found {
		left[t.Name] = t
	}
	declared := 0
	for _, generator := range about.Tests {
		stem := withoutEnding(generator.Name)
		declared += min(max(generator.Number, 0), maxEntries)
		for i := range min(generator.Number, len(found)) {
			if t, ok := left[fmt.Sprintf("in/%s_%02d.in", stem, i)]; ok {
				t.Group = stem
				c.tests = append(c.tests, t)
				delete(left, t.Name)
			}
		}
	}
	if len(found) < declared {
		c.unsupported("it has %d of the %d tests that info.toml declares; generate the rest", len(found), declared)
	}
	for _, t := range found {
		if _, ok := left[t.Name]; ok {
			c.tests = append(c.tests, t)
		}
	}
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
		claimed = append(claimed, Solution{Name: "sol/" + s.Name, Promise: promise(label, required, allowed...), declared: withCommonHeaders})
	}
	return claimed
}
