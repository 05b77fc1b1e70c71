package program

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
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
	b := &builder{Program: &copied, runner: runner, language: languages[p.Language], limits: built.Spec.Limits}
	build, identity, err := b.plan(ctx)
	if err != nil {
		return nil, err
	}
	// Arguments and the run command do not change what is built.
	key := model.Program{Language: p.Language, Main: p.Main, Files: p.Files, Build: build, Fingerprint: runtime.GOARCH + identity}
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
	b.findSources()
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

func (b *builder) findSources() {
	switch b.Language {
	case "c", "cpp":
		b.sources = compilationUnits(b.Program)
	case "java":
		b.arrangeJava()
	case "go":
		for _, f := range b.Files {
			beside := path.Dir(f.Name) == path.Dir(b.Main) && path.Ext(f.Name) == ".go" && !strings.HasSuffix(f.Name, "_test.go")
			if f.Name == b.Main || beside {
				b.sources = append(b.sources, f.Name)
			}
		}
	}
}

func (b *builder) findTool(ctx context.Context) (identity string, err error) {
	for _, name := range b.language.tools {
		if b.tool, err = exec.LookPath(name); err == nil {
			break
		}
	}
	if err != nil {
		return "", Unavailablef("%s is %s and needs %s, which is not installed or not on PATH",
			path.Base(b.Main), b.language.title, strings.Join(b.language.tools, " or "))
	}
	if b.language.version == nil {
		return fileIdentity(b.tool), nil
	}
	o, err := b.start(ctx, process.Spec{Argv: append([]string{b.tool}, b.language.version...), Limits: buildLimits})
	if err != nil {
		return "", err
	}
	if o.Verdict != 0 {
		return "", Unavailablef("%s does not work here (%s): %s", b.tool, o.Message, strings.TrimSpace(string(o.Process.Stderr)))
	}
	// Python names its real executable, which saves going through a slow shim for every case.
	if named, _, _ := strings.Cut(string(o.Output.Bytes), "\n"); filepath.IsAbs(named) {
		b.tool = strings.TrimSpace(named)
	}
	return fileIdentity(b.tool) + string(o.Output.Bytes), nil
}

// fileIdentity changes when a tool is upgraded or its link is pointed elsewhere.
func fileIdentity(tool string) string {
	target, _ := filepath.EvalSymlinks(tool)
	info, err := os.Stat(tool)
	if err != nil {
		return tool
	}
	return fmt.Sprint(tool, target, info.Size(), info.ModTime().UnixNano())
}

func (b *builder) start(ctx context.Context, spec process.Spec) (process.Outcome, error) {
	o, err := b.runner.Run(ctx, spec)
	if _, refused := errors.AsType[*process.StartError](err); refused {
		err = Unavailablef("%v", err)
	}
	return o, err
}

func (b *builder) compile(ctx context.Context, build []string) error {
	for _, f := range b.Files {
		file, mode := filepath.Join(b.dir(), filepath.FromSlash(f.Name)), os.FileMode(0o644)
		if f.Executable {
			mode = 0o755
		}
		if err := errors.Join(os.MkdirAll(filepath.Dir(file), 0o755), os.WriteFile(file, f.Data, mode)); err != nil {
			return fmt.Errorf("preparing a build: %w", err)
		}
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
	return &CompileError{File: path.Base(cmp.Or(b.Main, "the program")), Reason: o.Message, Output: output}
}

// relative names a file as seen from the build's folder, so that compilers' messages are short.
func (b *builder) relative(name string) string {
	file, _ := filepath.Rel(filepath.FromSlash(path.Dir(b.Main)), filepath.FromSlash(name)) // both are relative
	if strings.HasPrefix(file, "-") || strings.HasPrefix(file, "@") {
		return "." + string(filepath.Separator) + file
	}
	return file
}

func (b *builder) expand(template []string, source string) (argv []string) {
	out := filepath.Join(b.root, "program")
	if runtime.GOOS == "windows" {
		out += ".exe"
	}
	memory, stack := b.limits.MemoryMB, process.StackBytes(b.limits)
	if b.Language == "java" {
		stack = min(memory, 1024) << 20 // Java makes its own stacks, of 1 GiB at most
	}
	number := func(n int64) string { return strconv.FormatInt(n, 10) }
	replacer := strings.NewReplacer("{src}", source, "{dir}", b.home(), "{out}", out, "{memory}", number(memory),
		"{tool}", b.tool, "{java}", javaBeside(b.tool), "{class}", b.class,
		// The runtime itself needs room beside the heap, and a margin to notice that the stack has run out.
		"{heap}", number(max(memory-40, memory/2, 16)), "{nursery}", number(min(max(memory/16, 2), 64)), "{stack}", number(stack>>10/8*7))
	for _, word := range template {
		if word != "{sources}" {
			argv = append(argv, replacer.Replace(word))
			continue
		}
		for _, name := range b.sources {
			argv = append(argv, b.relative(name))
		}
	}
	return argv
}

// locate makes a command's first word an absolute path: in the program's folder if it has a slash, else on PATH.
func (b *builder) locate(argv []string) ([]string, error) {
	name := argv[0]
	if !filepath.IsAbs(name) && strings.ContainsAny(name, `/\`) {
		name = filepath.Join(b.home(), name)
	}
	tool, err := exec.LookPath(name)
	switch {
	case err != nil && strings.HasPrefix(name, b.root):
		return nil, fault.Inputf("%s has no executable called %s; a build command has to write it to {out}, or --exec has to name it",
			path.Base(cmp.Or(b.Main, "the program")), filepath.Base(name))
	case err != nil:
		return nil, Unavailablef("%s is not installed or not on PATH", argv[0])
	}
	argv[0] = tool
	return argv, nil
}

func (b *builder) runCommand() ([]string, error) {
	source := filepath.Join(b.dir(), filepath.FromSlash(b.Main))
	switch {
	case len(b.Exec) > 0:
		argv := b.expand(b.Exec, source)
		// The program runs in a scratch folder, where its own files' names would mean nothing.
		for i, word := range argv {
			info, err := os.Stat(filepath.Join(b.home(), word))
			if err == nil && filepath.IsLocal(word) && (info.Mode().IsRegular() || word == ".") {
				argv[i] = filepath.Join(b.home(), word)
			}
		}
		return b.locate(argv)
	case b.Language == executable || b.Language == scripts:
		data, err := os.ReadFile(source)
		if err != nil {
			return nil, fault.Inputf("the program has no %s file, and its build made none", path.Base(b.Main))
		}
		interpreter, err := interpreterOf(model.ProgramFile{Name: path.Base(b.Main), Data: data})
		return append(interpreter, source), err
	case b.Language == custom:
		return b.locate(b.expand([]string{"{out}"}, source))
	}
	return b.locate(b.expand(b.language.exec, source))
}
