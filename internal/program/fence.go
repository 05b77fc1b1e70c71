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
	leftOut         []string
}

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
	admitted := f.allows(target, func() []byte {
		data, _ := readAtMost(f.fsys, target, maxBytes) // one that cannot be read is not gathered either
		return data
	})
	if !admitted && !slices.Contains(f.leftOut, file) {
		f.leftOut = append(f.leftOut, file)
	}
	return admitted
}

func (f *fence) allows(file string, text func() []byte) bool {
	isCode := IsSource(file) || headerName.MatchString(file) || manifestName.MatchString(file)
	// A program that lies among the tests has only code. One that lies deeper in a package has its own folder.
	hides := func(tests string) bool {
		return isWithin(tests, file) && !isStrictlyWithin(tests, f.home) && (tests != f.home || !isCode)
	}
	switch {
	case file == f.own || f.isOffered(file):
		return true
	case slices.ContainsFunc(f.tests, hides):
		return false
	case isWithin(f.own, file) && f.rivals != "": // a folder in which the Go or Java files make one solution, beside any others
		return (f.own != f.rivals || path.Dir(file) == f.own) && (path.Ext(file) == ".go" || path.Ext(file) == ".java" || manifestName.MatchString(file))
	case isWithin(f.own, file):
		return true
	case f.near == f.rivals: // where each file and each folder is someone else's
		return path.Dir(file) == f.near && headerName.MatchString(file)
	case !isWithin(f.near, file):
		return false
	case strings.HasPrefix(between(f.near, file), "vendor/") || manifestName.MatchString(file):
		return true
	}
	return isCode && !startsByItself(file, text())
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
func LeftOut(p *model.Program) []string {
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
		if kept.Name != p.Main && !f.allows(file, func() []byte { return kept.Data }) {
			return &CompileError{File: path.Base(p.Main), Reason: fmt.Sprintf("it was kept with %q, which option Sandbox keeps from it", way),
				Advice: "If it is to have that file, give its folder as option Read."}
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
