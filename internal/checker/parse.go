package checker

import (
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"pzl/internal/program"
	"pzl/internal/text/lazyregexp"
	"pzl/store/model"
)

const choices = "default, tokens [FLAG...], lines, exact, a stock testlib checker such as rcmp6, " +
	"testlib:PATH, kattis:PATH [ARG...], cms:PATH, boca:PATH or scorer:PATH"

// Parse reads the description of a checker. A checker program is loaded, not built or run.
func Parse(spec string, objective model.Objective) (model.Checker, error) {
	c, file, err := parseSpec(spec)
	switch {
	case err != nil:
		return c, err
	case c.Method == model.CheckTester:
		return model.Checker{}, model.Inputf("a tester talks to the solution, so it is no checker; give option Interactor tester:%s", file)
	case file != "" && c.Method == model.CheckDefault:
		return loadBarePath(file, objective)
	}
	return load(c, file)
}

// load gives a checker its program, if it has a file.
func load(c model.Checker, file string) (_ model.Checker, err error) {
	if file != "" {
		c.Program, err = program.Load(file, program.Options{})
		if err != nil {
			return model.Checker{}, err
		}
	}
	return c, Validate(c, nil)
}

// ParseInteractor reads kattis:PATH [ARG...], testlib:PATH, tester:PATH, or none.
func ParseInteractor(spec string) (model.Checker, error) {
	if strings.EqualFold(strings.TrimSpace(spec), "none") {
		return model.Checker{}, nil
	}
	c, file, err := parseSpec(spec)
	if err != nil {
		return c, err
	}
	if c.Method == model.CheckTester {
		return load(c, file)
	}
	if c.Method == model.CheckDefault && exists(file) {
		c, _ = loadBarePath(file, model.Exact) // which knows a testlib program by its header
	}
	if c.Method != model.CheckKattis && c.Method != model.CheckTestlib {
		return c, model.Inputf("%q is not an interactor; write kattis:PATH or testlib:PATH for the convention that it follows, "+
			"tester:PATH for one that starts the solution itself, or none", spec)
	}
	return Parse(spec, model.Exact)
}

// File is the absolute path of the program in a description, or empty if that names none.
func File(spec string) (string, error) {
	_, file, err := parseSpec(spec)
	if err != nil || file == "" {
		return "", err
	}
	return filepath.Abs(file)
}

// parseSpec returns a checker without its program, and that program's file if there is one. A bare path sets no method.
func parseSpec(spec string) (c model.Checker, file string, err error) {
	spec = strings.TrimSpace(spec)
	prefix, rest, hasColon := strings.Cut(spec, ":")
	if method := model.Method(strings.ToLower(prefix)); hasColon && isProgram(method) {
		file, args, err := splitPath(strings.TrimSpace(rest))
		if err == nil && file == "" {
			err = model.Inputf("%s: needs the checker's file or folder after the colon", method)
		}
		return model.Checker{Method: method, Args: append(c.Args, args...)}, file, err
	}
	words := strings.FieldsFunc(strings.ToLower(spec), func(r rune) bool { return unicode.IsSpace(r) || strings.ContainsRune(":,=", r) })
	if len(words) == 0 {
		return c, "", model.Inputf("the checker is empty; choose %s", choices)
	}
	switch name, method := words[0], model.Method(words[0]); {
	case name == "default" && len(words) == 1:
	case name == "default" || method == model.CheckTokens:
		c = model.Checker{Method: model.CheckTokens, Args: append(c.Args, words[1:]...)}
	case slices.Contains(tokenFlags, name):
		c = model.Checker{Method: model.CheckTokens, Args: words}
	case method == model.CheckLines || method == model.CheckExact:
		c = model.Checker{Method: method, Args: append(c.Args, words[1:]...)}
	case IsStock(name):
		c = model.Checker{Method: model.CheckStock, Args: words}
	default:
		file = spec
	}
	return c, file, nil
}

func exists(file string) bool {
	_, err := os.Stat(file)
	return err == nil
}

// expandHome does what a shell does not do after a colon.
func expandHome(file string) string {
	if home, err := os.UserHomeDir(); err == nil && strings.HasPrefix(file, "~/") {
		return home + file[1:]
	}
	return file
}

// splitPath parts a path from the arguments after it. A path with spaces needs no quotes if it exists.
func splitPath(text string) (file string, args []string, err error) {
	for end := len(text); end > 0; end = strings.LastIndexByte(text[:end], ' ') {
		file = expandHome(text[:end])
		if exists(file) {
			args, err = program.SplitWords(text[end:])
			return file, args, err
		}
	}
	if strings.IndexAny(text, `"'`) != 0 {
		return text, nil, nil
	}
	args, err = program.SplitWords(text)
	if err != nil || len(args) == 0 {
		return text, nil, err
	}
	return args[0], args[1:], nil
}

var includesTestlib = lazyregexp.New(`#\s*include\s*["<]([^">\n]*/)?testlib\.h[">]`)

func loadBarePath(file string, objective model.Objective) (model.Checker, error) {
	if !exists(file) {
		return model.Checker{}, model.Inputf("%q is neither a checker's name nor a file; choose %s", file, choices)
	}
	p, err := program.Load(file, program.Options{})
	switch {
	case err != nil:
		return model.Checker{}, err
	case slices.ContainsFunc(p.Files, func(f model.ProgramFile) bool { return includesTestlib.Match(f.Data) }):
		return model.Checker{Method: model.CheckTestlib, Program: p}, nil
	case objective.Scored():
		return model.Checker{Method: model.CheckScorer, Program: p}, nil
	}
	return model.Checker{}, model.Inputf("say which convention the checker follows: testlib:%[1]s, kattis:%[1]s, cms:%[1]s, boca:%[1]s "+
		"or, with option Objective max or min, scorer:%[1]s", file)
}

// Validate refuses a checker that cannot work. extraArgs are those that a file or group adds.
func Validate(c model.Checker, extraArgs []string) error {
	switch c.Method {
	case model.CheckDefault, model.CheckTokens:
		rules, err := tokenRules{}.with(c.Args)
		if err == nil {
			_, err = rules.with(extraArgs)
		}
		return err
	case model.CheckStock:
		if len(c.Args) == 0 || !IsStock(c.Args[0]) {
			return model.Unknown("stock checker", strings.Join(c.Args, " "), slices.Sorted(maps.Keys(stock)))
		}
		c.Method, c.Args = model.Method(c.Args[0]), c.Args[1:]
	case model.CheckMissing:
		return nil
	case model.CheckLines, model.CheckExact:
	default:
		if !isProgram(c.Method) {
			return program.Unavailablef("this build of pzl does not know the checker method %q", c.Method)
		}
		if c.Program == nil {
			return model.Inputf("the %s checker has no program", c.Method)
		}
	}
	if len(c.Args) > 0 && c.Method != model.CheckKattis {
		return model.Inputf("the %s checker takes no arguments; found %q", c.Method, strings.Join(c.Args, " "))
	}
	return nil
}

// Describe is a short label for a checker, spelled as Parse reads it.
func Describe(c model.Checker) string {
	label := string(c.Method)
	switch {
	case c.Method == model.CheckStock:
		label = ""
	case c.Method == model.CheckDefault && len(c.Args) == 0:
		label = "default"
	case c.Method == model.CheckDefault:
		label = string(model.CheckTokens)
	case c.Program != nil && c.Program.Main != "":
		label += ":" + path.Base(c.Program.Main)
	}
	return strings.TrimSpace(label + " " + strings.Join(c.Args, " "))
}
