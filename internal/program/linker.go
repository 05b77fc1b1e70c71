package program

import (
	"path"
	"path/filepath"
	"slices"
	"strings"

	"pzl/store/model"
)

// linkerVariable lists the folders in which gcc and clang look for a -l library, after those of -L.
const linkerVariable = "LIBRARY_PATH"

// looseWords splits commands as far as any shell or -Wl, might.
func looseWords(text string) []string {
	return strings.FieldsFunc(text, func(r rune) bool { return strings.ContainsRune(" \t\r\n,;\"'", r) })
}

// linkerOperands finds the -L folders, and for each -l the names that its file may have.
func linkerOperands(words []string) (dirs []string, libraries [][]string) {
	words = append([]string{""}, words...)
	for i := 1; i < len(words); i++ {
		flag, value := operand(words, i)
		value = value[strings.IndexByte(value, '=')+1:] // rustc's static= and native=
		switch exact, isExact := strings.CutPrefix(value, ":"); {
		case value == "":
		case flag == "-L":
			dirs = append(dirs, value)
		case flag == "-l" && isExact:
			libraries = append(libraries, []string{exact})
		case flag == "-l":
			libraries = append(libraries, []string{"lib" + value + ".a", "lib" + value + ".so", "lib" + value + ".dylib"})
		}
	}
	return dirs, libraries
}

// addBuildInputs adds what a build reads and gcc's list leaves out: linked libraries, and the files that are named
// in a response file, in a build script or inside a longer word.
func (l *libraries) addBuildInputs() {
	var words []string
	for i := 1; i < len(l.loaded.Build); i++ {
		word := l.loaded.Build[i]
		flag, value := operand(l.loaded.Build, i)
		if flag == "-L" || flag == "@" || word == value && flag == "-l" {
			words = append(words, word)
			continue
		}
		words = append(words, looseWords(word)...)
		if flag != "-o" && !slices.ContainsFunc(l.found.Moved, func(m model.MovedPath) bool { return m.From == value }) {
			l.fingerprintNamed([]byte(word))
		}
	}
	for _, f := range l.origin.files {
		if isBuildScript(l.loaded, f.Name) && !isNative(f.Data) {
			l.fingerprintNamed(f.Data)
			words = append(words, looseWords(withoutComments(f.Data))...)
		}
	}
	l.addLinked(l.withResponseFiles(words))
}

// withResponseFiles adds the words of each @file to a command's.
func (l *libraries) withResponseFiles(words []string) []string {
	for i := 0; i < len(words); i++ {
		if name, found := strings.CutPrefix(words[i], "@"); found && !slices.Contains(words[:i], words[i]) {
			text := l.textOf(l.locate(name).path)
			l.fingerprintNamed(text)
			words = append(words, looseWords(string(text))...)
		}
	}
	return words
}

func (l *libraries) addLinked(words []string) {
	spelledDirs, linked := linkerOperands(words)
	var dirs []searchDir
	for _, spelled := range spelledDirs {
		if dir := l.locate(spelled); !isSystem(dir.path) || !isAbs(spelled) {
			dirs = append(dirs, dir)
		}
	}
	for _, dir := range dirsOf([]string{linkerVariable}, false) {
		dir.name = between(l.origin.dir, dir.path)
		dirs = append(dirs, dir)
	}
	for _, names := range linked {
		for _, dir := range dirs {
			if l.addLibrary(dir, names) {
				break
			}
		}
	}
}

// addLibrary keeps the forms of a library that dir has, and fingerprints those that are read from there all the same.
func (l *libraries) addLibrary(dir searchDir, names []string) (found bool) {
	inCommand, _ := linkerOperands(l.loaded.Build)
	isRelative := dir.spelled == "" && dir.variable == ""
	canRedirect := dir.spelled == "" || slices.Contains(inCommand, dir.spelled)
	for _, name := range names {
		file := path.Join(dir.path, name)
		exists := l.reader.isFile(file)
		if exists && canRedirect {
			l.keep(dir, name)
		}
		// A shared library is loaded again at each start. A commit may lack a library that the work tree has.
		if !isRelative && (!exists || !canRedirect || path.Ext(name) != ".a") {
			l.fingerprint(file)
		}
		found = found || exists
	}
	return found
}

// unkeptLibrary is a library that the build takes through the environment, and that the version knows nothing of.
func (b *builder) unkeptLibrary() string {
	_, linked := linkerOperands(b.Build)
	for _, names := range linked {
		if slices.ContainsFunc(b.Files, func(f model.ProgramFile) bool { return slices.Contains(names, path.Base(f.Name)) }) {
			continue
		}
		for _, dir := range dirsOf([]string{linkerVariable}, false) {
			for _, name := range names {
				if file := path.Join(dir.path, name); !isUnkept(b.Program, file) && sumOf(filepath.FromSlash(file)) != "" {
					return file
				}
			}
		}
	}
	return ""
}
