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

	"pzl/internal/process"
	"pzl/internal/scratch"
	"pzl/store/model"
)

var buildLimits = model.Limits{Time: 5 * time.Minute, Wall: 10 * time.Minute, MemoryMB: 4096, OutputMB: 1}

const compilerOutputKept = 16 << 10

// builder holds one program's way from its files to a command.
type builder struct {
	*model.Program
	original   *model.Program // before its files were arranged and redirected
	name       string         // for messages: Main may be renamed to suit a compiler
	runner     *process.Runner
	language   language // zero unless Program.Language is one of the languages
	limits     model.Limits
	tool       string // the compiler or interpreter
	class      string // Java's main class
	sources    []string
	root       string // holds "files" and the executable
	build      []string
	identity   string   // of the compiler
	settings   []string // the environment's entries that the build reads, which only the cache's key may hold
	wantedTool string   // the interpreter that the program asks for, where another will do
	// fallback are this machine's folders that the build may search after the kept ones.
	fallback []searchDir
}

func newBuilder(ctx context.Context, runner *process.Runner, p *model.Program, limits model.Limits) (b *builder, err error) {
	copied := *p
	b = &builder{Program: &copied, original: p, name: path.Base(cmp.Or(p.Main, "the program")),
		runner: runner, language: languages[p.Language], limits: limits}
	if err := CheckSandbox(runner.Sandbox); err != nil {
		return nil, err
	}
	b.heedInterpreter()
	if !b.isConfined() {
		b.settings = buildSettings(p)
	}
	b.build, b.identity, err = b.plan(ctx)
	return b, err
}

// Build compiles a program, unless the cache has it, and returns its command
// under the given limits. A failure of the user's making is a *CompileError,
// matches ErrUnavailable, or is another input error.
func Build(ctx context.Context, runner *process.Runner, p *model.Program, limits model.Limits) (*Built, error) {
	return build(ctx, runner, p, model.Settings{Limits: limits})
}

func build(ctx context.Context, runner *process.Runner, p *model.Program, settings model.Settings) (*Built, error) {
	built := &Built{Spec: process.Spec{Limits: settings.Limits.WithDefaults()}}
	if !p.Kept() {
		built.Spec.Argv, built.command = slices.Concat(p.Exec, p.Args), &watchedCommand{program: p}
		built.Spec.Readable = commandFiles(p.Exec)
		_, err := built.command.check()
		return built, err
	}
	b, err := newBuilder(ctx, runner, p, built.Spec.Limits)
	if err != nil {
		return nil, err
	}
	if settings.OwnRecursionLimit && b.Language == "python" {
		b.language.exec = []string{"{tool}", "{src}"}
	}
	if err := b.checkUnkept(); err != nil {
		return nil, err
	}
	made, err := b.compileOnce(ctx)
	// A version that was kept without its libraries can only have those of this machine.
	if _, failed := errors.AsType[*CompileError](err); failed && !b.language.interpreted && len(ambientDirs(p)) > 0 {
		b.fallback = ambientDirs(p)
		made, err = b.compileOnce(ctx)
	}
	if err != nil {
		return nil, err
	}
	built.copies, built.Warnings = &copies{image: made}, b.doubts(made)
	built.Spec.Readable = []string{made.root} // which a build may compile into what it makes
	first, err := built.copies.take()
	if err != nil {
		return nil, errors.Join(err, built.Close())
	}
	b.root, built.root = first.root, first.root
	argv, err := b.runCommand()
	if err != nil {
		return nil, errors.Join(err, built.Close())
	}
	built.copies.giveBack(first)
	built.Spec.Argv, built.Spec.OutOfMemory = slices.Concat(b.inRunEnvironment(argv), p.Args), b.language.outOfMemory
	return built, nil
}

// key names a build in the cache. Arguments and the run command do not change what is built.
func (b *builder) key() string {
	key := model.Program{Language: b.Language, Main: b.Main, Files: b.Files, Build: b.build, Search: b.Search, Moved: b.Moved,
		Unkept: b.Unkept, Fingerprint: fmt.Sprint(runtime.GOARCH, b.identity, b.settingsDigest(), b.standard(), b.fallback, systemDirs(b.Program)) +
			b.sandboxKey()}
	return key.Digest()
}

func (b *builder) settingsDigest() string { return sumOfData([]byte(strings.Join(b.settings, "\x00"))) }

func (b *builder) compileOnce(ctx context.Context) (*image, error) {
	return cached(ctx, b.key(), func(root string) (reading, error) {
		b.root = root
		return b.compile(ctx)
	})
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
			return nil, "", model.Inputf("the program's file %q is outside its folder", f.Name)
		}
	}
	b.arrangeFiles()
	b.redirectSources()
	if b.Language == cargo {
		b.arrangeCargo()
	}
	build = b.Build
	if len(build) == 0 && (!b.language.interpreted || len(b.Exec) == 0) {
		build = b.language.build
		if b.Language == "go" || b.Language == goModule {
			build = slices.Insert(slices.Clone(build), 2, b.goPathFlags()...)
		}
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
	default:
		for _, f := range b.Files {
			if languageOf(f.Name) == b.Language {
				b.sources = append(b.sources, f.Name)
			}
		}
		if class := b.language.class; class != nil {
			if found := class.FindSubmatch(mainText(b.Program)); found != nil {
				b.class = string(found[1])
			}
		}
	}
	b.class = cmp.Or(b.Entry, b.class)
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
	spec.Building = true
	o, err := b.runner.Run(ctx, spec)
	if _, refused := errors.AsType[*process.StartError](err); refused {
		err = Unavailablef("%v", err)
	}
	return o, err
}

func (b *builder) compile(ctx context.Context) (reading, error) {
	if b.Language == cargo {
		return b.compileWithCargo(ctx)
	}
	if err := WriteFiles(b.Program, b.dir()); err != nil {
		return reading{}, fmt.Errorf("preparing a build: %w", err)
	}
	if len(b.build) == 0 {
		return reading{}, nil
	}
	argv, err := b.locate(b.expand(b.redirectCommand(), b.relative(b.Main)))
	if err != nil {
		return reading{}, err
	}
	spec := process.Spec{Dir: b.home(), Writable: []string{b.root}, Limits: buildLimits, MergeStderr: true}
	if b.isConfined() && (b.Language == "go" || b.Language == goModule) {
		cache, err := scratch.Dir("go")
		if err != nil {
			return reading{}, err
		}
		defer scratch.RemoveAll(cache) //nolint:errcheck // at worst a temporary folder stays
		if err := b.confineGo(ctx, &spec, cache); err != nil {
			return reading{}, fmt.Errorf("preparing a build: %w", err)
		}
	}
	return b.compileSooner(ctx, argv, spec)
}

func (b *builder) runCompiler(ctx context.Context, argv []string, spec process.Spec) (reading, error) {
	spec.Argv = b.inBuildEnvironment(argv)
	o, err := b.start(ctx, spec)
	if err != nil {
		return reading{}, err
	}
	if o.Verdict == 0 {
		return b.takeReading(), nil
	}
	return reading{}, b.failure(o.Message, string(o.Output.Bytes))
}

// failure is the error of a build that has ended badly.
func (b *builder) failure(reason, output string) error {
	if err := b.lackedRoom(output); err != nil {
		return err
	}
	if len(output) > compilerOutputKept {
		output = output[:compilerOutputKept] + "\n…"
	}
	output = strings.ReplaceAll(output, b.home()+string(filepath.Separator), "")
	return &CompileError{File: b.name, Reason: reason, Output: output, Advice: b.sandboxHint(output)}
}
