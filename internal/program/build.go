package program

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os/exec"
	"path"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"time"

	"pzl/internal/fault"
	"pzl/internal/model"
	"pzl/internal/process"
)

var buildLimits = model.Limits{Time: 5 * time.Minute, Wall: 10 * time.Minute, MemoryMB: 4096, OutputMB: 1}

const compilerOutputKept = 16 << 10

// Built is a program that is ready to run.
type Built struct {
	// Spec has the command and its limits; a caller adds the input.
	Spec      process.Spec
	temporary string // the build's folder, if the cache could not be used
}

// Close removes a build that is not in the cache.
func (b *Built) Close() error {
	if b.temporary == "" {
		return nil
	}
	return process.RemoveAll(b.temporary)
}

// builder holds one program's way from its files to a command.
type builder struct {
	*model.Program
	name     string // for messages: Main may be renamed to suit a compiler
	runner   *process.Runner
	language language // zero unless Program.Language is one of the languages
	limits   model.Limits
	tool     string // the compiler or interpreter
	class    string // Java's main class
	sources  []string
	root     string // holds "files", the executable and the mark of a finished build
}

// Build compiles a program, unless the cache has it, and returns its command
// under the given limits. A failure of the user's making is a *CompileError,
// matches ErrUnavailable, or is another input error.
func Build(ctx context.Context, runner *process.Runner, p *model.Program, limits model.Limits) (*Built, error) {
	built := &Built{Spec: process.Spec{Limits: limits.WithDefaults()}}
	if !p.Kept() {
		built.Spec.Argv = slices.Concat(p.Exec, p.Args)
		return built, checkCommand(p)
	}
	copied := *p
	b := &builder{Program: &copied, name: path.Base(cmp.Or(p.Main, "the program")),
		runner: runner, language: languages[p.Language], limits: built.Spec.Limits}
	build, identity, err := b.plan(ctx)
	if err != nil {
		return nil, err
	}
	// Arguments and the run command do not change what is built.
	key := model.Program{Language: p.Language, Main: p.Main, Files: b.Files, Build: build, Fingerprint: runtime.GOARCH + identity}
	b.root, built.temporary, err = cached(ctx, key.Digest(), func(root string) error {
		b.root = root
		return b.compile(ctx, build)
	})
	if err != nil {
		return nil, err
	}
	argv, err := b.runCommand()
	if err != nil {
		return nil, errors.Join(err, built.Close())
	}
	built.Spec.Argv, built.Spec.OutOfMemory = slices.Concat(argv, p.Args), b.language.outOfMemory
	return built, nil
}

func (b *builder) dir() string { return filepath.Join(b.root, "files") }

// home is the folder of the main file, where the build runs.
func (b *builder) home() string { return filepath.Join(b.dir(), filepath.FromSlash(path.Dir(b.Main))) }

// plan finds the build command, if there is one, and the identity of the compiler that it starts.
func (b *builder) plan(ctx context.Context) (build []string, identity string, err error) {
	if b.language.title == "" && !slices.Contains([]string{executable, scripts, custom}, b.Language) {
		return nil, "", Unavailablef("this build of pzl does not know the language %q", b.Language)
	}
	for _, f := range b.Files {
		if !filepath.IsLocal(filepath.FromSlash(f.Name)) {
			return nil, "", fault.Inputf("the program's file %q is outside its folder", f.Name)
		}
	}
	b.arrangeFiles()
	build = b.Build
	if len(build) == 0 && (!b.language.interpreted || len(b.Exec) == 0) {
		build = b.language.build
	}
	needsTool := len(b.Exec) == 0 && (b.language.interpreted || b.Language == "java")
	if needsTool || slices.Contains(build, "{tool}") {
		if identity, err = b.findTool(ctx); err != nil {
			return nil, "", err
		}
	}
	if len(b.Build) > 0 {
		if tool, err := exec.LookPath(b.Build[0]); err == nil && !strings.ContainsAny(b.Build[0], `/\`) {
			identity += fileIdentity(tool)
		}
	} else if script := path.Join(path.Dir(b.Main), "build"); b.Language == scripts {
		if i := slices.IndexFunc(b.Files, func(f model.ProgramFile) bool { return f.Name == script }); i >= 0 {
			build, err = interpreterOf(b.Files[i])
			build = append(build, "./build")
		}
	}
	return build, identity, err
}

func (b *builder) arrangeFiles() {
	switch b.Language {
	case "c", "cpp":
		b.sources = compilationUnits(b.Program)
	case "java":
		b.arrangeJava()
	case "go":
		b.arrangeGo()
	case "javascript":
		start := model.ProgramFile{Name: path.Join(path.Dir(b.Main), nodeStartFile), Data: []byte(nodeStart)}
		b.Files = append(slices.Clone(b.Files), start)
	}
}

// arrangeGo lists the main package's files. The go command passes over some names, so such a main file gets another.
func (b *builder) arrangeGo() {
	b.Files = slices.Clone(b.Files)
	ignored := func(name string) bool {
		return strings.HasSuffix(name, "_test.go") || strings.ContainsAny(path.Base(name)[:1], "_.-@") || path.Ext(name) != ".go"
	}
	for i, f := range b.Files {
		if f.Name == b.Main && ignored(f.Name) {
			f.Name = path.Join(path.Dir(f.Name), "pzl-main.go")
			b.Main, b.Files[i] = f.Name, f
		}
		if path.Dir(f.Name) == path.Dir(b.Main) && !ignored(f.Name) {
			b.sources = append(b.sources, f.Name)
		}
	}
}

func (b *builder) start(ctx context.Context, spec process.Spec) (process.Outcome, error) {
	o, err := b.runner.Run(ctx, spec)
	if _, refused := errors.AsType[*process.StartError](err); refused {
		err = Unavailablef("%v", err)
	}
	return o, err
}

func (b *builder) compile(ctx context.Context, build []string) error {
	if err := WriteFiles(b.Program, b.dir()); err != nil {
		return fmt.Errorf("preparing a build: %w", err)
	}
	if len(build) == 0 {
		return nil
	}
	argv, err := b.locate(b.expand(build, b.relative(b.Main)))
	if err != nil {
		return err
	}
	o, err := b.start(ctx, process.Spec{Argv: argv, Dir: b.home(), Limits: buildLimits, MergeStderr: true})
	if err != nil || o.Verdict == 0 {
		return err
	}
	output := string(o.Output.Bytes)
	if len(output) > compilerOutputKept {
		output = output[:compilerOutputKept] + "\n…"
	}
	output = strings.ReplaceAll(output, b.home()+string(filepath.Separator), "")
	return &CompileError{File: b.name, Reason: o.Message, Output: output}
}
