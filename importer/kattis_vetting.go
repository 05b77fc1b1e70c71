package importer

import (
	"cmp"
	"context"
	"maps"
	"path"
	"slices"
	"strings"
	"time"

	"go.yaml.in/yaml/v4"

	"pzl/internal/program"
	"pzl/store/model"
)

// exampleFolders are the folders of data/ that hold no tests, each with its place among the examples, if it has one.
var exampleFolders = map[string]string{
	"invalid_input": invalidInput, "invalid_inputs": invalidInput,
	"invalid_output": invalidOutput, "invalid_outputs": invalidOutput,
	"valid_output": validOutput, "valid_outputs": validOutput,
	"invalid_answer": "", "invalid_answers": "", "bad": "",
}

// readVetting comes last, since the groups that it reads are not those of tests.
func (k *kattis) readVetting(ctx context.Context) error {
	defer func(used int) { k.metadata = used }(k.metadata) // which leaves the solutions their room
	k.readTimeRule()
	k.readInputValidators()
	for _, t := range k.tests {
		k.addInputArgs(t.Name, t.inputArgs, t.Args)
	}
	for _, dir := range slices.Sorted(maps.Keys(exampleFolders)) {
		if k.f.has("data/" + dir) {
			k.readExamples(ctx, "data/"+dir, exampleFolders[dir])
		}
	}
	if len(k.f.names("answer_validators")) > 0 {
		k.vetting.unread("answer_validators: pzl runs no answer validator")
	}
	k.settings.Vetting = k.vetting.result()
	return ctx.Err()
}

func (k *kattis) readInputValidators() {
	k.f.root.opened = 0
	for _, dir := range []string{"input_validators", "input_format_validators"} {
		if _, err := k.f.find(dir); err != nil && k.f.has(dir) {
			k.vetting.addMissingValidator(dir, k.f.reason(err, dir))
			continue
		}
		if k.f.has(dir+"/run") || k.f.has(dir+"/build") {
			k.readInputValidator(dir)
			continue
		}
		for _, name := range k.f.names(dir) {
			if k.f.hasDir(dir+"/"+name) || !isBesideValidators(name) {
				k.readInputValidator(dir + "/" + name)
			}
		}
	}
}

// isBesideValidators is true of the headers and notes that lie among them. Any other file is one, if only a missing one.
func isBesideValidators(name string) bool {
	return hasSuffix(name, ".h", ".hpp", ".md", ".txt", ".ini", ".db", ".bak", ".orig", ".pyc") || strings.EqualFold(name, "readme")
}

func (k *kattis) readInputValidator(name string) {
	v := &k.vetting
	switch {
	case path.Base(name) == "__pycache__":
	case hasSuffix(name, ".ctd"):
		v.addMissingValidator(name, "it is a Checktestdata script, which pzl has no interpreter for")
	case hasSuffix(name, ".viva"):
		v.addMissingValidator(name, "it is a VIVA pattern, which pzl has no interpreter for")
	default:
		v.addValidator(k.f, model.CheckKattis, name, program.Declared{})
		added := &v.Validators[len(v.Validators)-1]
		if err := k.substituteIn(added.Program); err != nil {
			added.Method, added.Program, added.Reason = model.CheckMissing, nil, "its constants come to more than the limit"
		}
	}
}

func (k *kattis) readExamples(ctx context.Context, dir, place string) {
	files, err := k.f.files(ctx, dir, isCaseFiles)
	if err != nil {
		k.vetting.unread("the examples in %s", k.f.reason(err, dir))
		return
	}
	for _, file := range files {
		switch stem, ending := withoutEnding(file.name), path.Ext(file.name); {
		case ending == ".in" && place == "":
			k.vetting.leaveOut(file.name, "pzl reads examples only in invalid_input, invalid_output and valid_output")
		case ending == ".in":
			k.readExample(stem, place, place+strings.TrimPrefix(stem, dir))
		case !k.f.has(stem+".in") && !hasSuffix(file.name, ".yaml", ".md"):
			k.vetting.leaveOut(file.name, "an example needs an .in file")
		}
	}
}

func (k *kattis) readExample(stem, place, name string) {
	v := &k.vetting
	own, err := k.caseSettings(stem)
	if err != nil {
		v.unread("examples, for their settings: %s", k.f.reason(err, "data"))
		return
	}
	files := map[string]string{".in": stem + ".in"}
	var checkerArgs []string
	if place != invalidInput {
		files[".ans"], files[".out"] = stem+".ans", stem+".out"
		shared := min(len(k.sharedFlags), len(own.Args))
		if len(own.Args) > 0 && !slices.Equal(own.Args[:shared], k.sharedFlags) {
			v.leaveOut(stem+".in", "pzl can only add to the output validator's arguments that all tests share")
			return
		}
		checkerArgs = own.Args[shared:]
	}
	if k.f.has(stem + ".files") {
		v.leaveOut(stem+".in", "pzl gives an example no .files")
	} else if v.addExample(k.f, name, files) {
		k.addInputArgs(name+".in", own.InputArgs, own.ProgramArgs)
		v.checkerArgs.add(name+".in", "", checkerArgs)
	}
}

// inputArgs are those of the input validators by name. The empty name is for all of them.
type inputArgs struct {
	byValidator map[string]words
	file        string
	line        int
	malformed   bool
}

func (a *inputArgs) UnmarshalYAML(n *yaml.Node) error {
	a.line = n.Line
	var err error
	if n.Kind == yaml.MappingNode {
		err = n.Decode(&a.byValidator)
	} else {
		var all words
		err = all.UnmarshalYAML(n)
		a.byValidator = map[string]words{"": all}
	}
	if name, flags := a.byValidator["name"], a.byValidator["flags"]; name != nil || flags != nil { // the legacy form
		a.byValidator = map[string]words{strings.Join(name, " "): flags}
	}
	room := maxArguments
	a.malformed = err != nil || !fitsExpanded(n, &room, maxLevels)
	return nil //nolint:nilerr // it is reported as unread, and must not stop the import
}

// addInputArgs gives each validator its own arguments for an input, and then the solution's.
func (k *kattis) addInputArgs(input string, given *inputArgs, ofSolution []string) {
	v := &k.vetting
	if given != nil && given.malformed {
		v.unread("%s:%d: the input validators' arguments; expected up to %d KiB of words, or of words for each validator's name", given.file, given.line, maxArguments>>10)
		given = nil
	}
	if given == nil {
		given = &inputArgs{}
	}
	if all, forAll := given.byValidator[""]; forAll || len(given.byValidator) == 0 {
		v.args.add(input, "", slices.Concat(all, ofSolution))
		return
	}
	unused := maps.Clone(given.byValidator)
	for _, validator := range v.Validators {
		key := validator.Name
		if given.byValidator[key] == nil {
			key = withoutEnding(key)
		}
		v.args.add(input, validator.Name, slices.Concat(given.byValidator[key], ofSolution))
		delete(unused, key)
	}
	if len(unused) > 0 {
		v.unread("%s:%d: the arguments for %s: there is no such input validator", given.file, given.line, some(slices.Sorted(maps.Keys(unused))))
	}
}

// kattisTimeRule has the keys of both versions.
type kattisTimeRule struct {
	Multiplier  yaml.Node `yaml:"time_multiplier"`
	Margin      yaml.Node `yaml:"time_safety_margin"`
	Resolution  yaml.Node `yaml:"time_resolution"`
	Multipliers yaml.Node `yaml:"time_multipliers"`
}

func (k *kattis) readTimeRule() {
	given := k.config.Limits.kattisTimeRule
	var newer struct {
		Multiplier yaml.Node `yaml:"ac_to_time_limit"`
		Margin     yaml.Node `yaml:"time_limit_to_tle"`
	}
	if given.Multipliers.Kind != 0 && given.Multipliers.Decode(&newer) != nil {
		k.vetting.unread("%s:%d: time_multipliers; expected a map with ac_to_time_limit and time_limit_to_tle", kattisConfig, given.Multipliers.Line)
	}
	rule := model.TimeRule{Multiplier: 2, Margin: 1.5, Binding: true}
	if k.isLegacy() {
		rule = model.TimeRule{Multiplier: 5, Margin: 2}
	}
	rule.Multiplier = cmp.Or(k.atLeast(1, newer.Multiplier), k.atLeast(1, given.Multiplier), rule.Multiplier)
	rule.Margin = cmp.Or(k.atLeast(1, newer.Margin), k.atLeast(1, given.Margin), rule.Margin)
	rule.Resolution = cmp.Or(seconds(k.atLeast(0.001, given.Resolution)), time.Second)
	k.vetting.TimeRule = rule
}

// atLeast reads a number of the time rule. It is 0 if there is none that can be used.
func (k *kattis) atLeast(least float64, n yaml.Node) float64 {
	if n.IsZero() || n.ShortTag() == "!!null" {
		return 0
	}
	var value limit
	if n.Decode(&value) != nil || float64(value) < least {
		k.vetting.unread("%s:%d: %.40q in the rule for the time limit; expected a number that is at least %g", kattisConfig, n.Line, n.Value, least)
		return 0
	}
	return float64(value)
}
