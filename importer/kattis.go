package importer

import (
	"cmp"
	"context"
	"maps"
	"path"
	"slices"
	"strings"
	"time"

	"pzl/internal/text/lazyregexp"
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
	groups   map[string]kattisGroup // by folder, for data/ and each below it that holds tests
	metadata int                    // how much of maxPackageMetadata is used
	vetting  vetting
	// sharedFlags are the output validator's that every test has, and that have become the set's.
	sharedFlags []string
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
	Time           limit `yaml:"time_limit"`
	Memory         limit `yaml:"memory"`
	Output         limit `yaml:"output"`
	CheckerTime    limit `yaml:"validation_time"`
	Passes         limit `yaml:"validation_passes"`
	kattisTimeRule `yaml:",inline"`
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
	k := &kattis{f: f, groups: map[string]kattisGroup{}}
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
	for _, step := range []func() error{k.readValidator, k.readScoring, k.readIncluded} {
		if err := step(); err != nil {
			return nil, err
		}
	}
	if err := k.readVetting(ctx); err != nil {
		return nil, err
	}
	k.defaults = func(s *model.Settings) {
		s.Limits.OutputMB, s.CheckerTime, s.OwnRecursionLimit = cmp.Or(s.Limits.OutputMB, 8), cmp.Or(s.CheckerTime, time.Minute), true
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
	if v := k.config.Version; !k.isLegacy() && !strings.HasPrefix(v, "2023-07") && !strings.HasPrefix(v, "2025-09") {
		k.note("problem_format_version %q is unknown, and was read as 2025-09", v)
	}
	known := set("pass-fail scoring default custom score interactive multi-pass submit-answer")
	for _, word := range k.traits() {
		switch {
		case !known[word]:
			return model.Inputf("%s: %q is not a known type or validation; expected some of %s",
				k.f.show(kattisConfig), word, strings.Join(slices.Sorted(maps.Keys(known)), ", "))
		case word == "multi-pass":
			k.settings.Passes = max(int(k.config.Limits.Passes), 2)
		case word == "submit-answer":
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
	k.settings.CheckerTime = seconds(float64(limits.CheckerTime))
	if k.settings.Limits.Time == 0 {
		k.note(noTimeLimit)
	}
	return nil
}

var problemNameMacro = lazyregexp.New(`(?m)^[^%\n]*\\problemname\{(.*)\}`)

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

var constantUse = lazyregexp.New(`\{\{(\w+)(?:\.(\w+))?\}\}`)

// substitute fills in problem.yaml's constants, which all files but test data may use.
func (k *kattis) substitute(name string, text []byte) ([]byte, error) {
	if len(k.config.Constants) > 0 {
		text = constantUse.ReplaceAllFunc(text, func(use []byte) []byte {
			parts := constantUse.FindSubmatch(use)
			variants := k.config.Constants[string(parts[1])]
			value := cmp.Or(variants[string(parts[2])], variants[cmp.Or(string(parts[2]), "value")], variants[""])
			if value == "" || k.metadata > maxPackageMetadata {
				return use
			}
			k.metadata += len(value)
			return []byte(value)
		})
	}
	if k.metadata > maxPackageMetadata {
		return nil, model.Inputf("%s: the package's YAML files and constants come to more than the limit of %d MiB", k.f.show(name), maxPackageMetadata>>20)
	}
	return text, nil
}

func (k *kattis) substituteIn(p *model.Program) (err error) {
	for i := 0; p != nil && i < len(p.Files) && err == nil; i++ {
		p.Files[i].Data, err = k.substitute(p.Files[i].Name, p.Files[i].Data)
	}
	return err
}
