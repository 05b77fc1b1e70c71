package program

import (
	"bytes"
	"maps"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"pzl/internal/text/lazyregexp"
	"pzl/store/model"
)

var (
	// environmentUse matches each language's ways to reach the environment, up to where a name would follow.
	environmentUse = lazyregexp.New(`(?:` + strings.Join([]string{
		`(?i:\b(?:secure_|_w|fp)?getenv(?:_opt|_s|b)?|\blookupenv|\bgetenvironment(?:variables?)?)\b(?:\(\))?`,
		`\b(?:_*environb?|envp|os\.Environ|os\.ExpandEnv|Unix\.environment|envOr(?:Else|None))\b`,
		`\benv::(?:\{[^}]*\b)?vars?(?:_os)?\b|\benv::\*`,
		`\b(?:process|sys)\.env\b|\benv\s*\}\s*(?:=|from)`,
		`\$_(?:ENV|SERVER)\b|\bENV(?:IRON)?[\[{.]`,
	}, "|") + `)(?:\.?(?:get(?:Or\w+)?\b|(?:fetch|pop|setdefault|contains|containsKey)\b|key\?|include\?))?`)
	// literalName matches what follows one of those, unless the name is worked out.
	literalName = lazyregexp.New(`^(?:\s*[(\[]?\s*[Lb]?["'\x60](\w+)["'\x60]\s*(?:[,)\]}]|[;=>|\w]|$)|(?:\??\.)?(\w+)(?:[^\w(]|$))`)
	isAssigned  = lazyregexp.New(`^\]?\s*=[^=]`)
	// namePrefix matches the start of a name such as "AHC_" + name.
	namePrefix = lazyregexp.New(`^[^\n;"'\x60]{0,40}["'\x60]([A-Z][A-Z0-9_]*_)(?:[^\w]|$)`)
	upperCase  = lazyregexp.New(`\b[A-Z][A-Z0-9_]*\b`)

	// A line that only names getenv in order to import it reads nothing, unless it gives it another name.
	importLine   = lazyregexp.New(`(?m)^(?:from +os +import +\w+(?:, *\w+)*|import +System\.Environment.*)\s*$`)
	slashComment = lazyregexp.New(`(?m)^[ \t]*//.*`)
	hashComment  = lazyregexp.New(`(?m)^[ \t]*#.*`)

	// commonVariable matches what sessions have, and nobody sets to tune a program.
	commonVariable = lazyregexp.New(`^(_|PATH|HOME|USER|USERNAME|LOGNAME|HOSTNAME|TZ|TMPDIR|PWD|OLDPWD|SHLVL|E?UID|PPID|OSTYPE|COLORTERM|` +
		`PATHEXT|COMSPEC|SYSTEMROOT|USERPROFILE|(LOCAL)?APPDATA|PZL_(DB|CACHE|CONFIG|TOKEN)|(XDG|SSH|BASH)_\w+|TERM_PROGRAM\w*|LC_TERMINAL\w*)$`)
	// commonText matches what sessions have too, but never as a number: VISUAL=1 is for the program.
	commonText = lazyregexp.New(`^(LANG|LANGUAGE|TERM|SHELL|IFS|PS[1-4]|DISPLAY|EDITOR|VISUAL|PAGER|MAIL|OS|(LC|LD|TERM)_\w+)$`)
	// runtimeVariable matches what a runtime or a common library reads for a program that never names it.
	runtimeVariable = lazyregexp.New(`^(GO(GC|MAXPROCS|MEMLIMIT|DEBUG)|GHCRTS|OCAMLRUNPARAM|GLIBC_TUNABLES|PYTHON\w+|\w+_NUM_THREADS|` +
		`(OMP|MALLOC|RUST|NODE|_?JAVA|JDK|PYPY|RUBY|MONO)_\w+)$`)
)

// VariablesRead lists, in order, the environment variables that a program's kept files read as it runs. Where one works
// a name out, as a wrapper of getenv does, every upper-case word of the program counts. So the list errs on the long
// side, and only those that are set mean anything.
func VariablesRead(p *model.Program) []string {
	if p == nil {
		return nil
	}
	return scanVariables(p).all()
}

func (r *variableScan) all() []string {
	for _, source := range r.sources {
		for _, prefix := range r.prefixes {
			for _, word := range upperCase.FindAllString(source, -1) {
				r.names[prefix+word] = true
			}
		}
	}
	return slices.DeleteFunc(slices.Sorted(maps.Keys(r.names)), isSessionVariable)
}

// isSessionVariable goes by the value too, since TEMP is also an annealer's temperature.
func isSessionVariable(name string) bool {
	value := os.Getenv(name)
	if name == "TEMP" || name == "TMP" {
		return filepath.IsAbs(value)
	}
	_, err := strconv.ParseFloat(value, 64)
	return commonVariable.MatchString(name) || commonText.MatchString(name) && err != nil
}

// Mentions reports whether a program could use a parameter of this name. It is true where pzl cannot tell.
func Mentions(p *model.Program, name string) bool {
	if p == nil {
		return false
	}
	if !p.Kept() || len(p.Unkept) > 0 || runtimeVariable.MatchString(name) {
		return true
	}
	word := regexp.QuoteMeta(name)
	if len(scanVariables(p).prefixes) > 0 { // a wrapper may well turn "iters" into ITERS
		word = "(?i)" + word
	}
	asWord, err := regexp.Compile(`\b` + word + `\b`)
	if err != nil {
		return false
	}
	inFile := func(f model.ProgramFile) bool {
		if isBinary(f.Data) { // its strings may run into each other, and a jar's are compressed
			return bytes.Contains(f.Data, []byte(name)) || bytes.HasPrefix(f.Data, []byte("PK\x03\x04"))
		}
		return asWord.Match(f.Data)
	}
	return isInArguments(p, name) || slices.ContainsFunc(p.Exec, asWord.MatchString) ||
		slices.ContainsFunc(p.Files, inFile) || slices.Contains(VariablesRead(p), name)
}

func isInArguments(p *model.Program, name string) bool {
	return slices.ContainsFunc(p.Args, func(argument string) bool { return strings.Contains(argument, "{"+name+"}") })
}

func isBinary(data []byte) bool { return isNative(data) || bytes.IndexByte(data, 0) >= 0 }

// variableScan is what a program's text shows of its use of the environment.
type variableScan struct {
	names   map[string]bool
	sources []string
	// prefixes, of which one is then empty, start the names that are worked out.
	prefixes []string
}

func scanVariables(p *model.Program) *variableScan {
	r := &variableScan{names: map[string]bool{}}
	cargoScripts := cargoBuildScripts(p)
	for _, f := range p.Files {
		if !isBuildScript(p, f.Name) && !cargoScripts[f.Name] {
			r.addFile(p, f)
		}
	}
	if command := slices.Concat(p.Exec, p.Args); slices.ContainsFunc(p.Exec, isShell) {
		r.addShell(strings.Join(command, " "))
	} else {
		r.addSource(strings.Join(command, " "))
	}
	return r
}

func (r *variableScan) addFile(p *model.Program, f model.ProgramFile) {
	switch language := languageOfFile(f.Name, f.Data); {
	case isNative(f.Data):
		r.addExecutable(f.Data)
	case isBinary(f.Data) || language == "" && isNotes(p, f.Name):
	case isShellScript(p, f):
		r.addShell(hashComment.ReplaceAllString(string(f.Data), ""))
	case slices.Contains([]string{"python", "python2", "ruby", otherScript}, language):
		r.addSource(hashComment.ReplaceAllString(string(f.Data), ""))
	default:
		r.addSource(slashComment.ReplaceAllString(string(f.Data), ""))
	}
}

// isNotes tells a folder's notes and data from headers, which may have any other name.
func isNotes(p *model.Program, name string) bool {
	return name != p.Main && slices.Contains([]string{".md", ".txt", ".rst", ".html", ".json", ".toml", ".lock", ".csv", ".in", ".out", ".log"}, path.Ext(name))
}

func (r *variableScan) addSource(source string) { r.addUses(environmentUse, source) }

func (r *variableScan) addUses(uses *lazyregexp.Regexp, source string) {
	r.sources = append(r.sources, source)
	if !strings.Contains(strings.ToLower(source), "env") { // which spares most sources the slow search
		return
	}
	source = importLine.ReplaceAllString(source, "")
	for _, use := range uses.FindAllStringIndex(source, -1) {
		rest := source[use[1]:]
		if m := literalName.FindStringSubmatchIndex(rest); m != nil {
			start, end := max(m[2], m[4]), max(m[3], m[5])
			// ENV[name] is worked out, unlike Perl's $ENV{NAME}.
			if m[2] >= 0 || start > 0 || source[use[1]-1] == '{' {
				if !isAssigned.MatchString(strings.TrimLeft(rest[end:], "\"'`")) {
					r.names[rest[start:end]] = true
				}
				continue
			}
		}
		r.addPrefix("")
		if m := namePrefix.FindStringSubmatch(rest); m != nil {
			r.addPrefix(m[1])
		}
	}
}

func (r *variableScan) addPrefix(prefix string) {
	if !slices.Contains(r.prefixes, prefix) {
		r.prefixes = append(r.prefixes, prefix)
	}
}

// addExecutable takes the upper-case C strings of an executable that calls getenv.
func (r *variableScan) addExecutable(data []byte) {
	if !bytes.Contains(data, []byte("getenv")) {
		return
	}
	for text := range bytes.SplitSeq(data, []byte{0}) {
		if len(text) > 0 && 'A' <= text[0] && text[0] <= 'Z' && len(bytes.TrimLeft(text, "ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_")) == 0 {
			r.names[string(text)] = true
		}
	}
}
