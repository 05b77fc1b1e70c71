package importer

import (
	"bytes"
	"cmp"
	"context"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"pzl/internal/checker"
	"pzl/internal/program"
	"pzl/store/model"
)

const (
	kattisConfig   = "problem.yaml"
	domjudgeConfig = "domjudge-problem.ini"
)

// kattis reads a Kattis or ICPC package. Real ones mix the keys and folders of the format's versions, so it takes either.
type kattis struct {
	contents
	f        folder
	config   kattisProblem
	domjudge map[string]string
}

type kattisProblem struct {
	Version    string           `yaml:"problem_format_version"`
	Name       named            `yaml:"name"`
	Type       words            `yaml:"type"`
	Validation words            `yaml:"validation"`
	Flags      words            `yaml:"validator_flags"`
	Constants  map[string]named `yaml:"constants"`
	Grading    kattisGrading    `yaml:"grading"`
	Scoring    kattisGrading    `yaml:"scoring"`
	Limits     kattisLimits     `yaml:"limits"`
}

type kattisGrading struct {
	Objective string `yaml:"objective"`
}

type kattisLimits struct {
	Time   limit `yaml:"time_limit"`
	Memory limit `yaml:"memory"`
	Output limit `yaml:"output"`
}

func (k *kattis) isLegacy() bool {
	return k.config.Version == "" || strings.HasPrefix(k.config.Version, "legacy")
}

// traits is the words of the package's type and validation, which say much the same in different versions.
func (k *kattis) traits() []string {
	return strings.Fields(strings.ToLower(strings.Join(slices.Concat(k.config.Type, k.config.Validation), " ")))
}

func (k *kattis) is(word string) bool { return slices.Contains(k.traits(), word) }

func readKattis(ctx context.Context, f folder) (*contents, error) {
	k := &kattis{f: f}
	k.settings.Format = "kattis"
	if err := k.readConfig(); err != nil {
		return nil, err
	}
	if err := k.readLimits(); err != nil {
		return nil, err
	}
	k.settings.Title = cmp.Or(k.config.Name.pick("en"), k.domjudge["name"], k.statementTitle())
	if err := k.readTests(ctx); err != nil {
		return nil, err
	}
	k.readChecker()
	k.readScoring()
	if len(f.names("include")) > 0 {
		k.note("the files in include/ are not added to solutions")
	}
	k.solutions = k.readSolutions
	return &k.contents, nil
}

func (k *kattis) readConfig() error {
	if err := k.readYAML(kattisConfig, &k.config); err != nil {
		return err
	}
	if k.f.has(domjudgeConfig) {
		text, err := k.f.text(domjudgeConfig)
		if err != nil {
			return err
		}
		k.domjudge = parseINI(text)
	}
	if k.domjudge["special_run"] != "" {
		k.unsupported("%s, or has a run script of its own (special_run)", interactive)
	}
	if v := k.config.Version; !k.isLegacy() && !strings.HasPrefix(v, "2023-07") && !strings.HasPrefix(v, "2025-09") {
		k.note("problem_format_version %q is unknown, and was read as 2025-09", v)
	}
	known := set("pass-fail scoring default custom score interactive multi-pass submit-answer")
	for _, word := range k.traits() {
		switch {
		case !known[word]:
			return model.Inputf("%s: %q is not a known type or validation; expected some of %s",
				k.f.show(kattisConfig), word, strings.Join(slices.Sorted(maps.Keys(known)), ", "))
		case word == "interactive":
			k.unsupported(interactive)
		case word == "multi-pass", word == "submit-answer":
			k.unsupported("it is a %s problem", word)
		}
	}
	return nil
}

func (k *kattis) readLimits() error {
	limits := k.config.Limits
	text, file := k.domjudge["timelimit"], domjudgeConfig
	if text == "" && k.f.has(".timelimit") {
		file = ".timelimit"
		raw, err := k.f.text(file)
		if err != nil {
			return err
		}
		text = string(raw)
	}
	stated, ok := amount(text, 1)
	if !ok {
		return model.Inputf("%s: found the time limit %.40q, expected a number of seconds", k.f.show(file), strings.TrimSpace(text))
	}
	k.settings.Limits = model.Limits{
		Time:     seconds(cmp.Or(float64(limits.Time), stated)),
		MemoryMB: mebibytes(float64(limits.Memory)),
		OutputMB: mebibytes(float64(limits.Output)),
	}
	if k.settings.Limits.Time == 0 {
		k.note(noTimeLimit)
	}
	return nil
}

var problemNameMacro = regexp.MustCompile(`(?m)^[^%\n]*\\problemname\{(.*)\}`)

func (k *kattis) statementTitle() string {
	for _, dir := range []string{"problem_statement", "statement"} {
		for _, name := range append([]string{"problem.en.tex", "problem.tex"}, k.f.names(dir)...) {
			if path.Ext(name) != ".tex" {
				continue
			}
			text, _ := k.f.text(dir + "/" + name) // a title is not worth failing for
			if found := problemNameMacro.FindSubmatch(fromLatin1(text)); found != nil {
				return strings.TrimSpace(string(found[1]))
			}
		}
	}
	return ""
}

func (k *kattis) readChecker() {
	validators := k.validators()
	asked := k.is("custom") || k.domjudge["special_compare"] != ""
	switch {
	case !asked && k.isLegacy() && len(validators) > 0 && !k.f.has("output_validator"):
		k.note("output_validators/ is not used, because problem.yaml does not say \"validation: custom\"")
	case len(validators) == 1:
		k.settings.Checker = loadChecker(k.f, model.CheckKattis, validators[0])
		k.substituteIn(k.settings.Checker.Program)
	case len(validators) > 1:
		k.settings.Checker = missingChecker("the package has several output validators (%s), and pzl runs one", some(validators))
	case asked || k.f.has("output_validator"):
		k.settings.Checker = missingChecker("the package asks for a custom output validator, but holds none")
	}
	k.placeFlags()
}

// placeFlags gives the set the flags that all tests share, and checks those of the default validator.
func (k *kattis) placeFlags() {
	c := &k.settings.Checker
	c.Args = k.config.Flags
	first := k.tests[0].CheckerArgs
	differ := slices.ContainsFunc(k.tests, func(t test) bool { return !slices.Equal(t.CheckerArgs, first) })
	if !differ {
		c.Args = slices.Concat(c.Args, first)
		for i := range k.tests {
			k.tests[i].CheckerArgs = nil
		}
	}
	if c.Method != model.CheckDefault || len(c.Args) == 0 && !differ {
		return
	}
	c.Method = model.CheckTokens
	for _, t := range k.tests {
		if err := checker.Validate(*c, t.CheckerArgs); err != nil {
			*c = missingChecker("the package has no custom validator, and its flags for %s do not suit the default one: %v", t.Name, err)
			return
		}
	}
}

// validators lists the programs in the folder of either version's name.
func (k *kattis) validators() []string {
	for _, dir := range []string{"output_validator", "output_validators"} {
		var folders, files []string
		for _, name := range k.f.names(dir) {
			name = dir + "/" + name
			switch {
			case k.f.hasDir(name):
				folders = append(folders, name)
			case program.IsSource(name) || path.Ext(name) == ".sh" || !isStray(name):
				files = append(files, name)
			}
		}
		hasScripts := k.f.has(dir+"/run") || k.f.has(dir+"/build")
		switch {
		case hasScripts, dir == "output_validator" && (len(files) > 0 || len(folders) > 1):
			return []string{dir}
		case len(files)+len(folders) > 0:
			return append(folders, files...)
		}
	}
	return nil
}

func (k *kattis) readScoring() {
	scored := k.is("score")
	if p := k.settings.Checker.Program; p != nil && !k.isLegacy() && k.is("scoring") {
		// The new format has no key for this: a validator scores by writing the file.
		scored = scored || slices.ContainsFunc(p.Files, func(file model.ProgramFile) bool {
			return path.Ext(file.Name) != ".h" && bytes.Contains(file.Data, []byte("score.txt"))
		})
	}
	if scored {
		k.settings.Objective = model.Maximise
		if cmp.Or(k.config.Grading.Objective, k.config.Scoring.Objective) == "min" {
			k.settings.Objective = model.Minimise
		}
	}
	if scored || k.is("scoring") {
		k.note(noGroupScoring)
	}
}

var constantUse = regexp.MustCompile(`\{\{(\w+)(?:\.(\w+))?\}\}`)

// substitute fills in problem.yaml's constants, which all files but test data may use.
func (k *kattis) substitute(text []byte) []byte {
	if len(k.config.Constants) == 0 {
		return text
	}
	room := maxMetadataSize // for what the values add, which a few long ones used often could make gigabytes
	return constantUse.ReplaceAllFunc(text, func(use []byte) []byte {
		if room < 0 {
			return use
		}
		parts := constantUse.FindSubmatch(use)
		variants := k.config.Constants[string(parts[1])]
		if value := cmp.Or(variants[string(parts[2])], variants[cmp.Or(string(parts[2]), "value")], variants[""]); value != "" {
			room -= len(value)
			return []byte(value)
		}
		return use
	})
}

func (k *kattis) substituteIn(p *model.Program) {
	if p == nil {
		return
	}
	for i := range p.Files {
		p.Files[i].Data = k.substitute(p.Files[i].Data)
	}
}
