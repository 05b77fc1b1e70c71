package program

import (
	"errors"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"

	"pzl/internal/process"
	"pzl/store/model"
)

// relative names a file as seen from the build's folder, so that compilers' messages are short.
func (b *builder) relative(name string) string {
	file, _ := filepath.Rel(filepath.FromSlash(path.Dir(b.Main)), filepath.FromSlash(name)) // both are relative
	if strings.HasPrefix(file, "-") || strings.HasPrefix(file, "@") {
		return "." + string(filepath.Separator) + file
	}
	return file
}

// out is the executable that a build makes.
func (b *builder) out() string {
	if runtime.GOOS == "windows" {
		return filepath.Join(b.root, "program.exe")
	}
	return filepath.Join(b.root, "program")
}

func (b *builder) expand(template []string, source string) (argv []string) {
	memory, stack := b.limits.MemoryMB, process.StackBytes(b.limits)
	if b.language.jvm {
		stack = min(memory, 1024) << 20
	}
	number := func(n int64) string { return strconv.FormatInt(n, 10) }
	replacer := strings.NewReplacer("{src}", source, "{dir}", b.home(), "{out}", b.out(), "{memory}", number(memory),
		"{files}", b.dir(), "{tool}", b.tool, "{java}", javaBeside(b.tool), "{class}", b.class, "{standard}", b.standard(),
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
		return nil, model.Inputf("%s has no executable called %s; a build command has to write it to {out}, or option Exec has to name it",
			b.name, filepath.Base(name))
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
			return nil, model.Inputf("the program has no %s file, and its build made none", path.Base(b.Main))
		}
		interpreter, err := interpreterOf(model.ProgramFile{Name: path.Base(b.Main), Data: data})
		return append(interpreter, source), err
	case b.Language == custom:
		return b.locate(b.expand([]string{"{out}"}, source))
	}
	argv, err := b.locate(b.expand(b.execTemplate(), source))
	if err != nil && !errors.Is(err, ErrUnavailable) && len(b.Build) == 0 { // as when Go has compiled a package other than main
		return nil, &CompileError{File: b.name, Reason: "its build made no executable"}
	}
	return argv, err
}
