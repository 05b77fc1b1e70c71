package program

import (
	"bytes"
	"regexp"
	"strings"

	"pzl/internal/text/lazyregexp"
)

var (
	pythonSysAlias  = lazyregexp.New(`\bsys[ \t]+as[ \t]+(\w+)`)
	pythonPathAlias = lazyregexp.New(`(?m)\b(\w+)[ \t]*=[ \t]*sys\.path[ \t]*(?:[;#\r]|$)`)
	// pythonListEnd is what may follow the list in an edit that is understood.
	pythonListEnd = lazyregexp.New(`^[ \t]*(\+[ \t]*[\w.]*path[ \t]*)?([;#)\r\n]|$)`)
)

// pythonPathEntry is a folder that a source puts on sys.path, by the expression source[start:end].
type pythonPathEntry struct {
	pythonPath
	start, end int
	first      bool // it goes before the folders that were there
}

// sysPathNames lists patterns for the names that a source has for sys.path. starred says that it has imported * from sys.
func sysPathNames(source []byte) (names []string, starred bool) {
	names = []string{`(?:\w+\.)?sys\.path`, `__import__\(["']sys["']\)\.path`}
	for _, m := range pythonSysAlias.FindAllSubmatch(source, -1) {
		names = append(names, string(m[1])+`\.path`)
	}
	for _, m := range pythonPathAlias.FindAllSubmatch(source, -1) {
		names = append(names, string(m[1]))
	}
	for _, m := range pythonImport.FindAllSubmatch(source, -1) {
		for item := range strings.SplitSeq(strings.Trim(string(m[2]), "()"), ",") {
			switch words := strings.Fields(item); {
			case string(m[1]) != "sys" || len(words) == 0:
			case words[0] == "path":
				names = append(names, regexp.QuoteMeta(strings.ToValidUTF8(words[len(words)-1], "")))
			case words[0] == "*":
				starred = true
			}
		}
	}
	return names, starred
}

// pythonPathEntries lists the folders that a source puts on sys.path, and reports whether those are all.
func pythonPathEntries(source []byte) (entries []pythonPathEntry, complete bool) {
	if !bytes.Contains(source, []byte("sys")) && !bytes.Contains(source, []byte("addsitedir")) {
		return nil, true
	}
	names, starred := sysPathNames(source)
	if starred {
		names = append(names, "path")
	}
	edit := regexp.MustCompile(`(?:^|[^\w.])(` + strings.Join(names, "|") + `)[ \t]*` +
		`(\.append\(|\.insert\([^,\n]*,|\.extend\(|\+=|=[ \t]*[\w.]*path[ \t]*\+|(?:\[[^\]\n]*\][ \t]*)?==?)|\baddsitedir\(`)
	complete = true
	for _, m := range edit.FindAllSubmatchIndex(source, -1) {
		name, how := "", ".append("
		if m[2] >= 0 {
			name, how = string(source[m[2]:m[3]]), string(source[m[4]:m[5]])
		}
		line := source[bytes.LastIndexByte(source[:m[1]], '\n')+1 : m[1]]
		isAlias := how == "=" && bytes.HasPrefix(bytes.TrimSpace(source[m[1]:]), []byte("sys.path")) && !strings.Contains(name, ".")
		if bytes.Contains(line, []byte("#")) || strings.HasSuffix(how, "==") || isAlias {
			continue
		}
		added, understood := readPathEdit(source, m[1], how)
		// After import *, a list called path is more often the program's own.
		mayBeOwn := starred && name == "path"
		complete = complete && (understood || mayBeOwn)
		for _, entry := range added {
			if !mayBeOwn || entry.fromFile || isAbs(entry.path) {
				entries = append(entries, entry)
			}
		}
	}
	return entries, complete
}

// readPathEdit reads the folders that follow, at start, an operator or call such as "+=" or ".append(".
func readPathEdit(source []byte, start int, how string) (entries []pythonPathEntry, understood bool) {
	isInsert := strings.HasPrefix(how, ".insert")
	isList := how != ".append(" && !isInsert
	if isList {
		start = skipSpace(source, start)
		if start == len(source) || source[start] != '[' && source[start] != '(' {
			return nil, false
		}
		start++
	}
	for start = skipSpace(source, start); start < len(source); start = skipSpace(source, start) {
		end := expressionEnd(source, start)
		if end == len(source) {
			break
		}
		if expression := bytes.TrimSpace(source[start:end]); len(expression) > 0 {
			dir, known := readPythonPath(string(expression), source, 0)
			if !known {
				break
			}
			first := isInsert || strings.HasSuffix(how, "=") && how != "+="
			entries = append(entries, pythonPathEntry{pythonPath: dir, start: start, end: start + len(expression), first: first})
		}
		if source[end] != ',' {
			return entries, !isList || pythonListEnd.Match(source[end+1:])
		}
		start = end + 1
	}
	return entries, false
}

func skipSpace(source []byte, at int) int {
	return len(source) - len(bytes.TrimLeft(source[at:], " \t\r\n"))
}

// expressionEnd is the place of the comma or bracket that ends the expression at start, or else len(source).
func expressionEnd(source []byte, start int) int {
	depth, quote := 0, byte(0)
	for i := start; i < len(source); i++ {
		switch c := source[i]; {
		case quote != 0:
			if c == quote {
				quote = 0
			}
		case c == '"' || c == '\'':
			quote = c
		case c == '(' || c == '[':
			depth++
		case depth == 0 && (c == ',' || c == ')' || c == ']'):
			return i
		case c == ')' || c == ']':
			depth--
		}
	}
	return len(source)
}
