package export

import (
	"bytes"
	"cmp"
	_ "embed"
	"fmt"
	"slices"
	"strings"
	"text/template"

	"pzl/internal/checker"
	"pzl/internal/program"
	"pzl/store/model"
)

// flagsFor is the default validator's flags that come nearest to a checker, and whether they judge the same.
func flagsFor(c model.Checker) (flags []string, same bool) {
	switch c.Method {
	case model.CheckDefault, model.CheckTokens, model.CheckKattis:
		return c.Args, true
	case model.CheckExact:
		return []string{"case_sensitive", "space_change_sensitive"}, true
	case model.CheckStock:
		name := strings.Join(c.Args, " ")
		if flags, ok := map[string]string{
			"rcmp4": "float_tolerance 1e-4", "rcmp6": "float_tolerance 1e-6", "rcmp9": "float_tolerance 1e-9", "dcmp": "float_tolerance 1e-6",
			"acmp": "float_absolute_tolerance 1.5e-6", "rcmp": "float_absolute_tolerance 1.5e-6", "rncmp": "float_absolute_tolerance 1.5e-5",
			"yesno": "", "nyesno": "",
		}[name]; ok {
			return strings.Fields(flags), false
		}
		return []string{"case_sensitive"}, name == "wcmp"
	case model.CheckLines:
		return []string{"case_sensitive"}, false
	}
	return nil, false
}

// needsValidator is true of the checkers that no flags come near.
func needsValidator(c model.Checker) bool {
	return c.Program != nil || c.Method == model.CheckMissing || c.Method == model.CheckStock && slices.Contains(c.Args, "uncmp")
}

// deciding is the interactor, or else the checker.
func (k *kattis) deciding() model.Checker {
	if k.settings.Interactor.Method != model.CheckDefault {
		return k.settings.Interactor
	}
	return k.settings.Checker
}

func (k *kattis) hasValidator() bool { return needsValidator(k.deciding()) }

func (k *kattis) validatorDir() string {
	if k.legacy {
		return "output_validators/validator"
	}
	return "output_validator"
}

func (k *kattis) writeValidator() error {
	c := k.deciding()
	if !needsValidator(c) {
		k.useDefaultValidator(c)
		return nil
	}
	own, ok := program.AsScripts(c.Program)
	ok = ok && c.Method != model.CheckTester // it starts the solution itself, which no Kattis judge allows
	if ok && c.Method == model.CheckKattis {
		k.flags = c.Args
		// The legacy format wants a score for every accepted output, or for none.
		needsScores := k.legacy && k.scoring != nil && slices.ContainsFunc(k.pairs, func(p pair) bool { return p.Worth.Given == model.ScoreOptional })
		if program.IsPlain(c.Program) && !needsScores {
			return k.writeFiles(k.validatorDir(), c.Program.Files)
		}
	}
	w := wrapper{Method: c.Method, Legacy: k.legacy, Scored: k.scoring != nil, AllowZero: k.settings.AllowZero,
		FullMarks: cmp.Or(k.settings.FullMarks, 1), Programs: map[string]program.Scripted{"checker": own}}
	if ok && k.settings.Interactor.Method == model.CheckTestlib {
		ok = k.addAfterInteractor(&w)
	}
	if !ok {
		// The folder's presence stops anyone from judging by tokens unawares.
		k.warn("the set's checker (%s) cannot be written as a Kattis validator; put one in %s/", c.Method, k.validatorDir())
		return k.writeFile(k.validatorDir()+"/README.md", []byte("This problem needs an output validator, which belongs in this folder.\n"), 0o666)
	}
	k.wrapped = true
	return k.writeWrapper(w)
}

func (k *kattis) useDefaultValidator(c model.Checker) {
	var same bool
	k.flags, same = flagsFor(c)
	if !same {
		k.warn("the set's checker, %s, became the default validator with the flags %q, which is close but not the same",
			strings.Join(append([]string{string(c.Method)}, c.Args...), " "), strings.Join(k.flags, " "))
	}
	if !k.traits.Opaque && c.Method == model.CheckDefault && !k.traits.ManyPerProcess {
		k.warn("the package has no validator for %s, so other judges will compare its answers as tokens", k.kind.Name())
	}
}

// wrapper is a validator's build and run scripts, which give programs of another convention that of the Kattis format.
type wrapper struct {
	Programs map[string]program.Scripted // "checker" and "interactor", each in the folder of that name
	Method   model.Method                // the checker's; "tokens" stands for any that is no program

	Legacy, Scored, AllowZero bool
	FullMarks                 float64
	// Lenient is the default checker after an interactor: it ignores case, and passes a case with nothing to compare.
	Lenient bool
}

func (k *kattis) addAfterInteractor(w *wrapper) (ok bool) {
	c := k.settings.Checker
	w.Programs["interactor"], w.Method = w.Programs["checker"], c.Method
	if needsValidator(c) {
		w.Programs["checker"], ok = program.AsScripts(c.Program)
		return ok
	}
	delete(w.Programs, "checker")
	w.Method, w.Lenient = model.CheckTokens, c.Method == model.CheckDefault
	if name := checker.Describe(c); name != "wcmp" && name != "default" {
		k.warn("what the interactor writes is compared with the answer token by token, which is close to the checker %s but not the same", name)
	}
	return true
}

//go:embed wrapper.tmpl
var wrapperText string

func (k *kattis) writeWrapper(w wrapper) error {
	templates, err := template.New("").Parse(wrapperText)
	for _, name := range []string{"build", "run"} {
		var script bytes.Buffer
		err = cmp.Or(err, templates.ExecuteTemplate(&script, name, w), k.writeFile(k.validatorDir()+"/"+name, script.Bytes(), 0o777))
	}
	for name, p := range w.Programs {
		err = cmp.Or(err, k.writeFiles(k.validatorDir()+"/"+name, p.Files))
	}
	return err
}

// worthFlags tell the wrapper what a test is worth, and what to make of less than that.
func (k *kattis) worthFlags(l leaf) []string {
	if !k.wrapped || k.scoring == nil {
		return nil
	}
	rule, full := "share", l.worth.Points
	switch {
	case l.worth.Given == model.ScoreRequired || !l.worth.Capped && l.worth.Given == model.ScoreOptional:
		rule, full = "unbounded", cmp.Or(full, 1)
	case l.worth.Given == model.ScoreIgnored:
		rule = "none"
	case l.isPassFail():
		rule = "whole"
	}
	if l.worth.Percent {
		full = 100
	}
	return []string{fmt.Sprintf("pzl:%s:%g:%g", rule, full, l.acceptScore())}
}
