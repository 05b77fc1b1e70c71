package importer

import (
	"bytes"
	"fmt"
	"path"
	"slices"
	"strings"

	"pzl/internal/program"
	"pzl/internal/text/lazyregexp"
)

var (
	judgeProgram    = lazyregexp.New(`(?i)^(check|spj|scorer|interact|corretor)$|(checker|chk|interactor)$|^(spj|checker|interactor)[-_.]`)
	validatorFolder = lazyregexp.New(`^output_validators?/`)
)

// sourceSearched is enough for a source into which testlib.h has been pasted.
const sourceSearched = 1 << 20

// heedJudgePrograms looks for a checker or interactor among loose files. One that is surely the problem's own stops
// a run from comparing tokens. A name alone earns only a note, since a solver's stress test is often check.py too.
func heedJudgePrograms(c *contents, files []listed) {
	for _, file := range files {
		isCode := program.IsSource(file.name) || hasSuffix(file.name, ".pas", ".dpr", ".sh")
		inValidator := validatorFolder.MatchString(file.name)
		if !isCode || !inValidator && !judgeProgram.MatchString(withoutEnding(path.Base(file.name))) {
			continue
		}
		source, _ := file.node.head(sourceSearched) // one that cannot be read still gets its note
		switch {
		case bytes.Contains(source, []byte("registerInteraction")):
			c.settings.Interactor = missingChecker("%s is the problem's own interactor, but loose files do not say how to use it", file.name)
		case inValidator, bytes.Contains(source, []byte("registerTestlibCmd")):
			c.settings.Checker = missingChecker("%s is the problem's own checker, but loose files do not say how to use it", file.name)
		default:
			c.note("%s lies beside the tests, but loose files name no checker or interactor, so it is not used; see --checker", file.name)
		}
	}
}

// filesAbove lists the files beside a folder of tests, where its checker often lies.
func filesAbove(dir *node) (files []listed) {
	if dir.parent == nil {
		return nil
	}
	siblings, _ := dir.parent.list() // it was listed to find dir
	for _, n := range siblings {
		if n.mode.IsRegular() {
			files = append(files, listed{"../" + n.name, n})
		}
	}
	return files
}

var (
	letterPrefix = lazyregexp.New(`^[A-Z](?:$|[-_. 0-9])`)
	firstWord    = lazyregexp.New(`^\pL+`)
	difficulty   = lazyregexp.New(`(?i)^(easy|hard|min|max)`)
)

// warnSeveralProblems is for a contest whose problems have no folder each: A_1.in beside B_1.in,
// apples.in and apples.cpp beside pears.in and pears.cpp, or input/apples beside input/pears.
func warnSeveralProblems(f folder, tests []test, files []listed) {
	hasOwnFile := map[string]bool{}
	for _, file := range files {
		if program.IsSource(file.name) || hasSuffix(file.name, ".pdf") {
			hasOwnFile[strings.ToLower(withoutEnding(path.Base(file.name)))] = true
		}
	}
	var titles []string
	for _, t := range tests {
		title, base := "", path.Base(t.Name)
		top, _, _ := strings.Cut(t.Name, "/")
		switch word := firstWord.FindString(base); {
		case t.Group == "" && (letterPrefix.MatchString(base) || hasOwnFile[strings.ToLower(word)]):
			title = word
		case t.Group != "" && (len(t.Group) == 1 || folderRole(top) == roleInput):
			title, _, _ = strings.Cut(t.Group, "/")
		}
		isGroup := !firstWord.MatchString(title) || groupName.MatchString(title) || sureGroupName.MatchString(title) || difficulty.MatchString(title)
		if !isGroup && !slices.Contains(titles, title) {
			titles = append(titles, title)
		}
	}
	if len(titles) > 1 {
		f.warn(fmt.Sprintf("%s: took %s as groups of one problem; if they are separate problems, pick each with option InputGlob and option Set", f.root.shown, some(titles)))
	}
}
