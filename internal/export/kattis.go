package export

import (
	"cmp"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/google/uuid"
	"go.yaml.in/yaml/v4"

	"pzl/internal/checker"
	"pzl/internal/program"
	"pzl/store/model"
)

type problemYAML struct {
	Version    string       `yaml:"problem_format_version,omitempty"`
	Type       yaml.Node    `yaml:"type"`
	Name       string       `yaml:"name"`
	UUID       string       `yaml:"uuid"`
	Validation string       `yaml:"validation,omitempty"`
	Flags      string       `yaml:"validator_flags,omitempty"`
	Grading    *gradingYAML `yaml:"grading,omitempty"`
	Limits     limitsYAML   `yaml:"limits,omitempty"`
}

type gradingYAML struct {
	Objective string `yaml:"objective"`
}

type limitsYAML struct {
	Time        float64 `yaml:"time_limit,omitempty"`
	Resolution  float64 `yaml:"time_resolution,omitempty"`
	Memory      int64   `yaml:"memory,omitempty"`
	Output      int64   `yaml:"output,omitempty"`
	CheckerTime int64   `yaml:"validation_time,omitempty"`
	Passes      int     `yaml:"validation_passes,omitempty"`

	Multiplier  float64          `yaml:"time_multiplier,omitempty"`
	Margin      float64          `yaml:"time_safety_margin,omitempty"`
	Multipliers *multipliersYAML `yaml:"time_multipliers,omitempty"`
}

// kattis writes a package in either version of the format.
type kattis struct {
	*Writer
	legacy  bool
	scoring *model.Scoring // nil for pass-fail
	// wrapped says that a script of ours stands between the judge and the set's programs.
	wrapped bool
	flags   []string // for the validator, on every test

	validators []inputValidator
	inputArgs  map[string][]model.ValidatorArgs // by the name of their input
}

func (w *Writer) writeKattis() error {
	k := &kattis{Writer: w, legacy: w.layout == KattisLegacy, scoring: w.settings.Scoring}
	k.settleScoring()
	if err := k.writeValidator(); err != nil {
		return err
	}
	for _, write := range []func() error{k.writeInputValidators, k.writeTests, k.writeExamples, k.writeProblemYAML, k.writeIncluded, k.writeSolutions} {
		if err := write(); err != nil {
			return err
		}
	}
	if s := w.settings; s.InputFile+s.OutputFile != "" {
		w.warn("a Kattis package has only standard streams, so solutions that use %s will fail", strings.TrimSpace(s.InputFile+" "+s.OutputFile))
	}
	return nil
}

// settleScoring gives a set that only has an objective the scoring that comes to the same.
func (k *kattis) settleScoring() {
	s := k.settings
	switch {
	case k.scoring != nil || !s.Objective.Scored():
	case k.traits.Opaque && (checker.CanScore(s.Checker) || s.Interactor.Program != nil):
		k.scoring = &model.Scoring{Groups: []model.Group{{Aggregate: model.SumOfParts}}, Minimise: s.Objective == model.Minimise}
		worth := &model.Worth{Points: s.FullMarks}
		if s.FullMarks == 0 {
			worth.Given = model.ScoreRequired
		}
		for i := range k.pairs {
			k.pairs[i].Worth = worth
		}
	case s.Objective != k.traits.Objective:
		k.warn("the package does not carry the set's objective, %s", s.Objective)
	}
	if k.scoring != nil && k.scoring.Minimise && !k.legacy {
		k.warn("the 2025-09 format cannot say that lower scores are better; the legacy one can")
	}
}

// validatorScores reports whether the exported validator writes a score for every accepted output.
func (k *kattis) validatorScores() bool {
	return k.scoring != nil && (k.wrapped || slices.ContainsFunc(k.pairs, func(p pair) bool { return p.Worth.Given == model.ScoreRequired }))
}

func (w *Writer) writeYAML(name string, value any) error {
	text, err := yaml.Dump(value, yaml.WithIndent(2))
	if err != nil {
		return err
	}
	return w.writeFile(name, text, 0o666)
}

func (k *kattis) writeProblemYAML() error {
	s := k.settings
	inForce := s.Limits.WithDefaults() // the format's own defaults differ
	problem := problemYAML{
		Name:   strings.ToValidUTF8(cmp.Or(s.Title, k.name), "?"),
		UUID:   uuid.NewSHA1(uuid.NameSpaceURL, []byte("pzl:"+k.name)).String(), // the same at every export
		Limits: limitsYAML{Memory: inForce.MemoryMB, Output: inForce.OutputMB, CheckerTime: int64((s.CheckerTime + time.Second - 1) / time.Second)},
	}
	if s.Limits.Wall != 0 {
		k.warn("a Kattis package has no wall time limit")
	}
	types, protocol := []string{"pass-fail"}, []string{}
	if k.scoring != nil {
		types[0] = "scoring"
	}
	if s.Interactor.Method != model.CheckDefault {
		protocol = append(protocol, "interactive")
	}
	if s.Passes > 1 {
		protocol, problem.Limits.Passes = append(protocol, "multi-pass"), s.Passes
	}
	if k.legacy {
		if err := k.fillLegacy(&problem, protocol); err != nil {
			return err
		}
	} else {
		problem.Version, problem.Limits.Time, types = "2025-09", s.Limits.Time.Seconds(), append(types, protocol...)
		if s.Limits.Time%time.Second != 0 {
			problem.Limits.Resolution = problem.Limits.Time // the limit must be a multiple of it
		}
	}
	k.fillTimeRule(&problem.Limits)
	err := problem.Type.Encode(types)
	if len(types) == 1 {
		err = problem.Type.Encode(types[0])
	}
	return cmp.Or(err, k.writeYAML("problem.yaml", problem))
}

func (k *kattis) fillLegacy(problem *problemYAML, protocol []string) error {
	problem.Flags = k.legacyFlags(k.flags)
	if k.hasValidator() {
		if k.validatorScores() {
			protocol = append(protocol, "score")
		}
		problem.Validation = strings.Join(append([]string{"custom"}, protocol...), " ")
	}
	if k.settings.Passes > 1 {
		k.warn("of the tools that read the legacy format, only DOMjudge knows multi-pass problems")
	}
	if k.scoring != nil && k.scoring.Minimise {
		problem.Grading = &gradingYAML{"min"}
	}
	// The format derives its time limit from the solutions. DOMjudge, and pzl, read it from here.
	if limit := k.settings.Limits.Time; limit > 0 {
		return k.writeFile("domjudge-problem.ini", fmt.Appendf(nil, "timelimit = %g\n", limit.Seconds()), 0o666)
	}
	return nil
}

func (k *kattis) legacyFlags(flags []string) string {
	if slices.ContainsFunc(flags, func(flag string) bool { return len(strings.Fields(flag)) != 1 }) {
		k.warn("the legacy format splits the validator's arguments at spaces")
	}
	return strings.Join(flags, " ")
}

func (k *kattis) writeIncluded() error {
	for _, included := range k.settings.Included {
		if err := k.writeFiles("include/"+cmp.Or(program.KattisCode(included.Language), "default"), included.Files); err != nil {
			return err
		}
		if included.Main != program.DriverAmong(included, false) && included.Language != "c" && included.Language != "cpp" {
			k.warn("a Kattis judge starts a solution at an included file only if that is called main; %s is not", included.Main)
		}
	}
	return nil
}

func (w *Writer) writeFiles(dir string, files []model.ProgramFile) error {
	for _, file := range files {
		if !fs.ValidPath(file.Name) || strings.Contains(file.Name, `\`) {
			return fmt.Errorf("the kept file %q is not a name inside its folder", file.Name)
		}
		mode := os.FileMode(0o666)
		if file.Executable {
			mode = 0o777
		}
		if err := w.writeFile(dir+"/"+file.Name, file.Data, mode); err != nil {
			return err
		}
	}
	return nil
}
