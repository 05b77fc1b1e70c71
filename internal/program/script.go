package program

import (
	"bytes"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"pzl/internal/text/lazyregexp"
	"pzl/store/model"
)

// otherScript is the language of a script that is neither Python nor JavaScript. It is read as a shell's.
const otherScript = "script"

var (
	commentLine = lazyregexp.New(`(?m)^[ \t]*(#|//).*|[ \t](#|//)[ \t][^"'\n]*$`)
	homePrefix  = lazyregexp.New(`(?:~|"?\$HOME"?|"?\$\{HOME\}"?)/`)
	// absolutePaths match a path in quotes, which may have spaces, and one without.
	absolutePaths = []*lazyregexp.Regexp{
		lazyregexp.New(`["']((?:[A-Za-z]:)?/[^"'\n]+)`),
		lazyregexp.New("(?:^|[\\s\"'`=:,;(<>@|&])(/[^\\s\"'`:,;()<>|&]+)"),
	}
	// writesTo and openedToWrite match what stands before and after the name of a file that is written.
	writesTo      = lazyregexp.New(`(>|\b(touch|tee|rm|mkdir)( +-\w+)* |\s-o |\b(write|append)File(Sync)?\()\s*["']?$`)
	openedToWrite = lazyregexp.New(`^["']\s*(,\s*(mode\s*=\s*)?["'][wax][bt+]*["']|\)\.write_)`)
	scratchPath   = lazyregexp.New(`^/((var/)?tmp)?$|^/(sys|run)(/|$)`)
)

func isShellFile(name string) bool { return path.Ext(name) == ".sh" || path.Ext(name) == ".bash" }

// languageOfFile is a file's language by its name, or else by its #! line.
func languageOfFile(name string, data []byte) string {
	line, _, _ := bytes.Cut(data, []byte("\n"))
	switch named := languageOf(name); {
	case named != "" && (!languages[named].yields || !bytes.HasPrefix(line, []byte("#!"))):
		return named
	case isShellFile(name):
		return otherScript
	case !bytes.HasPrefix(line, []byte("#!")):
		return ""
	}
	for word := range strings.FieldsSeq(string(line)) {
		switch tool := path.Base(word); {
		case strings.HasPrefix(tool, "python"), strings.HasPrefix(tool, "pypy"):
			return "python"
		case tool == "node", tool == "nodejs":
			return "javascript"
		}
	}
	return otherScript
}

// sourceLanguage is p.Language, but for a Cargo project, and a script that starts Python or Node by its #! line.
func sourceLanguage(p *model.Program) string {
	if p.Language == cargo {
		return "rust"
	}
	for _, f := range p.Files {
		if p.Language != executable || f.Name != p.Main {
			continue
		}
		if language := languageOfFile(f.Name, f.Data); languages[language].interpreted {
			return language
		}
	}
	return p.Language
}

// isBuildScript and isRunScript tell the scripts of a program from a folder's notes and tools.
func isBuildScript(p *model.Program, name string) bool {
	return p.Language == scripts && path.Base(name) == "build"
}

func isRunScript(p *model.Program, f model.ProgramFile) bool {
	language := languageOfFile(f.Name, f.Data)
	switch {
	case isNative(f.Data) || isBuildScript(p, f.Name):
		return false
	case p.Language == executable || p.Language == scripts || p.Language == custom:
		return language == otherScript || languages[language].interpreted || p.Language == scripts && path.Base(f.Name) == "run"
	}
	return language == p.Language && languages[language].interpreted
}

// withoutComments is a script's text without its comments, and with the home folder spelled out.
func withoutComments(script []byte) string {
	text := commentLine.ReplaceAllString(string(script), "")
	if home, err := os.UserHomeDir(); err == nil {
		text = homePrefix.ReplaceAllLiteralString(text, filepath.ToSlash(home)+"/")
	}
	return text
}

// namedPaths lists the user's files and folders that a script names by an absolute path, other than to write them.
func namedPaths(script []byte) (files, dirs []string) {
	text := withoutComments(script)
	for _, pattern := range absolutePaths {
		for _, m := range pattern.FindAllStringSubmatchIndex(text, -1) {
			start, end := m[2], m[3]
			named := path.Clean(text[start:end])
			info, err := os.Stat(named)
			switch {
			case err != nil || isSystem(named) || scratchPath.MatchString(named):
			case writesTo.MatchString(text[max(start-40, 0):start]) || openedToWrite.MatchString(text[end:]):
			case isWrittenByName(text, text[max(start-80, 0):start]):
			case info.IsDir():
				dirs = append(dirs, named)
			case info.Mode().IsRegular():
				files = append(files, text[start:end])
			}
		}
	}
	return files, dirs
}

var assignment = lazyregexp.New(`(\w+)\s*=\s*(Path\()?["']?$`)

// isWrittenByName reports whether a path is given to a variable, as a log's often is, through which the script writes.
func isWrittenByName(text, before string) bool {
	assigned := assignment.FindStringSubmatch(before)
	if assigned == nil {
		return false
	}
	uses := `(>|\btee( +-a)? )\s*"?\$\{?NAME\b|\bopen\(\s*NAME\s*,\s*(mode\s*=\s*)?["'][wax]|\bNAME\.write_|\b(write|append)File(Sync)?\(\s*NAME\b`
	return regexp.MustCompile(strings.ReplaceAll(uses, "NAME", assigned[1])).MatchString(text)
}

// unfollowedDirs are the folders that a script names, apart from those in which pzl has looked for its modules.
func unfollowedDirs(p *model.Program, script []byte) []string {
	_, dirs := namedPaths(script)
	entries, _ := pythonPathEntries(script)
	return slices.DeleteFunc(dirs, func(dir string) bool {
		return slices.ContainsFunc(entries, func(entry pythonPathEntry) bool {
			return entry.path == dir || strings.HasPrefix(entry.path, dir+"/")
		}) || slices.ContainsFunc(p.Moved, func(m model.MovedPath) bool { return path.Clean(m.From) == dir })
	})
}
