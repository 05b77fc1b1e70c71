package export

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"
	"time"

	"go.yaml.in/yaml/v4"

	"pzl/internal/program"
	"pzl/store/model"
)

// inputValidator is one that has been written.
type inputValidator struct{ name, folder string }

func (w *Writer) vetting() *model.Vetting { return cmp.Or(w.settings.Vetting, &model.Vetting{}) }

func (k *kattis) writeInputValidators() error {
	for _, v := range k.vetting().Validators {
		scripted, ok := program.AsScripts(v.Program)
		if !ok {
			k.warn("the input validator %s is left out: %s", v.Name, cmp.Or(v.Reason, "it needs files from outside"))
			continue
		}
		folder := portable(strings.TrimSuffix(v.Name, path.Ext(v.Name)))
		for slices.ContainsFunc(k.validators, func(other inputValidator) bool { return other.folder == folder }) {
			folder += "_"
		}
		k.validators = append(k.validators, inputValidator{v.Name, folder})
		dir := "input_validators/" + folder
		var err error
		if v.Method == model.CheckKattis && program.IsPlain(v.Program) {
			err = k.writeFiles(dir, v.Program.Files)
		} else {
			err = k.writeScripted(dir, scripted, v.Method)
		}
		if err != nil {
			return err
		}
	}
	// Only for a Polygon package does a check hide those from the validators.
	if k.settings.Format == "polygon" && k.returns.found && len(k.validators) > 0 {
		k.warn("some inputs have Windows line ends (CRLF), which the input validators may reject in a Kattis package; convert them, or import Polygon's package for Linux")
	}
	for _, what := range k.vetting().Unread {
		k.warn("the package lacks what the set could not take: %s", what)
	}
	k.inputArgs = byInput(k.vetting().Args)
	return nil
}

func (k *kattis) writeScripted(dir string, p program.Scripted, method model.Method) error {
	const start = "#!/bin/sh\ndir=$(cd \"$(dirname \"$0\")\" && pwd)/validator\n"
	run := fmt.Sprintf("exec %s \"$@\"\n", p.Run)
	if method == model.CheckTestlib {
		run = fmt.Sprintf("%s \"$@\" && exit 42\nexit 43\n", p.Run)
	}
	return cmp.Or(k.writeFile(dir+"/build", []byte(start+p.Build+"\n"), 0o777), k.writeFile(dir+"/run", []byte(start+run), 0o777),
		k.writeFiles(dir+"/validator", p.Files))
}

func byInput(lists []model.ValidatorArgs) map[string][]model.ValidatorArgs {
	index := map[string][]model.ValidatorArgs{}
	for _, list := range lists {
		for _, input := range list.Inputs {
			index[input] = append(index[input], list)
		}
	}
	return index
}

// argsOf gives each validator's arguments for an input by its folder, or under the empty name if all have the same.
// They are without the solution's, which the 2025-09 format adds by itself.
func (k *kattis) argsOf(input model.File) map[string][]string {
	all, alike := map[string][]string{}, true
	for _, v := range k.validators {
		args := []string{}
		for _, list := range k.inputArgs[input.Name] {
			if list.Validator == "" || list.Validator == v.name {
				args = append(args, list.Args...)
			}
		}
		if own := len(args) - len(input.Args); !k.legacy && own >= 0 && slices.Equal(args[own:], input.Args) {
			args = args[:own]
		}
		all[v.folder] = args
		alike = alike && slices.Equal(args, all[k.validators[0].folder])
	}
	if alike && len(all) > 0 {
		return map[string][]string{"": all[k.validators[0].folder]}
	}
	return all
}

// inputArgsYAML is zero where there are none.
func (k *kattis) inputArgsYAML(input model.File) (node yaml.Node, err error) {
	args := k.argsOf(input)
	if shared, alike := args[""]; len(shared) > 0 {
		err = node.Encode(shared)
	} else if !alike && len(args) > 0 {
		err = node.Encode(args)
	}
	return node, err
}

// legacyInputFlags are those of a folder, which the format cannot vary from test to test.
func (k *kattis) legacyInputFlags(l leaf) string {
	first := k.argsOf(k.pairs[l.pairs[0]].File)[""]
	for _, i := range l.pairs {
		if args, alike := k.argsOf(k.pairs[i].File)[""]; !alike || !slices.Equal(args, first) {
			k.warn("the input validators get no arguments in %s, since the legacy format has one list for a folder", l.folder)
			return ""
		}
	}
	return k.legacyFlags(first)
}

func (k *kattis) hasLegacyInputFlags() bool {
	return k.legacy && len(k.validators) > 0 && len(k.inputArgs) > 0
}

func (k *kattis) writeExamples() error {
	examples := k.vetting().Examples
	if examples == nil {
		return nil
	}
	if k.legacy {
		k.warn("the legacy format has no examples for testing the validators")
		return nil
	}
	checkerArgs := byInput(k.vetting().CheckerArgs)
	for _, file := range examples.Files {
		folder, _, _ := strings.Cut(file.Name, "/")
		isOutput := strings.HasSuffix(folder, "_output")
		if folder == "valid_input" || isOutput && k.settings.Interactor.Method != model.CheckDefault {
			k.warn("the format has no place for the examples in %s", folder)
			continue
		}
		if err := k.writeFiles("data", []model.ProgramFile{file}); err != nil {
			return err
		}
		stem, isInput := strings.CutSuffix(file.Name, ".in")
		if !isInput {
			continue
		}
		var own testYAML
		if isOutput {
			var added []string
			for _, list := range checkerArgs[file.Name] {
				added = append(added, list.Args...)
			}
			own.ValidatorArgs = k.withFlags(added)
		}
		if err := k.writeTestYAML("data/"+stem, own, model.File{Name: file.Name}); err != nil {
			return err
		}
	}
	return nil
}

type multipliersYAML struct {
	Multiplier float64 `yaml:"ac_to_time_limit"`
	Margin     float64 `yaml:"time_limit_to_tle"`
}

// fillTimeRule comes after the time limit has been filled in.
func (k *kattis) fillTimeRule(limits *limitsYAML) {
	rule, stated := k.vetting().TimeRule, k.settings.Limits.Time
	switch {
	case rule == model.TimeRule{}:
	case k.legacy:
		limits.Multiplier, limits.Margin = rule.Multiplier, rule.Margin
		if rule.Resolution != time.Second && stated == 0 {
			k.warn("the legacy format rounds the time limit to whole seconds")
		}
	case rule.Binding || stated == 0: // or else a rule that was advice would bind the stated limit
		limits.Multipliers = &multipliersYAML{rule.Multiplier, rule.Margin}
		if rule.Resolution > 0 && stated%rule.Resolution == 0 {
			limits.Resolution = rule.Resolution.Seconds()
		}
	}
}
