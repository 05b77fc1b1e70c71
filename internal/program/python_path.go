package program

import (
	"os"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"pzl/internal/text/lazyregexp"
)

var (
	pythonAssignment = lazyregexp.New(`(?m)^[ \t]*(\w+)[ \t]*=[ \t]*([^=#\n][^#\n]*)`)
	pythonPathToken  = lazyregexp.New(`r?"[^"]*"|r?'[^']*'|parents\[\d+\]|\w+`)
	// pythonPathNoise are the names in a path's expression that do not change where it leads.
	pythonPathNoise = strings.Fields("os path join abspath realpath normpath expanduser str pathlib Path resolve absolute joinpath as_posix")
)

// pythonPath is a folder as an expression names it.
type pythonPath struct {
	path     string
	fromFile bool // path is relative to the source file itself
}

// readPythonPath understands the usual ways to spell a folder, in which every step up comes before the steps down.
func readPythonPath(expression string, source []byte, depth int) (p pythonPath, understood bool) {
	ups := 0
	var steps []string
	for _, token := range pythonPathToken.FindAllString(expression, -1) {
		switch last := token[len(token)-1]; {
		case last == '"' || last == '\'':
			steps = append(steps, strings.Trim(strings.TrimPrefix(token, "r"), `"'`))
		case last == ']':
			n, _ := strconv.Atoi(token[len("parents[") : len(token)-1]) // it is digits
			ups += min(n, 100) + 1
		case token == "dirname" || token == "parent":
			ups++
		case token == "pardir":
			steps = append(steps, "..")
		case token == "home":
			steps = append(steps, "~")
		case token == "__file__":
			p.fromFile = true
		case !slices.Contains(pythonPathNoise, token):
			values := slices.DeleteFunc(pythonAssignment.FindAllSubmatch(source, -1), func(m [][]byte) bool { return string(m[1]) != token })
			if len(values) != 1 || depth > 4 || len(steps) > 0 {
				return p, false
			}
			p, understood = readPythonPath(string(values[0][2]), source, depth+1)
			if !understood {
				return p, false
			}
		}
	}
	p.path = path.Join(p.path, strings.Repeat("../", ups), path.Join(steps...))
	if home, err := os.UserHomeDir(); err == nil && strings.HasPrefix(p.path, "~") {
		p.path = filepath.ToSlash(home) + p.path[1:]
	}
	return p, true
}

// addPythonPaths adds the folders that a source in the folder here puts on sys.path.
func (l *libraries) addPythonPaths(here searchDir, source []byte) {
	entries, _ := pythonPathEntries(source)
	for _, p := range entries {
		dir := l.locate(p.path)
		dir.spelled, dir.absolute = string(source[p.start:p.end]), isAbs(p.path)
		if p.fromFile {
			dir = searchDir{path: path.Join(here.path, "file", p.path), name: path.Join(here.name, "file", p.path)}
		}
		switch {
		case isSystem(dir.path) || slices.ContainsFunc(l.dirs, func(known searchDir) bool { return known.path == dir.path && known.spelled == dir.spelled }):
		case p.first:
			l.dirs, l.inserted = slices.Insert(l.dirs, 0, dir), l.inserted+1
		default:
			l.dirs = append(l.dirs, dir)
		}
	}
}
