package program

import (
	"crypto/sha256"
	"encoding/hex"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"pzl/internal/text/lazyregexp"
	"pzl/store/model"
)

// The files in which compilers list what they read, as rules for make.
const (
	gccReadList  = "pzl-gcc.d"
	rustReadList = "pzl-rustc.d"
)

// reading is what a compiler says that it read, apart from the system's files. gcc leaves out the sources that it was given.
type reading struct {
	Listed  bool               `json:"listed"` // false if it did not say
	Kept    []string           `json:"kept"`   // relative to the main file's folder
	Outside []model.UnkeptFile `json:"outside"`
	// Unpinned are the crates whose versions no kept lock file decided.
	Unpinned []string `json:"unpinned,omitempty"`
}

var (
	makeWord    = lazyregexp.New(`(?:\\[ #]|\S)+`)
	makeEscapes = strings.NewReplacer(`\ `, " ", `\#`, "#", "$$", "$")
)

// prerequisites lists the files that some rules for make depend on.
func prerequisites(rules string) (files []string) {
	for line := range strings.Lines(strings.ReplaceAll(rules, "\\\n", " ")) {
		if _, needs, found := strings.Cut(line, ": "); found && line[0] != '#' {
			for _, word := range makeWord.FindAllString(needs, -1) {
				files = append(files, makeEscapes.Replace(word))
			}
		}
	}
	return files
}

// takeReading reads and removes the lists that a build has left.
func (b *builder) takeReading() reading {
	var files []string
	listed := false
	for _, name := range []string{gccReadList, rustReadList} {
		list := filepath.Join(b.home(), name)
		if rules, err := os.ReadFile(list); err == nil {
			listed, files = true, append(files, prerequisites(string(rules))...)
			_ = os.Remove(list) // it does no harm by staying
		}
	}
	if !listed {
		return reading{}
	}
	return b.readingOf(files)
}

func (b *builder) readingOf(files []string) reading {
	r := reading{Listed: true}
	slices.Sort(files)
	for _, file := range slices.Compact(files) {
		if !filepath.IsAbs(file) {
			file = filepath.Join(b.home(), file)
		}
		if strings.HasPrefix(file, b.root+string(filepath.Separator)) {
			name, _ := filepath.Rel(b.home(), file) // both are absolute
			r.Kept = append(r.Kept, filepath.ToSlash(name))
		} else if isSystem(file) {
			continue
		} else if sum := sumOf(file); sum != "" {
			r.Outside = append(r.Outside, model.UnkeptFile{Path: filepath.ToSlash(file), SHA256: sum})
		}
	}
	return r
}

func sumOfData(data []byte) string {
	sum := sha256.Sum256(data)
	return hex.EncodeToString(sum[:])
}

// sumOf is empty for a file that cannot be read.
func sumOf(file string) string {
	sum := sha256.New()
	if info, err := os.Stat(file); err != nil || !info.Mode().IsRegular() || hashFile(sum, file) != nil {
		return ""
	}
	return hex.EncodeToString(sum.Sum(nil))
}

// firstChanged is the path of a file that has changed or gone, or empty.
func firstChanged(files []model.UnkeptFile) string {
	for _, f := range files {
		if sumOf(f.Path) != f.SHA256 {
			return f.Path
		}
	}
	return ""
}

func (b *builder) checkUnkept() error {
	if file := firstChanged(b.Unkept); file != "" {
		return Unavailablef("%s reads %s, which is not kept and is no longer what it was; "+
			"run the program's file to make a new version", b.name, file)
	}
	return nil
}
