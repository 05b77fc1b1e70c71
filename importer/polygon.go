package importer

import (
	"bytes"
	"cmp"
	"context"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/htmlindex"

	"pzl/internal/checker"
	"pzl/internal/program"
	"pzl/internal/text/human"
	"pzl/internal/text/lazyregexp"
	"pzl/store/model"
)

const polygonConfig = "problem.xml"

type polygonProblem struct {
	ShortName string `xml:"short-name,attr"`
	Names     []struct {
		Language string `xml:"language,attr"`
		Value    string `xml:"value,attr"`
	} `xml:"names>name"`
	Judging *struct {
		InputFile  string           `xml:"input-file,attr"`
		OutputFile string           `xml:"output-file,attr"`
		RunCount   string           `xml:"run-count,attr"`
		Percent    string           `xml:"treat-points-from-checker-as-percent,attr"`
		Testsets   []polygonTestset `xml:"testset"`
	} `xml:"judging"`
	Checker *struct {
		Name     string          `xml:"name,attr"`
		Source   polygonFile     `xml:"source"`
		Copy     polygonFile     `xml:"copy"`
		Examples polygonExamples `xml:"testset"`
	} `xml:"assets>checker"`
	Validators    []polygonValidator `xml:"assets>validators>validator"`
	OldValidators []polygonValidator `xml:"assets>validator"`
	Interactor    *struct {
		Source polygonFile `xml:"source"`
	} `xml:"assets>interactor"`
	Executables []polygonFile     `xml:"files>executables>executable>source"`
	Resources   []polygonResource `xml:"files>resources>file"`
	Solutions   []struct {
		Tag    string      `xml:"tag,attr"`
		Source polygonFile `xml:"source"`
	} `xml:"assets>solutions>solution"`
}

type polygonFile struct {
	Path string `xml:"path,attr"`
	Type string `xml:"type,attr"`
}

func (p polygonFile) declared() program.Declared {
	return program.Declared{Language: p.Type, IncludeDirs: []string{"files"}}
}

func (p polygonFile) name() string { return entryName(p.Path) }

type polygonTestset struct {
	Name          string `xml:"name,attr"`
	Time          string `xml:"time-limit"`
	Memory        string `xml:"memory-limit"`
	Count         string `xml:"test-count"`
	InputPattern  string `xml:"input-path-pattern"`
	AnswerPattern string `xml:"answer-path-pattern"`
	Tests         []struct {
		Group    string `xml:"group,attr"`
		Points   string `xml:"points,attr"`
		Sample   string `xml:"sample,attr"`
		Command  string `xml:"cmd,attr"`
		FromFile string `xml:"from-file,attr"`
	} `xml:"tests>test"`
	Groups []polygonGroup `xml:"groups>group"`
}

// isPolygon is true of a problem.xml that cannot be read too, which must not pass for loose files.
func isPolygon(f folder) bool {
	if !f.has(polygonConfig) {
		return false
	}
	p, err := parsePolygon(f)
	return err != nil || p.Judging != nil
}

func parsePolygon(f folder) (p polygonProblem, err error) {
	text, err := f.textUpTo(polygonConfig, maxXMLSize)
	if err != nil {
		return p, err
	}
	if declaration, _, _ := bytes.Cut(text, []byte("?>")); bytes.Contains(bytes.ToLower(declaration), []byte("utf-8")) {
		text = fromLatin1(text)
	}
	// The decoder gathers all of an element's attributes before it shows any.
	if bytes.Count(text, []byte("=")) > maxValues || !xmlFits(newXMLDecoder(text)) {
		return p, tooIntricate(f.show(polygonConfig))
	}
	err = newXMLDecoder(text).Decode(&p)
	if bad, ok := errors.AsType[*xml.SyntaxError](err); ok {
		return p, model.Inputf("%s:%d: %s", f.show(polygonConfig), bad.Line, bad.Msg)
	}
	if err != nil {
		return p, model.Inputf("%s is not valid XML: %w", f.show(polygonConfig), err)
	}
	return p, nil
}

func newXMLDecoder(text []byte) *xml.Decoder {
	decoder := xml.NewDecoder(bytes.NewReader(text))
	decoder.CharsetReader = func(charset string, r io.Reader) (io.Reader, error) {
		if utf8.Valid(text) { // UTF-16 has been converted already
			return r, nil
		}
		encoding, err := htmlindex.Get(charset)
		if err != nil {
			return nil, err
		}
		return encoding.NewDecoder().Reader(r), nil
	}
	return decoder
}

func readPolygon(_ context.Context, f folder) (*contents, error) {
	p, err := parsePolygon(f)
	if err != nil {
		return nil, err
	}
	if p.Judging == nil || len(p.Judging.Testsets) == 0 {
		return nil, model.Inputf("%s: found no <testset> in <judging>", f.show(polygonConfig))
	}
	c := &contents{settings: model.Settings{Format: "polygon", Title: p.title(), Checker: p.checker(f)}}
	p.readProtocol(f, c)
	p.readGraders(f, c)
	sets := p.Judging.Testsets
	chosen := max(0, slices.IndexFunc(sets, func(s polygonTestset) bool { return s.Name == "tests" }))
	for i, other := range sets {
		if i != chosen {
			c.note("the testset %q is not imported", other.Name)
		}
	}
	if err := cmp.Or(sets[chosen].readLimits(f, c), p.readTests(f, c, sets[chosen])); err != nil {
		return nil, err
	}
	if err := sets[chosen].readScoring(f, c, p.Judging.Percent == "true"); err != nil {
		return nil, err
	}
	p.readVetting(f, c, sets[chosen].Name)
	c.solutions = func() []Solution {
		var claimed []Solution
		for _, s := range p.Solutions {
			if s.Tag != "do-not-run" {
				claimed = append(claimed, Solution{Name: s.Source.name(), Promise: polygonPromise(s.Tag), declared: s.Source.declared()})
			}
		}
		return loadSolutions(f, claimed)
	}
	return c, nil
}

func (p polygonProblem) title() string {
	for _, name := range p.Names {
		if name.Language == "english" {
			return name.Value
		}
	}
	if len(p.Names) > 0 {
		return p.Names[0].Value
	}
	return p.ShortName
}

func (p polygonProblem) checker(f folder) model.Checker {
	if p.Checker == nil {
		return missingChecker("problem.xml names no checker")
	}
	if name, ok := strings.CutPrefix(strings.TrimSuffix(p.Checker.Name, ".cpp"), "std::"); ok && checker.IsStock(name) {
		return model.Checker{Method: model.CheckStock, Args: []string{name}}
	}
	for _, name := range []string{p.Checker.Source.name(), p.Checker.Copy.name()} {
		if name != "" && f.has(name) {
			return loadChecker(f, model.CheckTestlib, name, p.Checker.Source.declared())
		}
	}
	return missingChecker("the package lacks its checker, %s", cmp.Or(p.Checker.Source.Path, p.Checker.Name, "which problem.xml does not name"))
}

func (s polygonTestset) readLimits(f folder, c *contents) error {
	time, timeOK := amount(s.Time, 1e-3)
	memory, memoryOK := amount(s.Memory, 1.0/(1<<20))
	if !timeOK || !memoryOK {
		return model.Inputf("%s: found the limits %.40q and %.40q, expected milliseconds and bytes", f.show(polygonConfig), s.Time, s.Memory)
	}
	c.settings.Limits = model.Limits{Time: seconds(time), MemoryMB: mebibytes(memory)}
	if time == 0 {
		c.note(noTimeLimit)
	}
	return nil
}

var pathPattern = lazyregexp.New(`^[^%]*%(0[1-9])?d[^%]*$`)

func isPathPattern(pattern string) bool {
	return len(pattern) <= maxTestName && pathPattern.MatchString(pattern) && fs.ValidPath(path.Clean(pattern))
}

func (p polygonProblem) readTests(f folder, c *contents, s polygonTestset) error {
	count, err := strconv.Atoi(cmp.Or(strings.TrimSpace(s.Count), strconv.Itoa(len(s.Tests))))
	if err != nil || count < 0 || count > maxEntries {
		return model.Inputf("%s: found the test-count %.40q, expected a number up to %d", f.show(polygonConfig), s.Count, maxEntries)
	}
	inputs := cmp.Or(entryName(strings.TrimSpace(s.InputPattern)), "tests/%02d")
	answers := cmp.Or(entryName(strings.TrimSpace(s.AnswerPattern)), inputs+".a")
	for _, pattern := range []string{inputs, answers} {
		if !isPathPattern(pattern) {
			return model.Inputf("%s: found the path pattern %.60q, expected one inside the package such as tests/%%02d", f.show(polygonConfig), pattern)
		}
	}
	answered, answerName := 0, func(i int) string { return path.Clean(fmt.Sprintf(answers, i+1)) }
	for i := range count {
		t := test{File: model.File{Name: path.Clean(fmt.Sprintf(inputs, i+1))}}
		if f.has(t.Name) {
			if t, err = pairListed(f, t.Name, answerName(i)); err != nil {
				return err
			}
		} else if i >= len(s.Tests) { // so nothing says how to make it
			continue
		}
		t.Worth = &model.Worth{}
		if i < len(s.Tests) {
			t.Group, t.Sample = s.Tests[i].Group, s.Tests[i].Sample == "true"
			if t.Worth.Points, err = parsePoints(f, s.Tests[i].Points); err != nil {
				return err
			}
		}
		if t.answer != nil {
			answered++
		}
		c.tests = append(c.tests, t)
	}
	if count == 0 {
		return admitPolygonLack(f, c, 0, 0)
	}
	if answered < count {
		c.shortfall = &shortfall{
			recipe:     func() (*recipe, error) { return p.recipe(f, s, c.tests, count) },
			answerName: answerName,
			admit:      func() error { return admitPolygonLack(f, c, count, answered) },
		}
	}
	return nil
}

func admitPolygonLack(f folder, c *contents, count, answered int) error {
	lack := fmt.Sprintf("a Polygon package without its tests: of the %d that it declares, %s and %s are there; "+
		"option Generate makes the rest by running the package's programs, or download the full package",
		count, human.Plural(len(c.tests), "input"), human.Plural(answered, "answer"))
	switch len(c.tests) {
	case 0:
		return model.Inputf("%s is %s", f.root.shown, lack)
	case count:
		c.note("it is %s", lack)
	default:
		c.unsupported("it is %s", lack)
	}
	return nil
}

func polygonPromise(tag string) model.Promise {
	switch tag {
	case "main", "accepted":
		return promise(tag, nil)
	case "wrong-answer", "presentation-error":
		return promise(tag, one(model.WA))
	case "time-limit-exceeded":
		return promise(tag, one(model.TLE))
	case "time-limit-exceeded-or-accepted":
		return promise(tag, nil, model.TLE)
	case "time-limit-exceeded-or-memory-limit-exceeded":
		return promise(tag, []model.Verdict{model.TLE, model.MLE})
	case "memory-limit-exceeded":
		return promise(tag, one(model.MLE))
	case "rejected":
		return promise(tag, failures)
	case "failed":
		return promise(tag, append(one(model.JE), failures...))
	}
	return unknownPromise(tag)
}
