package importer

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"slices"
	"strings"

	"pzl/engine"
	"pzl/internal/text/textio"
	"pzl/store/model"
)

// Problem is one test set, found and paired but not yet read. The caller closes it.
type Problem struct {
	// Origin is the absolute path with links resolved; inside an archive, the archive's
	// path and the inner folder. It is empty for standard input.
	Origin   string
	Kind     string
	Settings model.Settings // what the package declares
	Files    []model.File   // the pairing, in case order, without Order

	rules     engine.Puzzle
	order     string
	skipBad   bool
	shown     string
	warn      func(message string)
	contents  *contents
	resources []io.Closer
}

// test is an input file and its answer, which may be nil.
type test struct {
	model.File
	input, answer *node
	inputArgs     *inputArgs // nil if a Kattis package gives its validators none for this test
}

// contents is what the reader of one format makes of a problem.
type contents struct {
	settings  model.Settings
	tests     []test
	solutions func() []Solution // nil if the format has none
	// defaults, unless nil, fills in what the package's judge assumes.
	defaults func(*model.Settings)
	resource io.Closer // an archive within the package, the tests that were generated, or nil

	shortfall    *shortfall // nil if the package has all its tests, or its format cannot make any
	recipeDigest string     // of what made up for the shortfall, if anything has
	// stored, unless nil, is the set that holds what the recipe makes. The tests then have no files to read.
	stored *model.Revision
}

func (c *contents) note(format string, args ...any) {
	if note := fmt.Sprintf(format, args...); !slices.Contains(c.settings.Notes, note) {
		c.settings.Notes = append(c.settings.Notes, note)
	}
}

// unsupported keeps the first reason why the set cannot be run.
func (c *contents) unsupported(format string, args ...any) {
	c.settings.Unsupported = cmp.Or(c.settings.Unsupported, fmt.Sprintf(format, args...))
}

// useFiles takes the names of the files that a solution reads and writes, in place of its standard streams.
func (c *contents) useFiles(input, output string) {
	for _, name := range []string{input, output} {
		if _, err := plainFileName(name); err != nil {
			c.unsupported("its programs use the file %.40q, which is not a plain name", name)
		}
	}
	c.settings.InputFile, _ = plainFileName(input)
	c.settings.OutputFile, _ = plainFileName(output)
}

// plainFileName is empty for a standard stream.
func plainFileName(name string) (string, error) {
	name = strings.TrimSpace(name)
	switch {
	case name == "-" || name == "" || strings.EqualFold(name, "stdin") || strings.EqualFold(name, "stdout"):
		return "", nil
	case !fs.ValidPath(name) || name == "." || strings.ContainsAny(name, `/\:*?`+"\x00") || len(name) > 255:
		return "", model.Inputf("%q is not a plain file name; give the name that the solution opens, such as cow.in", name)
	}
	return name, nil
}

// pairLoosely finds the tests in one of a package's folders by their names.
func (c *contents) pairLoosely(ctx context.Context, f folder, dir string) error {
	root, err := f.find(dir)
	if err != nil {
		return err
	}
	loose, err := readLoose(ctx, folder{root: root, warn: f.warn}, globs{}, func(*node) bool { return false })
	if err == nil {
		c.tests = loose.tests
	}
	return err
}

func (c *contents) dropScoring() {
	c.settings.Scoring = nil
	for i := range c.tests {
		c.tests[i].Worth = nil
	}
}

// needsWholeFiles reports whether the problem is judged in a way that has no room for a built-in kind's single cases.
func (c *contents) needsWholeFiles() bool {
	s := c.settings
	return s.Checker.Program != nil || s.Checker.Method == model.CheckMissing || s.Interactor.Method != model.CheckDefault ||
		s.Unsupported != "" || s.Scoring != nil || len(s.Included) > 0
}

// warnOfOddFiles is for a generic set, whose files nothing else looks into.
func (p *Problem) warnOfOddFiles() {
	var empty []string
	odd := map[string][]string{}
	for _, t := range p.contents.tests {
		if t.input.size == 0 && (t.answer == nil || t.answer.size == 0) && p.Settings.Format == "" {
			empty = append(empty, t.Name)
		}
	}
	for _, t := range p.contents.tests[:min(len(p.contents.tests), sampledFiles)] {
		for _, n := range []*node{t.input, t.answer} {
			if n != nil {
				start, _ := n.head(8) // reading it all will say why that fails
				odd[textio.Oddity(start)] = append(odd[textio.Oddity(start)], n.shown)
			}
		}
	}
	if len(empty) > 0 {
		p.warn(fmt.Sprintf("%s: an empty file is taken for a test: %s", p.shown, some(empty)))
	}
	for _, oddity := range slices.Sorted(maps.Keys(odd)) {
		if oddity != "" {
			p.warn(fmt.Sprintf("%s %s, and programs get it so; save such files as plain UTF-8", odd[oddity][0], oddity))
		}
	}
}

func (op opener) newProblem(home *node, c *contents) (*Problem, error) {
	if len(c.tests) == 0 {
		return nil, model.Inputf("%s: found no tests; if they are named in an unusual way, %s", home.shown, settleHint)
	}
	p := &Problem{Origin: home.origin, Settings: c.settings, skipBad: op.SkipBad, shown: home.shown, warn: op.Warn, contents: c}
	if c.resource != nil {
		p.resources = append(p.resources, c.resource)
	}
	if len(p.Settings.Title) > maxTitle {
		p.Settings.Title = strings.ToValidUTF8(p.Settings.Title[:maxTitle], "") + "…"
	}
	var unanswered []string
	for _, t := range c.tests {
		err := t.input.readable()
		if t.answer == nil {
			unanswered = append(unanswered, t.Name)
		} else {
			err = cmp.Or(err, t.answer.readable())
		}
		if err != nil {
			return nil, err
		}
	}
	err := checkSharing(home, c.tests)
	if err != nil {
		return nil, err
	}
	if p.rules, p.order, err = op.settleKind(home, c); err != nil {
		return nil, err
	}
	p.Kind = p.rules.Name()
	if p.rules.Traits().Opaque {
		p.warnOfOddFiles()
	} else if c.settings.Scoring != nil {
		c.dropScoring()
		p.Settings.Scoring, p.Settings.Notes = nil, append(p.Settings.Notes, noGroupScoring)
	}
	// A set that an older pzl imported goes on as it has been judged, or all its runs would be outdated.
	if known := op.knownAt(home); c.defaults != nil && (known.ID == 0 || known.Settings.Format != c.settings.Format || known.Settings.OwnRecursionLimit) {
		c.defaults(&p.Settings)
	}
	for _, t := range c.tests {
		p.Files = append(p.Files, t.File)
	}
	p.Settings.Objective = cmp.Or(p.Settings.Objective, p.rules.Traits().Objective, model.Exact)
	if len(unanswered) > 0 && !p.Settings.Objective.Scored() && p.Settings.Interactor.Method == model.CheckDefault && !op.interactive && !op.scored {
		if !home.isDir() {
			op.Warn("found no answers for " + unanswered[0])
		} else {
			op.Warn(fmt.Sprintf("%s: no answer for %s", home.shown, some(unanswered)))
		}
	}
	return p, nil
}

// stream holds a test's files open while use runs. The answer is nil if there is none.
func (t test) stream(ctx context.Context, use func(input, answer io.Reader) error) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	input, err := t.input.open()
	if err != nil {
		return err
	}
	defer input.Close()
	if t.answer == nil {
		return use(interruptible{ctx, input}, nil)
	}
	answer, err := t.answer.open()
	if err != nil {
		return err
	}
	defer answer.Close()
	return use(interruptible{ctx, input}, interruptible{ctx, answer})
}

// Solutions loads the programs that the package ships. One that cannot be used is reported through Options.Warn.
func (p *Problem) Solutions() []Solution {
	if p.contents.solutions == nil {
		return nil
	}
	return p.contents.solutions()
}

// Close releases the archives and temporary files behind the problem.
func (p *Problem) Close() error {
	var err error
	for _, resource := range p.resources {
		err = errors.Join(err, resource.Close())
	}
	p.resources = nil
	return err
}
