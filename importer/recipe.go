package importer

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"

	"pzl/internal/program"
	"pzl/store/model"
)

// shortfall is what a reader says of a package that lacks some of its tests' files. Those tests are listed all the same.
type shortfall struct {
	// recipe loads what would make the files. It runs nothing.
	recipe func() (*recipe, error)
	// answerName is what the answer of the test at some index is called, or would be.
	answerName func(test int) string
	// admit refuses the package, or records what it lacks, once the tests without an input have been taken out.
	admit func() error
}

// recipe is how a package makes the inputs and answers that it lacks.
type recipe struct {
	generators map[string]*model.Program
	commands   []command
	resources  []model.ProgramFile // which a generator finds in its folder
	solution   Solution
	// copies are the inputs that lie ready in the package under other names, by the test's index.
	copies map[int]*node
	// hashes, unless nil, are the SHA-256 that hashFile gives for the tests' files, by their base names.
	hashes   map[string]string
	hashFile string
}

func (r *recipe) loadGenerator(f folder, name string, declared program.Declared) (err error) {
	if r.generators[name] == nil {
		r.generators[name], err = loadTool(f, "generator", name, declared)
	}
	return err
}

func (r *recipe) loadSolution(f folder, name string, declared program.Declared) (err error) {
	r.solution.Name = name
	r.solution.Program, err = loadTool(f, "main solution", name, declared)
	return err
}

// command is one run of a generator.
type command struct {
	Line      string // as the package writes it
	Generator string
	Args      []string
	Outputs   []commandOutput
}

// commandOutput is a test's input. It is the generator's file of that name, or what it prints if there is no name.
type commandOutput struct {
	Test int // its index
	File string
}

// generation is what an import allows and needs for making tests. The zero value makes none.
type generation struct {
	allowed bool
	// chosen gives the choices for a set, which is zero if it is new.
	chosen   func(context.Context, model.Revision) (model.Choices, error)
	notify   func(message string)
	progress func(stage string, done, total int)
}

// makeUp deals with a shortfall. It keeps the set's tests if the same recipe made them, and otherwise generates them if it may.
func (op opener) makeUp(ctx context.Context, f folder, c *contents) error {
	known := op.knownAt(f.root)
	if !op.generation.allowed && known.Reading.Recipe == "" {
		c.tests = slices.DeleteFunc(c.tests, func(t test) bool { return t.input == nil })
		return c.shortfall.admit()
	}
	f.root.opened = 0
	r, err := c.shortfall.recipe()
	if err != nil {
		return fmt.Errorf("%s: its tests cannot be generated: %w", f.root.shown, err)
	}
	chosen, err := op.generation.chosen(ctx, known)
	if err != nil {
		return err
	}
	for i, n := range r.copies {
		c.tests[i].input = n
	}
	for i := range c.tests {
		c.tests[i].AnswerName = c.shortfall.answerName(i)
	}
	settings := c.settings.With(chosen)
	if c.recipeDigest, err = r.digest(ctx, c.tests, settings); err != nil {
		return err
	}
	readAlike := (op.Kind == "" || op.Kind == known.Kind) && (op.Order == "" || op.Order == known.Reading.Order)
	switch {
	case c.recipeDigest == known.Reading.Recipe && readAlike:
		c.standFor(known)
		return nil
	case !op.generation.allowed:
		return model.Inputf("%s: the tests of %s were generated, and what they are made from, or how they are read, has changed since; "+
			"option Generate makes them again", f.root.shown, known.SetName)
	}
	return op.generation.run(ctx, f, c, r, settings)
}

// digest covers all that decides the tests, as far as the programs give the same each time.
func (r *recipe) digest(ctx context.Context, tests []test, s model.Settings) (string, error) {
	hash := sha256.New()
	err := json.NewEncoder(hash).Encode(struct {
		Generators            map[string]*model.Program
		Commands              []command
		Resources             []model.ProgramFile
		Solution              *model.Program
		Hashes                map[string]string
		Interactor            model.Checker
		Included              []*model.Program
		InputFile, OutputFile string
	}{r.generators, r.commands, r.resources, r.solution.Program, r.hashes, s.Interactor, s.Included, s.InputFile, s.OutputFile})
	for i := 0; i < len(tests) && err == nil; i++ {
		input, inputErr := sumOf(ctx, tests[i].input)
		answer, answerErr := sumOf(ctx, tests[i].answer)
		fmt.Fprintln(hash, input, answer)
		err = errors.Join(inputErr, answerErr, json.NewEncoder(hash).Encode(tests[i].File))
	}
	return hex.EncodeToString(hash.Sum(nil)), err
}

// sumOf is a file's SHA-256 in hex, or empty for nil.
func sumOf(ctx context.Context, n *node) (string, error) {
	if n == nil {
		return "", nil
	}
	file, err := n.open()
	if err != nil {
		return "", err
	}
	defer file.Close()
	hash := sha256.New()
	_, err = io.Copy(hash, interruptible{ctx, file})
	return hex.EncodeToString(hash.Sum(nil)), err
}

// standFor leaves the tests' files in the archive. They are read only if another process revises the set meanwhile.
func (c *contents) standFor(set model.Revision) {
	c.stored = &set
	absent := &node{shown: set.SetName, content: func() (io.ReadCloser, error) {
		return nil, errors.New("the set changed during this import; import it again")
	}}
	for i := range c.tests {
		c.tests[i].input, c.tests[i].answer = absent, absent
	}
}
