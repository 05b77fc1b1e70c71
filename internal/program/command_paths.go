package program

import (
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

var (
	includeFlags = []string{"-iquote", "-I", "-isystem", "-idirafter"}
	// inputExtensions are those of files, other than sources, that a build reads and does not write.
	inputExtensions = []string{".h", ".hh", ".hpp", ".hxx", ".inc", ".s", ".S", ".o", ".a", ".jar", ".rlib"}
)

// operand is a word of a command without the flag that is joined to it. flag is that one, or else the word before.
func operand(words []string, i int) (flag, value string) {
	for _, flag := range append([]string{"-L", "-l", "@"}, includeFlags...) {
		if value, found := strings.CutPrefix(words[i], flag); found {
			return flag, value
		}
	}
	if option, value := splitOption(words[i]); option != "" {
		return option, value
	}
	return words[i-1], words[i]
}

// locate finds a path that a user wrote. A relative one is taken from the main file's folder, or else from the current one.
func (l *libraries) locate(spelled string) searchDir {
	if isAbs(spelled) {
		return l.at(filepath.ToSlash(spelled), spelled)
	}
	name := path.Join(l.mainDir(), strings.TrimPrefix(spelled, "{dir}"))
	own := searchDir{path: path.Join(l.origin.dir, name), name: name}
	if _, err := fs.Stat(l.origin.fsys, own.path); err != nil {
		fromHere := filepath.ToSlash(absolute(spelled))
		if _, err := fs.Stat(l.origin.fsys, fromHere); err == nil {
			return l.at(fromHere, spelled)
		}
	}
	return own
}

// commandPaths finds the include folders and the files that the build command names.
func (l *libraries) commandPaths() (dirs, files []searchDir) {
	words := l.loaded.Build
	byFlag := map[string][]searchDir{}
	for i := 1; i < len(words); i++ {
		flag, value := operand(words, i)
		switch found := l.locate(value); {
		case value == "" || flag == "-o" || flag == "-l" || flag == "-L" || isSystem(found.path) && isAbs(value):
		case slices.Contains(includeFlags, flag):
			byFlag[flag] = append(byFlag[flag], found)
		case (flag == "@" || IsSource(value) || slices.Contains(inputExtensions, path.Ext(value))) && l.reader.isFile(found.path):
			files = append(files, found)
		}
	}
	for _, flag := range includeFlags {
		dirs = append(dirs, byFlag[flag]...)
	}
	return dirs, files
}
