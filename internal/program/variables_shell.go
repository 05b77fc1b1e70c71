package program

import (
	"bytes"
	"path"
	"slices"
	"strings"

	"pzl/internal/text/lazyregexp"
	"pzl/store/model"
)

var (
	shellSeparator  = lazyregexp.New(`[;\n|]|&&`)
	shellExpansion  = lazyregexp.New(`(?:\$\{?#?|\bprintenv +)([A-Za-z_]\w*)`)
	shellArithmetic = lazyregexp.New(`\(\(.*?\)\)`)
	shellIndirect   = lazyregexp.New(`\$\{!|\beval\b|\bprintenv +"?\$`)
	// shellAssignment has the names that a command gives values in one of its groups, which may also hold flags.
	shellAssignment = lazyregexp.New(`(?:^|[\s({])(?:(\w+)=|for +(\w+) +in\b|read((?: +[-\w]+)+))`)
	shellName       = lazyregexp.New(`\b[A-Za-z_]\w*`)
)

// isShellScript tells a shell's script from one for awk or Perl, in which $x means something else.
func isShellScript(p *model.Program, f model.ProgramFile) bool {
	line, _, _ := bytes.Cut(f.Data, []byte("\n"))
	if interpreter, found := strings.CutPrefix(string(line), "#!"); found {
		return slices.ContainsFunc(strings.Fields(interpreter), isShell)
	}
	return isShellFile(f.Name) || p.Language == scripts && path.Base(f.Name) == "run" || isBuildScript(p, f.Name)
}

// addShell takes the variables that a script expands before it has assigned them.
func (r *variableScan) addShell(script string) {
	r.addSource(script) // it may hold a program in another language
	if shellIndirect.MatchString(script) {
		r.addPrefix("")
	}
	assigned := map[string]bool{}
	for _, command := range shellSeparator.Split(script, -1) {
		used := shellName.FindAllString(strings.Join(shellArithmetic.FindAllString(command, -1), " "), -1)
		for _, m := range shellExpansion.FindAllStringSubmatch(command, -1) {
			used = append(used, m[1])
		}
		// In X=${X:-5}, the use comes first.
		for _, name := range used {
			if !assigned[name] {
				r.names[name] = true
			}
		}
		for _, m := range shellAssignment.FindAllStringSubmatch(command, -1) {
			for name := range strings.FieldsSeq(m[1] + m[2] + m[3]) {
				assigned[name] = true
			}
		}
	}
}
