package importer

import (
	"bytes"
	"context"
	"fmt"
	"math"
	"path"
	"slices"
	"strconv"
	"strings"
	"time"

	"pzl/internal/program"
	"pzl/internal/text/lazyregexp"
	"pzl/store/model"
)

// packageReader reads one package format.
type packageReader func(ctx context.Context, f folder) (*contents, error)

// packageAt returns the reader for a folder that is a package, or nil.
func packageAt(dir *node) packageReader {
	switch f := (folder{root: dir}); {
	case isHydro(f):
		return readHydro
	case f.has(kattisConfig), f.has(domjudgeConfig):
		return readKattis
	case isPolygon(f):
		return readPolygon
	case f.hasDir(path.Dir(bocaConfig)) && f.has(bocaConfig):
		return readBOCA
	case isLibraryChecker(f):
		return readLibraryChecker
	case isDMOJ(f):
		return readDMOJ
	case isCMS(f):
		return readCMS
	}
	return nil
}

// Solution is a program that a package ships, with the outcome that it claims for it.
type Solution struct {
	Name    string // its slash path in the package
	Program *model.Program
	Promise model.Promise

	declared program.Declared
	grader   string // a source with the main function, for a solution that has none
}

// loadSolutions fills in the programs, and leaves out with a warning those that cannot be loaded.
func loadSolutions(f folder, claimed []Solution) []Solution {
	var loaded []Solution
	f.root.opened = 0
	for _, s := range claimed {
		err := s.load(f)
		if err != nil {
			warnLeftOut(f, err)
			continue
		}
		if s.Promise.Unknown {
			f.warn(fmt.Sprintf("%s: nothing is promised by the tag %q", f.show(s.Name), s.Promise.Label))
		}
		loaded = append(loaded, s)
	}
	return loaded
}

func (s *Solution) load(f folder) (err error) {
	s.Program, err = program.LoadDeclared(f, s.Name, s.declared)
	if err != nil || s.grader == "" {
		return err
	}
	grader, err := program.LoadDeclared(f, s.grader, s.declared)
	if err != nil {
		return err
	}
	// Either may have been moved down to make room for a header above it, and the two must lie side by side.
	own := s.Program
	lower(own, path.Dir(grader.Main))
	lower(grader, path.Dir(own.Main))
	for _, file := range grader.Files {
		if !slices.ContainsFunc(own.Files, func(other model.ProgramFile) bool { return other.Name == file.Name }) {
			own.Files = append(own.Files, file)
		}
	}
	return nil
}

// lower moves a program down until its main file is in dir, if that is below it.
func lower(p *model.Program, dir string) {
	levels, isBelow := strings.CutSuffix(dir+"/", strings.TrimSuffix(p.Main, path.Base(p.Main)))
	if !isBelow {
		return
	}
	p.Main = path.Join(levels, p.Main)
	for i := range p.Files {
		p.Files[i].Name = path.Join(levels, p.Files[i].Name)
	}
}

func warnLeftOut(f folder, err error) {
	f.warn(fmt.Sprintf("%s: a solution was left out: %v", f.root.shown, err))
}

// Judges count a run that is killed for its memory or output among the run-time errors.
var (
	crashes  = []model.Verdict{model.RE, model.MLE, model.OLE}
	failures = append([]model.Verdict{model.WA, model.TLE}, crashes...)
)

// promise needs one of the required verdicts, and allows those, AC and the others named.
func promise(label string, required []model.Verdict, alsoAllowed ...model.Verdict) model.Promise {
	allowed := slices.Concat([]model.Verdict{model.AC}, required, alsoAllowed)
	slices.Sort(allowed)
	return model.Promise{Label: label, Allowed: slices.Compact(allowed), Required: required}
}

func one(v model.Verdict) []model.Verdict { return []model.Verdict{v} }

func missingChecker(format string, args ...any) model.Checker {
	return model.Checker{Method: model.CheckMissing, Reason: fmt.Sprintf(format, args...)}
}

var includesTestlib = lazyregexp.New(`(?m)^\s*#\s*include\s*"(.*/)?testlib\.h"`)

// loadChecker never fails: the cases are worth importing, and the reason stops a run.
func loadChecker(f folder, method model.Method, name string, declared program.Declared) model.Checker {
	p, err := loadTool(f, "checker", name, declared)
	if err != nil {
		return missingChecker("%v", err)
	}
	return model.Checker{Method: method, Program: p}
}

// loadTool loads one of the programs that a package is made or judged with.
func loadTool(f folder, role, name string, declared program.Declared) (*model.Program, error) {
	warnOfLinksOut(f, role, name)
	p, err := program.LoadDeclared(f, name, declared)
	if err != nil {
		return nil, model.Inputf("the package's own %s is missing or malformed: %s", role, f.reason(err, name))
	}
	var needsTestlib, hasTestlib bool
	for _, file := range p.Files {
		if file.Name == p.Main && len(bytes.TrimSpace(file.Data)) == 0 {
			return nil, model.Inputf("the package's own %s, %s, is empty", role, name)
		}
		needsTestlib = needsTestlib || includesTestlib.Match(file.Data)
		hasTestlib = hasTestlib || path.Base(file.Name) == "testlib.h"
	}
	if needsTestlib && !hasTestlib {
		return nil, model.Inputf("the package's own %s, %s, needs testlib.h, which the package lacks; put a copy beside it", role, name)
	}
	return p, nil
}

// reason words an error about a file or folder for the set's settings, which must not depend on how its path was spelled.
func (f folder) reason(err error, name string) string {
	return strings.NewReplacer(f.show(name), name, "outside "+f.root.shown, "outside the package").Replace(err.Error())
}

// warnOfLinksOut names the links in or beside a program that are not followed, without which it may not build.
func warnOfLinksOut(f folder, role, name string) {
	if !f.hasDir(name) {
		name = path.Dir(name)
	}
	for _, entry := range f.names(name) {
		if _, err := f.find(path.Join(name, entry)); err != nil && (name != "." || hasSuffix(entry, ".h", ".hpp")) {
			f.warn(fmt.Sprintf("%v, so the %s is kept without it; put a copy in its place", err, role))
		}
	}
}

const (
	noTimeLimit    = "the package stores no time limit, so the default applies unless --time-limit is given"
	noGroupScoring = "the package's group scoring is not applied: each case is judged by itself"
	maxLimit       = 1e6 // seconds or MiB: far past any judge, and far from overflow
)

// amount reads a limit that is written in some unit, scaled to seconds or MiB. An empty one is 0.
func amount(text string, scale float64) (float64, bool) {
	text = strings.TrimSpace(text)
	if text == "" {
		return 0, true
	}
	value, err := strconv.ParseFloat(text, 64)
	value *= scale
	return value, err == nil && value >= 0 && value <= maxLimit
}

func seconds(value float64) time.Duration {
	return time.Duration(math.Round(value * float64(time.Second)))
}

func mebibytes(value float64) int64 { return int64(math.Ceil(value)) }

// iniValue matches any value. A comment may follow only quotes or a number, since a bare title may hold a "#".
var iniValue = lazyregexp.New(`^(?:(?:"(.*)"|'(.*)'|([0-9.]+))(?:\s+[#;].*)?|(.*))$`)

// parseINI reads "key = value" lines, with or without quotes.
func parseINI(text []byte) map[string]string {
	values := map[string]string{}
	for line := range strings.Lines(string(fromLatin1(text))) {
		key, value, ok := strings.Cut(line, "=")
		if ok {
			values[strings.ToLower(strings.TrimSpace(key))] = strings.Join(iniValue.FindStringSubmatch(strings.TrimSpace(value))[1:], "")
		}
	}
	return values
}

// pairListed looks up tests whose names a format fixes. An answer that is absent is left out.
func pairListed(f folder, input, answer string) (test, error) {
	if !f.has(answer) {
		answer = ""
	}
	return f.pair(input, answer)
}

// pairFolders pairs each file of one folder with the file of another that answerName picks, in the order of their bytes.
func pairFolders(ctx context.Context, f folder, inputs, answers string, answerName func(input string) string) ([]test, error) {
	list := func(dir string) ([]string, error) {
		if !f.has(dir) {
			return nil, nil
		}
		files, err := f.files(ctx, dir, nil)
		names := candidates(files, globs{})
		slices.Sort(names)
		return names, err
	}
	inputNames, err := list(inputs)
	if err != nil {
		return nil, err
	}
	orphans, err := list(answers)
	if err != nil {
		return nil, err
	}
	var tests []test
	used := map[string]bool{}
	for _, name := range inputNames {
		t, err := pairListed(f, name, answers+answerName(strings.TrimPrefix(name, inputs)))
		if err != nil {
			return nil, err
		}
		used[t.AnswerName] = true
		tests = append(tests, t)
	}
	warnOrphans(f, slices.DeleteFunc(orphans, func(name string) bool { return used[name] }))
	return tests, nil
}
