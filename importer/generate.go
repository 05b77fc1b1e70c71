package importer

import (
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"path"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"pzl/engine/registry"
	"pzl/internal/judge"
	"pzl/internal/process"
	"pzl/internal/program"
	"pzl/internal/scratch"
	"pzl/internal/text/human"
	"pzl/internal/text/safetext"
	"pzl/store/model"
)

// leastMakingLimits are generous, since these programs are not being judged, and this machine may be slower than their judge.
var leastMakingLimits = model.Limits{Time: 30 * time.Second, Wall: time.Minute, MemoryMB: 2048, OutputMB: 1024}

func makingLimits(own model.Limits) model.Limits {
	least := leastMakingLimits
	return model.Limits{
		Time: max(least.Time, 5*own.Time), Wall: max(least.Wall, 10*own.Time),
		MemoryMB: max(least.MemoryMB, own.MemoryMB), OutputMB: max(least.OutputMB, own.OutputMB),
	}
}

// scratchDir holds the files that were made, until the problem is closed.
type scratchDir string

func (d scratchDir) Close() error { return scratch.RemoveAll(string(d)) }

// maker follows a recipe. It is the only part of the importer that runs anything.
type maker struct {
	*recipe
	f        folder
	tests    []test
	dir      string
	settings model.Settings
	progress func(stage string, done, total int)

	runner process.Runner
	built  []*program.Built // the generators, in the order of names
	names  []string
	judge  *judge.Judge
}

// run fills in the inputs and answers that the tests lack.
func (g generation) run(ctx context.Context, f folder, c *contents, r *recipe, settings model.Settings) (err error) {
	dir, err := scratch.Dir("tests")
	if err != nil {
		return err
	}
	c.resource = scratchDir(dir)
	settings.Limits, settings.Objective, settings.Scoring, settings.Vetting = makingLimits(settings.Limits), model.Exact, nil, nil
	m := &maker{recipe: r, f: f, tests: c.tests, dir: dir, settings: settings, progress: g.progress, names: slices.Sorted(maps.Keys(r.generators))}
	m.runner.Sandbox = g.sandbox
	m.built = make([]*program.Built, len(m.names))
	defer func() { err = errors.Join(err, m.close()) }()

	var inputs int
	var unanswered []int
	for i, t := range c.tests {
		if t.input == nil {
			inputs++
		}
		if t.answer == nil {
			unanswered = append(unanswered, i)
		}
	}
	g.notify(fmt.Sprintf("%s: generating %s and %s", f.root.shown, human.Plural(inputs, "input"), human.Plural(len(unanswered), "answer")))
	err = m.each(ctx, "building", len(m.names)+1, m.build)
	if err == nil {
		err = m.each(ctx, "generating", len(r.commands), m.generate)
	}
	if err == nil {
		err = m.each(ctx, "solving", len(unanswered), func(ctx context.Context, i int) error { return m.solve(ctx, unanswered[i]) })
	}
	if err == nil {
		err = m.verify(ctx)
	}
	if err == nil && m.madeOnlyBlanks(unanswered) {
		f.warn(fmt.Sprintf("%s: the main solution %s printed nothing, so every answer that it made is blank", f.root.shown, r.solution.Name))
	}
	if model.IsInput(err) {
		return fmt.Errorf("%w\nNothing was imported from %s", err, f.root.shown)
	}
	return err
}

// madeOnlyBlanks is false with an interactor, which need not leave an answer.
func (m *maker) madeOnlyBlanks(solved []int) bool {
	const longestBlank = 4 << 10
	return len(solved) > 0 && m.settings.Interactor.Method == model.CheckDefault && !slices.ContainsFunc(solved, func(i int) bool {
		answer := m.tests[i].answer
		if answer.size > longestBlank {
			return true
		}
		text, err := answer.head(answer.size)
		return err != nil || strings.TrimSpace(string(text)) != ""
	})
}

func (m *maker) close() (err error) {
	for _, built := range m.built {
		if built != nil {
			err = errors.Join(err, built.Close())
		}
	}
	if m.judge != nil {
		err = errors.Join(err, m.judge.Close())
	}
	return errors.Join(err, m.runner.Close())
}

// each spreads a stage's work over the cores, and stops it at the first failure.
func (m *maker) each(ctx context.Context, stage string, total int, work func(ctx context.Context, i int) error) error {
	var (
		counting sync.Mutex
		done     int
	)
	m.progress(stage, 0, total)
	defer m.progress(stage, total, total)
	group, running := errgroup.WithContext(ctx)
	group.SetLimit(runtime.NumCPU())
	for i := 0; i < total && running.Err() == nil; i++ {
		group.Go(func() error {
			err := work(running, i)
			counting.Lock()
			defer counting.Unlock()
			done++
			if done < total {
				m.progress(stage, done, total)
			}
			return err
		})
	}
	err := group.Wait()
	if ctx.Err() != nil {
		return ctx.Err()
	}
	return err
}

// build takes the main solution after the generators.
func (m *maker) build(ctx context.Context, i int) (err error) {
	var role string
	if i < len(m.names) {
		role = "the generator " + m.names[i]
		m.built[i], err = program.Build(ctx, &m.runner, m.generators[m.names[i]], m.settings.Limits)
	} else {
		role = "the main solution " + m.solution.Name
		m.judge, err = judge.New(ctx, judge.Task{
			Kind: registry.Generic().Name(), Engine: m.solution.Name, Program: m.solution.Program, Settings: m.settings, Blessing: true,
			Sandbox: m.runner.Sandbox,
		})
	}
	if err != nil {
		return fmt.Errorf("%s: %s cannot be run: %w", m.f.root.shown, role, err)
	}
	return nil
}

func (m *maker) generate(ctx context.Context, i int) error {
	c := m.commands[i]
	built := m.built[slices.Index(m.names, c.Generator)]
	spec := built.Spec
	spec.Argv, spec.Dir = slices.Concat(spec.Argv, c.Args), filepath.Join(m.dir, "command-"+strconv.Itoa(i))
	o, err := m.runner.Schedule(true, func() (process.Outcome, error) {
		err := errors.Join(scratch.RemoveAll(spec.Dir), os.Mkdir(spec.Dir, 0o700), program.WriteFiles(&model.Program{Files: m.resources}, spec.Dir))
		if err != nil {
			return process.Outcome{}, err
		}
		return built.Run(ctx, &m.runner, spec)
	})
	defer process.Discard(o.Output)
	who := fmt.Sprintf("the generator command %q", c.Line)
	if _, refused := errors.AsType[*process.StartError](err); refused {
		return m.failure(c.Outputs[0].Test, who, model.Result{Message: err.Error()})
	} else if err != nil {
		return err
	} else if o.Verdict != 0 {
		return m.failure(c.Outputs[0].Test, who, o.Result)
	}
	printed, err := m.keep(ctx, "printed-"+strconv.Itoa(i), o.Output)
	if err != nil {
		return err
	}
	for _, output := range c.Outputs {
		file := printed
		if output.File != "" {
			file, o.Message = writtenFile(spec.Dir, output.File), fmt.Sprintf("it wrote no file called %q", output.File)
		} else if o.Output.Size() == 0 { // testlib's startTest sends all to a file with the test's number
			file, o.Message = writtenFile(spec.Dir, strconv.Itoa(output.Test+1)), "it printed nothing"
		}
		if file == "" {
			return m.failure(output.Test, who, o.Result)
		}
		t := &m.tests[output.Test]
		if t.input, err = m.nodeOf(file, t.Name); err != nil {
			return err
		}
	}
	return nil
}

// writtenFile is the path of a plain file that a generator left, or empty. A number may have zeros in front.
func writtenFile(dir, name string) string {
	for _, zeros := range []string{"", "0", "00"} {
		file := filepath.Join(dir, zeros+name)
		if info, err := os.Lstat(file); err == nil && info.Mode().IsRegular() {
			return file
		}
	}
	return ""
}

func (m *maker) solve(ctx context.Context, i int) error {
	t := &m.tests[i]
	input, err := m.contentOf(ctx, "input-"+strconv.Itoa(i), t.input)
	if err != nil {
		return err
	}
	results, err := m.judge.Run(ctx, judge.Batch{File: model.File{Name: t.Name}, Cases: []model.Case{{Input: input}}})
	if err != nil {
		return err
	}
	defer judge.DiscardOutputs(results)
	if results[0].Verdict.Failed() {
		return m.failure(i, "the main solution "+m.solution.Name+m.madeBy(i), results[0])
	}
	file, err := m.keep(ctx, "answer-"+strconv.Itoa(i), results[0].Output)
	if err == nil {
		t.answer, err = m.nodeOf(file, t.AnswerName)
	}
	return err
}

// madeBy is a clause that tells how to get a test's input again, or nothing for one that the package holds.
func (m *maker) madeBy(test int) string {
	for _, c := range m.commands {
		if slices.ContainsFunc(c.Outputs, func(o commandOutput) bool { return o.Test == test }) {
			return fmt.Sprintf(", on the input from %q,", c.Line)
		}
	}
	return ""
}

func (m *maker) failure(test int, who string, r model.Result) error {
	message := fmt.Sprintf("%s: %s failed: %s", m.f.show(m.tests[test].Name), who, r.Message)
	if r.Process != nil {
		message += "\n" + safetext.Block(string(r.Process.Stderr))
	}
	return model.Inputf("%s", strings.TrimSpace(message))
}

// keep moves an output among the files that were made, and returns its path.
func (m *maker) keep(ctx context.Context, name string, output model.Content) (string, error) {
	file := filepath.Join(m.dir, name)
	if output.Large != nil && os.Rename(output.Large.Path, file) == nil {
		return file, nil
	}
	return file, process.WriteFile(ctx, file, output)
}

// nodeOf shows a file that was made under the name that the package would give it.
func (m *maker) nodeOf(file, name string) (*node, error) {
	n, err := onDisk(file)
	if err != nil {
		return nil, err
	}
	n.name, n.shown, n.generated = path.Base(name), m.f.show(name), true
	return n, n.readable()
}

// contentOf unpacks a large file that lies in an archive, under the given name.
func (m *maker) contentOf(ctx context.Context, name string, n *node) (model.Content, error) {
	if n.size <= model.MaxInMemory {
		data, err := n.head(n.size)
		return model.Content{Bytes: data}, err
	}
	large := model.Content{Large: &model.Large{Size: n.size, Path: n.origin}}
	if n.content == nil {
		return large, n.readable()
	}
	from, err := n.open()
	if err != nil {
		return large, err
	}
	defer from.Close()
	large.Large.Path = filepath.Join(m.dir, name)
	to, err := os.Create(large.Large.Path)
	if err != nil {
		return large, err
	}
	_, err = io.Copy(to, interruptible{ctx, from})
	return large, errors.Join(err, to.Close())
}

// verify holds the tests to the hashes that their author recorded.
func (m *maker) verify(ctx context.Context) error {
	if m.hashes == nil {
		return nil
	}
	var differing, unlisted []string
	for _, t := range m.tests {
		for i, n := range []*node{t.input, t.answer} {
			name := []string{t.Name, t.AnswerName}[i]
			sum, err := sumOf(ctx, n)
			switch want, listed := m.hashes[path.Base(name)]; {
			case err != nil:
				return err
			case !listed:
				unlisted = append(unlisted, name)
			case !strings.EqualFold(sum, want):
				differing = append(differing, name)
			}
		}
	}
	if len(differing) > 0 {
		return model.Inputf("%s has other hashes for %s, so these are not the tests that it records; if they are meant to differ, update it or remove it",
			m.f.show(m.hashFile), some(differing))
	}
	if len(unlisted) > 0 {
		m.f.warn(fmt.Sprintf("%s has no hash to check for %s", m.f.show(m.hashFile), some(unlisted)))
	}
	return nil
}
