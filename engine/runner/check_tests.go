package runner

import (
	"context"
	"crypto/sha256"
	"fmt"
	"io"
	"iter"
	"slices"
	"strings"
	"sync"

	"golang.org/x/sync/errgroup"

	"pzl/engine"
	"pzl/engine/registry"
	"pzl/internal/process"
	"pzl/store/model"
)

// setRules are those of a set's kind.
type setRules struct {
	engine.Puzzle
	traits engine.Traits
}

func rulesOfSet(set model.Revision) (setRules, error) {
	puzzle, err := registry.Rules(set.Kind)
	if err != nil {
		return setRules{}, err
	}
	return setRules{puzzle, puzzle.Traits()}, nil
}

// test is an input as a program gets it, with its answer. A large content has no file until it is needed.
type test struct {
	file model.File
	model.Case
}

func (t *test) place() Place { return Place{File: t.file.Name, Case: t.No} }

func (c *check) placeOf(caseNo int64) Place {
	return Place{File: model.FileOf(c.files, caseNo).Name, Case: caseNo}
}

// withFiles makes sure that a test's large contents can be opened.
func (c *check) withFiles(ctx context.Context, contents ...model.Content) error {
	for _, content := range contents {
		if content.Large != nil && content.Large.Path == "" {
			if err := c.extractOutput(ctx, content); err != nil {
				return err
			}
		}
	}
	return nil
}

func (c *check) bytesOf(ctx context.Context, content model.Content) ([]byte, error) {
	if content.Large == nil {
		return content.Bytes, nil
	}
	return io.ReadAll(c.archive.OpenContent(ctx, content))
}

// eachCase gives every case as a test, as a checker gets it.
func (c *check) eachCase(ctx context.Context) iter.Seq2[*test, error] {
	return func(yield func(*test, error) bool) {
		for stored, err := range c.archive.Cases(ctx, c.set, model.Span{First: 1, Last: c.set.Cases}) {
			if err != nil {
				yield(nil, err)
				return
			}
			t := &test{model.FileOf(c.files, stored.No).File, *stored}
			if !c.rules.traits.Opaque {
				err = c.spellCase(ctx, t)
			}
			if !yield(t, err) || err != nil {
				return
			}
		}
	}
}

func (c *check) spellCase(ctx context.Context, t *test) error {
	input, err := c.bytesOf(ctx, t.Input)
	if err != nil {
		return err
	}
	answer, err := c.bytesOf(ctx, t.Answer)
	t.Input = model.Content{Bytes: append(c.rules.AppendCase(nil, input, t.file.Order), c.rules.traits.Terminator...)}
	t.Answer = model.Content{Bytes: slices.Concat(answer, []byte("\n"))}
	return err
}

// eachFile gives every input file as a test, as a validator gets it. A built-in kind's are written anew from their cases.
func (c *check) eachFile(ctx context.Context) iter.Seq2[*test, error] {
	if c.rules.traits.Opaque {
		return c.eachCase(ctx)
	}
	return func(yield func(*test, error) bool) {
		for _, file := range c.files {
			text, err := c.spellFile(ctx, file)
			if !yield(&test{file.File, model.Case{Input: model.Content{Bytes: text}}}, err) || err != nil {
				return
			}
		}
	}
}

func (c *check) spellFile(ctx context.Context, file model.FileSpan) (text []byte, _ error) {
	for stored, err := range c.archive.Cases(ctx, c.set, model.Span{First: file.First, Last: file.Last}) {
		if err != nil {
			return nil, err
		}
		input, err := c.bytesOf(ctx, stored.Input)
		if err != nil {
			return nil, err
		}
		text = c.rules.AppendCase(text, input, file.Order)
	}
	return append(text, c.rules.traits.Terminator...), nil
}

// example is a test that is no case of the set, with an output unless it is an invalid input.
type example struct {
	test
	output model.ProgramFile
}

// examplesIn lists the examples of one folder, such as invalid_input.
func (c *check) examplesIn(folder string) (examples []example) {
	if c.vetting.Examples == nil {
		return nil
	}
	files := make(map[string]model.ProgramFile)
	for _, file := range c.vetting.Examples.Files {
		files[file.Name] = file
	}
	for _, file := range c.vetting.Examples.Files {
		stem, isInput := strings.CutSuffix(file.Name, ".in")
		if isInput && strings.HasPrefix(stem, folder+"/") {
			k := model.Case{Input: model.Content{Bytes: file.Data}, Answer: model.Content{Bytes: files[stem+".ans"].Data}, HasAnswer: true}
			examples = append(examples, example{test{model.File{Name: file.Name}, k}, files[stem+".out"]})
		}
	}
	return examples
}

func (c *check) placeOfExample(name string) Place {
	if c.settings.Format == "kattis" {
		name = "data/" + name
	}
	return Place{File: name}
}

// tryAll calls try with each of so many tests, Jobs at a time, and tells the events how far it is.
func (c *check) tryAll(ctx context.Context, label string, total int64, tests iter.Seq2[*test, error], try func(context.Context, *test) error) error {
	c.Started(Start{Label: label, Cases: total})
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(c.Jobs)
	var (
		mutex sync.Mutex
		done  model.Tally
	)
	for t, err := range tests {
		if ctx.Err() != nil {
			group.Go(ctx.Err)
			break
		}
		group.Go(func() error {
			if err != nil {
				return err
			}
			defer process.Discard(t.Input)
			defer process.Discard(t.Answer)
			if err := try(ctx, t); err != nil {
				return err
			}
			mutex.Lock()
			defer mutex.Unlock()
			done[model.AC]++
			c.Progress(done)
			return nil
		})
	}
	return group.Wait()
}

// surveyTests finds the inputs that come twice and those that lack an answer. Each is named once for a file of many cases.
func (c *check) surveyTests(ctx context.Context) error {
	hasBelow := func(folder string) bool {
		return slices.ContainsFunc(c.files, func(file model.FileSpan) bool { return strings.HasPrefix(file.Name, folder) })
	}
	if c.settings.Format == "kattis" && hasBelow("data/") && !hasBelow("data/secret/") { // an old DOMjudge package has no data/
		c.flag(Flaw{Kind: FlawNoSecretTest, Severity: Fault})
	}
	type identity [16]byte
	first := make(map[identity]int64)
	var lastRepeated, lastUnanswered *model.FileSpan
	for k, err := range c.archive.Cases(ctx, c.set, model.Span{First: 1, Last: c.set.Cases}) {
		if err != nil {
			return err
		}
		file, text := model.FileOf(c.files, k.No), k.Input.Bytes
		if c.rules.traits.Opaque {
			text = []byte(question{Input: digestOf(k.Input), Extras: model.Extras{Args: file.Args, Files: file.Files}}.digest())
		} else if k.Input.Large != nil {
			text = []byte(k.Input.Large.Digest)
		}
		sum := sha256.Sum256(text)
		switch earlier, repeated := first[identity(sum[:16])]; {
		case !repeated:
			first[identity(sum[:16])] = k.No
		case file != lastRepeated:
			lastRepeated = file
			c.flag(Flaw{Kind: FlawDuplicate, Severity: Warning, Place: c.placeOf(k.No), Subject: c.nameOfCase(earlier)})
		}
		if !k.HasAnswer && file != lastUnanswered && !c.ignoresAnswers() {
			lastUnanswered = file
			severity := Fault
			if c.judgesLive() { // it may do without
				severity = Warning
			}
			c.flag(Flaw{Kind: FlawNoAnswer, Severity: severity, Place: c.placeOf(k.No)})
		}
	}
	return nil
}

func (c *check) nameOfCase(caseNo int64) string {
	file := model.FileOf(c.files, caseNo)
	if file.First == file.Last {
		return file.Name
	}
	return fmt.Sprintf("%s (case %d)", file.Name, caseNo)
}
