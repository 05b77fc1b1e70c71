package importer

import (
	"bytes"
	"cmp"
	"context"
	"path"
	"slices"
	"strings"

	"pzl/internal/program"
	"pzl/internal/text/lazyregexp"
	"pzl/store/model"
)

const bocaConfig = "description/problem.info"

func readBOCA(ctx context.Context, f folder) (*contents, error) {
	text, err := f.text(bocaConfig)
	if err != nil {
		return nil, err
	}
	about := parseINI(text)
	c := &contents{settings: model.Settings{Format: "boca", Title: cmp.Or(about["fullname"], about["basename"])}}
	if c.tests, err = pairFolders(ctx, f, "input", "output", func(input string) string { return input }); err != nil {
		return nil, err
	}
	if len(c.tests) == 0 {
		return nil, model.Inputf("%s is a BOCA package without tests: input/ has no files", f.root.shown)
	}
	for _, t := range c.tests {
		if path.Ext(t.Name) == ".link" {
			return nil, model.Inputf("%s names a file on the judge's machine; put the test itself in its place", f.show(t.Name))
		}
	}
	readBOCALimits(f, c)
	readBOCACompare(f, c)
	if scripts := bocaScripts(f, "run"); len(scripts) > 0 {
		if script, _ := f.text(scripts[0]); mentions(script, "interactor") { // an unreadable one is not needed
			c.settings.Interactor = missingChecker("%s starts an interactor in a way of its own", scripts[0])
		}
	}
	return c, nil
}

var bocaLanguages = set("c cc cpp java kt py py2 py3 pas")

// bocaScripts lists a folder's script for each language. A set has one of each thing, so C++ and C come first.
func bocaScripts(f folder, dir string) []string {
	var names []string
	for _, language := range append([]string{"cpp", "cc", "c"}, f.names(dir)...) {
		if name := dir + "/" + language; f.has(name) && !isStray(name) && !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	return names
}

func readBOCALimits(f folder, c *contents) {
	scripts := bocaScripts(f, "limits")
	for i, name := range scripts {
		text, err := f.text(name)
		limits, ok := parseBOCALimits(text)
		switch {
		case i == 0 && (err != nil || !ok):
			c.note("%s is not four plain echo lines and pzl does not run it, so the default limits apply", name)
			return
		case i == 0:
			c.settings.Limits = limits
		case limits != c.settings.Limits:
			c.note("the limits differ by language; those of %s apply to all", scripts[0])
		}
	}
	if c.settings.Limits.Time == 0 {
		c.note(noTimeLimit)
	}
}

var trailingComment = lazyregexp.New(`(^|\s)#.*`)

// commands splits a plain shell script into the words of each command.
func commands(script []byte) [][]string {
	var all [][]string
	for line := range strings.Lines(string(script)) {
		for command := range strings.SplitSeq(trailingComment.ReplaceAllString(line, ""), ";") {
			if words := strings.Fields(command); len(words) > 0 {
				all = append(all, words)
			}
		}
	}
	return all
}

// mentions looks for a text outside a script's comments.
func mentions(script []byte, text string) bool {
	return slices.ContainsFunc(slices.Concat(commands(script)...), func(word string) bool { return strings.Contains(word, text) })
}

// parseBOCALimits reads what the script would print: seconds for all repetitions, repetitions, memory in MB and file size in KB.
func parseBOCALimits(script []byte) (limits model.Limits, ok bool) {
	var printed []string
	for _, words := range commands(script) {
		if words[0] == "exit" {
			break
		}
		if words[0] != "echo" || len(words) != 2 {
			return limits, false
		}
		printed = append(printed, strings.Trim(words[1], `"'`))
	}
	scales := []float64{1, 1, 1, 1.0 / 1024}
	if len(printed) != len(scales) {
		return limits, false
	}
	values := make([]float64, len(scales))
	for i, scale := range scales {
		values[i], ok = amount(printed[i], scale)
		if !ok {
			return limits, false
		}
	}
	return model.Limits{Time: seconds(values[0] / max(1, values[1])), MemoryMB: mebibytes(values[2]), OutputMB: mebibytes(values[3])}, true
}

func readBOCACompare(f folder, c *contents) {
	const exact = "outputs must equal the answers byte for byte, as under BOCA's stock compare script; a presentation error counts as WA"
	scripts := bocaScripts(f, "compare")
	if len(scripts) == 0 {
		c.settings.Checker.Method = model.CheckExact
		c.note("the package has no compare script, so %s", exact)
		return
	}
	first, err := f.text(scripts[0])
	for _, name := range scripts[1:] {
		if other, _ := f.text(name); !bytes.Equal(first, other) {
			c.note("the compare scripts differ by language; %s judges all", scripts[0])
		}
	}
	if err == nil && isStockCompare(first) {
		c.settings.Checker.Method = model.CheckExact
		c.note(exact)
		return
	}
	// Without its helper such a script would call every output wrong.
	for _, name := range f.names("compare") {
		if !bocaLanguages[name] && bytes.HasPrefix(first, []byte("#!")) && mentions(first, name) {
			c.settings.Checker = missingChecker("%s calls compare/%s, and pzl keeps a compare script alone", scripts[0], name)
			return
		}
	}
	c.settings.Checker = loadChecker(f, model.CheckBOCA, scripts[0], program.Declared{})
}

var stockCompare = lazyregexp.New(`^(if \[ ! -r \$1 -o ! -r \$2 \];exit 43;fi;)?` +
	`diff -q \$1 \$2;if \[ \$\? ==? 0 \];exit 4;fi;` +
	`(diff( -\w+)+ \$1 \$2;if \[ \$\? ==? 0 \];exit 5;fi;)*` +
	"(wd=`which wdiff`;" + `if \[ \$wd != +\];wdiff \\?\$1\\? \\?\$2\\?;if \[ \$\? ==? 0 \];exit 5;fi;fi;)?exit 6;$`)

// isStockCompare recognises a script that accepts identical files and nothing else. Any other is kept as the checker.
func isStockCompare(script []byte) bool {
	var essence strings.Builder
	for _, words := range commands(script) {
		if words[0] == "echo" || words[0] == "then" && len(words) == 1 || words[0] == "diff" && len(words) > 1 && words[1] == "-c" { // only for display
			continue
		}
		words = slices.DeleteFunc(words, func(word string) bool { return strings.HasSuffix(word, ">/dev/null") || word == "2>&1" })
		essence.WriteString(strings.ReplaceAll(strings.Join(words, " "), `"`, "") + ";")
	}
	return stockCompare.MatchString(essence.String())
}
