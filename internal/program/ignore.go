package program

import (
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/go-git/go-git/v5/plumbing/format/gitignore"
)

// ignoreRules are the patterns of .gitignore files, from the outermost. Those of the user or of one clone
// are not read, since the same files must be the same version on every machine.
type ignoreRules []gitignore.Pattern

func pathParts(file string) []string {
	return strings.FieldsFunc(file, func(r rune) bool { return r == '/' })
}

func (rules ignoreRules) exclude(file string, isDir bool) bool {
	return gitignore.NewMatcher(rules).Match(pathParts(file), isDir)
}

// with adds the .gitignore of a folder, if it has one.
func (rules ignoreRules) with(fsys fs.FS, dir string) ignoreRules {
	text, _ := fs.ReadFile(fsys, path.Join(dir, ".gitignore")) // git too passes over one that it cannot read
	rules = slices.Clip(rules)
	for line := range strings.Lines(strings.TrimPrefix(string(text), "\ufeff")) {
		line = strings.TrimRight(line, "\r\n")
		if strings.HasSuffix(line, "/**") {
			line = strings.TrimSuffix(line, "*") // the library would exclude the folder itself, and with it any exception
		}
		if strings.TrimSpace(line) != "" && line[0] != '#' {
			rules = append(rules, gitignore.ParsePattern(line, pathParts(dir)))
		}
	}
	return rules
}

// rulesAbove are those that a folder inherits from the folders above it, the nearest first.
// A folder that is itself ignored is no part of that repository, and inherits nothing.
func rulesAbove(fsys fs.FS, dir string, above []string) (rules ignoreRules) {
	for _, folder := range slices.Backward(append([]string{dir}, above...)) {
		if rules.exclude(folder, true) {
			rules = nil
		}
		if folder != dir {
			rules = rules.with(fsys, folder)
		}
	}
	return rules
}
