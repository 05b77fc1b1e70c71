package program

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"pzl/internal/process"
	"pzl/internal/text/lazyregexp"
	"pzl/store/model"
)

const (
	wholeLibrary    = "bits/stdc++.h"
	precompiledName = "pzl-library.h"
	headerText      = "#include <" + wholeLibrary + ">\n"
)

var (
	// libraryFirst matches a source in which only comments come before the library.
	libraryFirst = lazyregexp.New(`^\x{feff}?(?:\s|//[^\r\n]*[\r\n]|/\*(?:[^*]|\*+[^*/])*\*+/)*#[ \t]*include[ \t]*(?:<bits/stdc\+\+\.h>|"bits/stdc\+\+\.h")`)
	// joinedLine is what moves the end of a comment.
	joinedLine = lazyregexp.New(`(?:\\|\?\?/)[ \t\f\v\x00]*[\r\n]`)
	// askedHeader matches a name that a header looks for, even if only to learn that there is no such file.
	askedHeader = lazyregexp.New(`include(?:_next)?[ \t(]*[<"]([\w+./-]+)[>"]`)
	// searchList and passedOverDir match the folders in what gcc -v prints in English.
	searchList    = lazyregexp.New(`(?s)<\.\.\.> search starts here:\n (.*)\nEnd of search list`)
	passedOverDir = lazyregexp.New(`(?m)^ignoring \w+ directory "(.*)"$`)
)

// compileSooner is runCompiler with a precompiled header, where there is one that leaves the result as it is.
func (b *builder) compileSooner(ctx context.Context, argv []string, spec process.Spec) (reading, error) {
	cache := b.headerCache()
	if cache == nil {
		return b.runCompiler(ctx, argv, spec)
	}
	header := cache.provide(ctx)
	if header == "" {
		read, err := b.runCompiler(ctx, argv, spec)
		if read.Listed { // only gcc says what it read, without which no header can be known to be current
			cache.noteMiss()
		}
		return read, err
	}
	lent := spec
	lent.Readable = append(slices.Clone(spec.Readable), filepath.Dir(header))
	read, err := b.runCompiler(ctx, slices.Insert(slices.Clone(argv), 1, "-include", header), lent)
	if err != nil {
		// The header may be at fault, and messages would name it. Only a plain build's failure counts.
		_ = os.Remove(filepath.Join(b.home(), gccReadList)) // there may be none
		return b.runCompiler(ctx, argv, spec)
	}
	read.Outside = slices.DeleteFunc(read.Outside, func(f model.UnkeptFile) bool { return f.Path == header })
	return read, nil
}

// startsWithLibrary reports whether no macro or pragma of a source can reach the library.
func startsWithLibrary(source []byte) bool {
	start := libraryFirst.FindSubmatch(source)
	return start != nil && !joinedLine.Match(start[0])
}

// suitsHeader reports whether reading the system's library before each source would change nothing.
func (b *builder) suitsHeader() bool {
	if b.Language != "cpp" || len(b.Build) > 0 {
		return false
	}
	for _, f := range b.Files {
		if strings.Contains(f.Name, path.Base(wholeLibrary)) || slices.Contains(b.sources, f.Name) && !startsWithLibrary(f.Data) {
			return false
		}
	}
	// A script in the compiler's place may add any flag.
	start, _ := readAtMost(hostFS{}, b.tool, 4)
	return isNative(start) && !b.offersAny([]string{wholeLibrary, wholeLibrary + ".gch"})
}

// offersAny reports whether one of the user's folders that the build searches has a file of one of these names.
func (b *builder) offersAny(names []string) bool {
	dirs := []string{b.home()}
	for _, kept := range b.Search {
		dirs = append(dirs, filepath.Join(b.dir(), kept.Dir))
	}
	for _, dir := range b.fallback {
		dirs = append(dirs, dir.path)
	}
	for _, dir := range dirs {
		for _, name := range names {
			// gcc passes over a folder, except one of precompiled headers.
			if info, err := os.Stat(filepath.Join(dir, name)); err == nil && (!info.IsDir() || path.Ext(name) == ".gch") {
				return true
			}
		}
	}
	return false
}

// headerKey names all that a header depends on, apart from the files in its receipt.
func (b *builder) headerKey() string {
	moves := settingsOf(func(name string) bool { return name == "GCC_EXEC_PREFIX" || name == "COMPILER_PATH" })
	return sumOfData(fmt.Append(nil, b.identity, b.expand(cppCompiler, ""), systemDirs(b.Program), moves, b.sandboxKey()))
}

// headerMaker builds in root with b's compiler and sandbox, and with nothing of b's program but its dialect.
func (b *builder) headerMaker(root string) *builder {
	p := &model.Program{Language: b.Language, Dialect: b.Dialect, Main: precompiledName, Files: []model.ProgramFile{{Name: precompiledName, Data: []byte(headerText)}}}
	return &builder{Program: p, runner: b.runner, language: b.language, limits: b.limits, tool: b.tool, root: root}
}

// headerReceipt marks a finished header, and tells whether it is still what the compiler would make.
type headerReceipt struct {
	Asked []string `json:"asked"`
	// Watched are the header, the files that it was made from, and the folders in which a new one would be found.
	Watched []string `json:"watched"`
	Stamps  string   `json:"stamps"`
}

func sumOfStamps(files []string) string {
	var stamps []byte
	for _, file := range files {
		stamps = fmt.Appendln(stamps, stampOf(file))
	}
	return sumOfData(stamps)
}

func changedAt(file string) int64 {
	changed := stampOf(file).changed
	return changed.Nano()
}

// precompile runs on a headerMaker.
func (b *builder) precompile(ctx context.Context) (r headerReceipt, err error) {
	if err := WriteFiles(b.Program, b.dir()); err != nil {
		return r, err
	}
	header := filepath.Join(b.home(), precompiledName)
	argv := append(b.expand(cppCompiler, ""), "-v", "-x", "c++-header", "-o", header+".gch", header)
	o, err := b.start(ctx, process.Spec{Argv: b.inBuildEnvironment(argv), Env: []string{"LC_ALL=C"},
		Dir: b.home(), Writable: []string{b.root}, Limits: buildLimits, MergeStderr: true})
	if err != nil {
		return r, err
	}
	if o.Verdict != 0 {
		return r, errors.New(o.Message)
	}
	rules, err := os.ReadFile(filepath.Join(b.home(), gccReadList))
	if err != nil {
		return r, err
	}
	read := prerequisites(string(rules))
	if slices.ContainsFunc(read, func(file string) bool { return !isSystem(file) }) {
		return r, errors.New("the library reads a file that each build has to list")
	}
	r.Asked, err = askedBy(append(read, header))
	if err != nil {
		return r, err
	}
	searched, err := searchPath(string(o.Output.Bytes))
	if err != nil {
		return r, err
	}
	r.Watched = slices.Concat(read, placesOf(r.Asked, searched))
	began := changedAt(header)
	if slices.ContainsFunc(r.Watched, func(file string) bool { return changedAt(file) > began }) {
		return r, errors.New("the library changed meanwhile")
	}
	r.Watched = append(r.Watched, header, header+".gch")
	r.Stamps = sumOfStamps(r.Watched)
	return r, flush(header + ".gch")
}

// askedBy lists the names that some headers look for.
func askedBy(headers []string) ([]string, error) {
	names := []string{"stdc-predef.h"} // gcc's own
	for _, file := range headers {
		text, err := os.ReadFile(file)
		if err != nil {
			return nil, err
		}
		for _, m := range askedHeader.FindAllSubmatch(text, -1) {
			names = append(names, string(m[1]))
		}
	}
	slices.Sort(names)
	return slices.Compact(names), nil
}

// searchPath lists the folders that gcc searches, or would if they were there, given what it printed for -v.
func searchPath(verbose string) ([]string, error) {
	list := searchList.FindStringSubmatch(verbose)
	if list == nil {
		return nil, errors.New("the compiler does not say where it searches")
	}
	dirs := strings.Split(list[1], "\n ")
	for _, m := range passedOverDir.FindAllStringSubmatch(verbose, -1) {
		dirs = append(dirs, m[1])
	}
	return dirs, nil
}

// placesOf lists the folders in which a search finds a new file of one of these names.
func placesOf(names, searched []string) (dirs []string) {
	for _, dir := range searched {
		for _, name := range names {
			dirs = append(dirs, dir+"/"+path.Dir(name)) // not cleaned, since .. may follow a link
		}
	}
	slices.Sort(dirs)
	return slices.Compact(dirs)
}

// flush keeps a power cut from leaving a file with its stamp and without its content.
func flush(file string) error {
	f, err := os.Open(file)
	if err != nil {
		return err
	}
	defer f.Close()
	return f.Sync()
}
