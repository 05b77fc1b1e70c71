package export

import (
	"cmp"
	"fmt"
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/google/uuid"
	"go.yaml.in/yaml/v4"

	"pzl/store/model"
)

type problemYAML struct {
	Version string     `yaml:"problem_format_version"`
	Type    string     `yaml:"type"`
	Name    string     `yaml:"name"`
	UUID    string     `yaml:"uuid"`
	Limits  limitsYAML `yaml:"limits,omitempty"`
}

type limitsYAML struct {
	Time       float64 `yaml:"time_limit,omitempty"`
	Resolution float64 `yaml:"time_resolution,omitempty"`
	Memory     int64   `yaml:"memory,omitempty"`
	Output     int64   `yaml:"output,omitempty"`
}

type groupYAML struct {
	Args []string `yaml:"output_validator_args"`
}

func (w *Writer) writeKattis() error {
	stems := w.kattisStems()
	if err := w.place(stems, ".ans"); err != nil {
		return err
	}
	if slices.ContainsFunc(w.pairs, func(p pair) bool { return !p.answered }) {
		w.warn("some cases have no answer, which Kattis tools take for an error; pzl bless gives them one")
	}
	if err := cmp.Or(w.writeProblemYAML(), w.writeValidator()); err != nil {
		return err
	}
	return w.writeFlags(stems)
}

// kattisStems keeps groups as folders and files' own names, as far as the format's lexicographic order allows.
func (w *Writer) kattisStems() []string {
	byBytes := func(a, b string) int { return slices.Compare(strings.Split(a, "/"), strings.Split(b, "/")) }
	stems := make([]string, len(w.pairs))
	for i, p := range w.pairs {
		stems[i] = kattisFolder(p.Group) + "/" + p.stem()
	}
	if keepOrder(stems, byBytes) {
		return stems
	}
	for i, p := range w.pairs {
		stems[i] = kattisFolder(p.Group) + "/" + numbered(i, len(stems), p.stem())
	}
	if keepOrder(stems, byBytes) {
		return stems
	}
	w.warn("the groups are not in the format's order, so they are kept only in the file names")
	for i, p := range w.pairs {
		stems[i] = "data/secret/" + numbered(i, len(stems), p.flatStem())
	}
	return stems
}

func kattisFolder(group string) string {
	steps := strings.FieldsFunc(group, func(r rune) bool { return r == '/' })
	for i, step := range steps {
		steps[i] = portable(step)
	}
	if len(steps) == 0 || steps[0] != "sample" && steps[0] != "secret" {
		steps = append([]string{"secret"}, steps...)
	}
	return "data/" + path.Join(steps...)
}

func (w *Writer) writeYAML(name string, value any) error {
	text, err := yaml.Dump(value, yaml.WithIndent(2))
	if err != nil {
		return err
	}
	return w.writeFile(name, text, 0o666)
}

func (w *Writer) writeProblemYAML() error {
	limits := w.settings.Limits
	problem := problemYAML{
		Version: "2025-09",
		Type:    "pass-fail",
		Name:    strings.ToValidUTF8(cmp.Or(w.settings.Title, w.name), "?"),
		UUID:    uuid.NewSHA1(uuid.NameSpaceURL, []byte("pzl:"+w.name)).String(), // the same at every export
		Limits:  limitsYAML{Time: limits.Time.Seconds(), Memory: limits.MemoryMB, Output: limits.OutputMB},
	}
	if limits.Time%time.Second != 0 {
		problem.Limits.Resolution = problem.Limits.Time // the limit must be a multiple of it
	}
	if limits.Wall != 0 {
		w.warn("a Kattis package has no wall time limit")
	}
	switch objective := w.settings.Objective; {
	case objective == model.Maximise && w.settings.Checker.Method == model.CheckKattis:
		problem.Type = "scoring"
	case objective.Scored() && objective != w.traits.Objective:
		w.warn("the package does not carry the set's objective, %s", objective)
	}
	return w.writeYAML("problem.yaml", problem)
}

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

func (w *Writer) writeValidator() error {
	c := w.settings.Checker
	if !needsValidator(c) {
		if flags, same := flagsFor(c); !same {
			w.warn("the set's checker, %s, became the default validator with the flags %q, which is close but not the same",
				strings.Join(append([]string{string(c.Method)}, c.Args...), " "), strings.Join(flags, " "))
		}
		if !w.traits.Opaque && c.Method == model.CheckDefault && !w.traits.ManyPerProcess {
			w.warn("the package has no validator for %s, so other judges will compare its answers as tokens", w.kind.Name())
		}
		return nil
	}
	p := c.Program
	if c.Method != model.CheckKattis || p == nil || !p.Kept() || len(p.Build)+len(p.Exec)+len(p.Args)+len(p.Search)+len(p.Moved)+len(p.Unkept) > 0 {
		// The folder's presence stops anyone from judging by tokens unawares.
		w.warn("the set's checker (%s) cannot be written as a Kattis validator; put one in output_validator/", c.Method)
		return w.writeFile("output_validator/README.md", []byte("This problem needs an output validator, which belongs in this folder.\n"), 0o666)
	}
	for _, file := range p.Files {
		if !fs.ValidPath(file.Name) || strings.Contains(file.Name, `\`) {
			return fmt.Errorf("the checker's file %q is not a name inside its folder", file.Name)
		}
		mode := os.FileMode(0o666)
		if file.Executable {
			mode = 0o777
		}
		if err := w.writeFile("output_validator/"+file.Name, file.Data, mode); err != nil {
			return err
		}
	}
	return nil
}

// writeFlags gives the set's flags to sample and secret. A case's own list replaces its group's, so it repeats them.
func (w *Writer) writeFlags(stems []string) error {
	c := w.settings.Checker
	if needsValidator(c) && c.Method != model.CheckKattis {
		return nil
	}
	shared, _ := flagsFor(c)
	written := map[string]bool{}
	for i, stem := range stems {
		if top := path.Join(strings.Split(stem, "/")[:2]...); len(shared) > 0 && !written[top] {
			written[top] = true
			if err := w.writeYAML(top+"/test_group.yaml", groupYAML{shared}); err != nil {
				return err
			}
		}
		if own := w.pairs[i].CheckerArgs; len(own) > 0 {
			if err := w.writeYAML(stem+".yaml", groupYAML{slices.Concat(shared, own)}); err != nil {
				return err
			}
		}
	}
	return nil
}
