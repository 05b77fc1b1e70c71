package importer

import (
	"path"
	"regexp"
	"strings"

	"pzl/internal/text/lazyregexp"
	"pzl/store/model"
)

// globs are the user's patterns for inputs and answers. Either may be nil.
type globs struct{ input, answer *glob }

// glob matches the end of a slash path. Its first group is the folders before that, and the others are its wildcards.
type glob struct {
	text     string
	pattern  *regexp.Regexp
	literals int
}

var globPart = lazyregexp.New(`\*\*/|\*+|\?+|\[[^\]]+\]|(?s:.)`)

func parseGlobs(o Options) (g globs, err error) {
	if g.input, err = parseGlob("option InputGlob", o.InputGlob); err != nil {
		return g, err
	}
	g.answer, err = parseGlob("option AnswerGlob", o.AnswerGlob)
	return g, err
}

func parseGlob(flag, text string) (*glob, error) {
	if text == "" {
		return nil, nil
	}
	g := &glob{text: strings.TrimPrefix(text, "./")}
	expression := `(?s)^(.*/)??`
	for _, part := range globPart.FindAllString(g.text, -1) {
		switch {
		case part == "**/":
			expression += `((?:.*/)?)`
		case part[0] == '*':
			expression += `([^/]*)`
		case part[0] == '?':
			expression += "(" + strings.Repeat(`[^/]`, len(part)) + ")"
		case part[0] == '[':
			expression += "(" + strings.Replace(part, "[!", "[^", 1) + ")"
		default:
			expression += regexp.QuoteMeta(part)
			g.literals++
		}
	}
	var err error
	g.pattern, err = regexp.Compile(expression + "$")
	if err != nil || strings.Count(text, "[") > strings.Count(text, "]") {
		return nil, model.Inputf("%s %q is not a valid pattern; use *, ? and [a-z], as in '*.in'", flag, text)
	}
	return g, nil
}

func (g *glob) matches(name string) bool { return g != nil && g.pattern.MatchString(name) }

func (g globs) none() bool { return g.input == nil && g.answer == nil }

// role is what the patterns make of a file. One that fits both, as 01.a fits * and *.a, goes to the more exact.
func (g globs) role(name string) role {
	isInput, isAnswer := g.input.matches(name), g.answer.matches(name)
	switch {
	case isAnswer && (!isInput || g.answer.literals > g.input.literals):
		return roleAnswer
	case isInput:
		return roleInput
	}
	return roleNone
}

func (g globs) allow(name string, r role) bool {
	if stated := g.role(name); stated != roleNone {
		return stated == r
	}
	return r == roleInput && g.input == nil || r == roleAnswer && g.answer == nil
}

// claim reports whether a pattern asks for a file by its extension, which outweighs its looking like a stray.
func (g globs) claim(name string) bool {
	asks := func(one *glob) bool {
		return one.matches(name) && path.Ext(name) != "" && path.Ext(one.text) == path.Ext(name)
	}
	return asks(g.input) || asks(g.answer)
}

// spanFolders reports whether the input pattern starts with a wildcard folder, which makes all subfolders one problem.
func (g globs) spanFolders() bool {
	if g.input == nil {
		return false
	}
	first, _, deeper := strings.Cut(g.input.text, "/")
	return deeper && strings.ContainsAny(first, "*?[")
}

// byGlobs pairs the files whose wildcards stand for the same text.
func (p *pairing) byGlobs() error {
	if p.globs.input == nil || p.globs.answer == nil {
		return nil
	}
	key := func(name string) string {
		g := p.globs.input
		if p.globs.role(name) == roleAnswer {
			g = p.globs.answer
		}
		if parts := g.pattern.FindStringSubmatch(name); parts != nil {
			return groupOf(parts[1]) + "\x00" + strings.Join(parts[2:], "")
		}
		return ""
	}
	for _, names := range bucket(p.names, key) {
		byRole := map[role][]string{}
		for _, name := range names {
			byRole[p.globs.role(name)] = append(byRole[p.globs.role(name)], name)
		}
		if inputs, answers := byRole[roleInput], byRole[roleAnswer]; len(inputs) == 1 && len(answers) == 1 {
			p.join(inputs[0], answers[0])
		}
	}
	return nil
}
