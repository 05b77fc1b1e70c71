package program

import (
	"errors"
	"fmt"
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"pzl/internal/process"
	"pzl/internal/text/lazyregexp"
	"pzl/store/model"
)

// fence decides which files of this machine a confined program may gather. pzl gathers with the user's own rights, so
// without it an #include would fetch what the sandbox keeps from the compiler. A nil fence lets everything through.
type fence struct {
	// own is the file or folder that was named, and home is that folder or the file's.
	// Libraries may also come from below near, and anything from below read.
	own, home, near string
	read, tests     []string
	rivals          string
	fsys            fs.FS
	leftOut         []Withheld
}

// Withheld is a file that the sandbox keeps from a program.
type Withheld struct {
	File string
	Why  string // with the way out, if there is one that shows no answers
}

// Why a file is withheld.
const (
	orOpenIt   = "; to let it have a folder's files, give that as option Read"
	ofTheSet   = "the set's own files are hidden from programs"
	ofARival   = "what lies near it under option Folder may be someone else's" + orOpenIt
	liesAway   = "a program gets only files that really lie in or below its folder" + orOpenIt
	isNotCode  = "a program gets only headers and sources from its folder" + orOpenIt
	isAProgram = "a source with a main function, or a script that prints, may be another solution; take any self-test out of a library"
)

var (
	headerName   = lazyregexp.New(`(?i)\.(h|hh|hpp|hxx|h\+\+|inc|inl|ipp|tcc|tpp)$`)
	manifestName = lazyregexp.New(`/(Cargo\.(toml|lock)|build\.rs|rust-toolchain(\.toml)?|\.cargo/config(\.toml)?|go\.(mod|sum|work|work\.sum))$`)
	// A script needs no main function to be a solution, but it has to print.
	scriptPrints = lazyregexp.New(`\bprint\b|\bstdout\b|\bconsole\.log\b|\bos\.write\b|\bwriteSync\b|\bopen\(1\b`)
)

// newFence is nil unless the options have a sandbox.
func newFence(fsys fs.FS, own string, isDir bool, o Options) *fence {
	if !o.Sandbox.On {
		return nil
	}
	f := &fence{own: own, home: own, read: process.Resolved(o.Sandbox).Read, tests: o.Tests, rivals: o.Rivals, fsys: fsys}
	if !isDir {
		f.home = path.Dir(own)
	}
	f.near = f.home
	if !isDir && path.Ext(own) != ".rs" {
		return f
	}
	for _, dir := range upFrom(f.near) {
		isTop := slices.ContainsFunc([]string{cargoManifest, goManifest, goWorkspace}, func(name string) bool {
			_, err := fs.Stat(fsys, path.Join(dir, name))
			return err == nil
		})
		if isTop && (f.rivals == "" || isStrictlyWithin(f.rivals, dir)) {
			f.near = dir
		}
	}
	return f
}

func isStrictlyWithin(dir, file string) bool { return file != dir && isWithin(dir, file) }

// checkOwn refuses a program that is only a link, which a submission could aim at an answer or at another's work.
func (f *fence) checkOwn() error {
	if f == nil {
		return nil
	}
	if target := realPathIn(f.fsys, f.own); target != f.own && !f.isOffered(target) {
		return errors.New("it is a link, which option Sandbox does not follow; name what it leads to")
	}
	return nil
}

func (f *fence) isOffered(file string) bool {
	return slices.ContainsFunc(f.read, func(dir string) bool { return isWithin(dir, file) })
}

// admits decides on a file that exists, by where it really lies.
func (f *fence) admits(file string) bool {
	if f == nil {
		return true
	}
	target := realPathIn(f.fsys, file)
	why := f.objection(target, func() []byte {
		data, _ := readAtMost(f.fsys, target, maxBytes) // one that cannot be read is not gathered either
		return data
	})
	if withheld := (Withheld{file, why}); why != "" && !slices.Contains(f.leftOut, withheld) {
		f.leftOut = append(f.leftOut, withheld)
	}
	return why == ""
}

// objection says why a file is withheld. It is empty if it is not.
func (f *fence) objection(file string, text func() []byte) string {
	isCode := IsSource(file) || headerName.MatchString(file) || manifestName.MatchString(file)
	// A program that lies among the tests has only code. One that lies deeper in a package has its own folder.
	hides := func(tests string) bool {
		return isWithin(tests, file) && !isStrictlyWithin(tests, f.home) && (tests != f.home || !isCode)
	}
	switch {
	case file == f.own || f.isOffered(file):
		return ""
	case slices.ContainsFunc(f.tests, hides):
		return ofTheSet
	case isWithin(f.own, file) && f.rivals != "": // a folder in which the Go or Java files make one solution, beside any others
		isPart := path.Ext(file) == ".go" || path.Ext(file) == ".java" || manifestName.MatchString(file)
		return unless(isPart && (f.own != f.rivals || path.Dir(file) == f.own), ofARival)
	case isWithin(f.own, file):
		return ""
	case !isWithin(f.near, file):
		return liesAway
	case f.near == f.rivals: // where each file and each folder is someone else's
		return unless(path.Dir(file) == f.near && headerName.MatchString(file), ofARival)
	case strings.HasPrefix(between(f.near, file), "vendor/") || manifestName.MatchString(file):
		return ""
	case !isCode:
		return isNotCode
	}
	// A subfolder of the rivals is no exception: it may be a section's, and a self-test looks just like a solution.
	return unless(!startsByItself(file, text()), isAProgram)
}

func unless(allowed bool, why string) string {
	if allowed {
		return ""
	}
	return why
}

// startsByItself tells another program from a library.
func startsByItself(file string, text []byte) bool {
	l := languages[languageOf(file)]
	if l.interpreted {
		return scriptPrints.Match(text)
	}
	return l.entry != nil && l.entry.Match(text)
}

// LeftOut lists the files that a program refers to or holds, and that Load did not gather because of its sandbox.
func LeftOut(p *model.Program) []Withheld {
	if from := originOf(p); from != nil && from.fence != nil {
		return from.fence.leftOut
	}
	return nil
}

// CheckKept refuses a version that was gathered without a sandbox, at import or by an earlier run, and so holds a file
// that is not its own. Origin is where it lay. A package's own solutions may share libraries throughout the package,
// which is then the first of the tests.
func CheckKept(p *model.Program, origin string, inPackage bool, o Options) error {
	if p == nil || !o.Sandbox.On {
		return nil
	}
	origin = filepath.ToSlash(origin)
	isDir := p.Language == cargo || path.Base(origin) != path.Base(p.Main) && !IsSource(origin)
	home, top := path.Dir(origin), path.Dir(p.Main)
	if isDir {
		home, top = origin, "."
		for strings.HasPrefix(p.Main, path.Join(top, "_")+"/") {
			top = path.Join(top, "_")
		}
	}
	f := newFence(hostFS{}, origin, isDir, o)
	if inPackage {
		f.near = o.Tests[0]
	}
	for _, kept := range p.Files {
		way := between(top, kept.Name)
		file := realPathIn(f.fsys, path.Join(home, way))
		why := f.objection(file, func() []byte { return kept.Data })
		if kept.Name != p.Main && why != "" {
			return &CompileError{File: path.Base(p.Main), Reason: fmt.Sprintf("it was kept with %q, which option Sandbox keeps from it", way),
				Advice: strings.ToUpper(why[:1]) + why[1:] + "."}
		}
	}
	return nil
}

// realPathIn is a path without its links, or the path itself if it leads nowhere.
func realPathIn(fsys fs.FS, file string) string {
	resolved, err := filepath.EvalSymlinks(file)
	if commit, ok := fsys.(*commitFS); ok {
		resolved, _, err = commit.resolve(file)
	}
	if err != nil {
		return file
	}
	return filepath.ToSlash(resolved)
}
