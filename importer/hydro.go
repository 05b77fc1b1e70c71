package importer

import (
	"cmp"
	"context"
	"slices"
	"strconv"
	"strings"

	"pzl/internal/program"
	"pzl/internal/text/lazyregexp"
	"pzl/store/model"
)

const hydroData = "testdata"

type hydroCases []struct {
	Input  string `yaml:"input"`
	Output string `yaml:"output"`
}

type hydroConfig struct {
	Type        string     `yaml:"type"`
	Time        string     `yaml:"time"`
	Memory      string     `yaml:"memory"`
	Filename    string     `yaml:"filename"`
	CheckerType string     `yaml:"checker_type"`
	Checker     named      `yaml:"checker"`
	Interactor  named      `yaml:"interactor"`
	Extra       words      `yaml:"user_extra_files"`
	Cases       hydroCases `yaml:"cases"`
	Subtasks    []struct {
		ID     string     `yaml:"id"`
		Time   string     `yaml:"time"`
		Memory string     `yaml:"memory"`
		Cases  hydroCases `yaml:"cases"`
	} `yaml:"subtasks"`
}

func isHydro(f folder) bool { return f.has(kattisConfig) && f.hasDir(hydroData) && !f.hasDir("data") }

func readHydro(ctx context.Context, f folder) (*contents, error) {
	var about struct {
		Title string `yaml:"title"`
	}
	var config hydroConfig
	if err := cmp.Or(readYAMLFile(f, kattisConfig, &about), readYAMLFile(f, hydroData+"/config.yaml", &config)); err != nil {
		return nil, err
	}
	c := &contents{settings: model.Settings{Format: "hydro", Title: about.Title}}
	if err := cmp.Or(config.readTests(ctx, f, c), config.readLimits(f, c)); err != nil {
		return nil, err
	}
	if config.Filename != "" {
		c.useFiles(config.Filename+".in", config.Filename+".out")
	}
	load := func(file named) model.Checker {
		return loadChecker(f, model.CheckTestlib, hydroData+"/"+cmp.Or(file["file"], file[""]), program.Declared{})
	}
	switch kind := cmp.Or(config.CheckerType, "default"); {
	case config.Type == "interactive":
		c.settings.Interactor = load(config.Interactor)
	case config.Type != "" && config.Type != "default":
		c.unsupported("its type is %.40s", config.Type)
	case kind == "testlib":
		c.settings.Checker = load(config.Checker)
	case kind == "default", kind == "strict":
		c.settings.Checker.Method = map[string]model.Method{"default": model.CheckLines, "strict": model.CheckExact}[kind]
	default:
		c.settings.Checker = missingChecker("pzl does not know the convention of a %.40s checker", kind)
	}
	if len(config.Extra) > 0 {
		c.unsupported("it builds its solutions with files of its own (user_extra_files)")
	}
	return c, nil
}

func (config hydroConfig) readTests(ctx context.Context, f folder, c *contents) error {
	add := func(cases hydroCases, group string) error {
		for _, listed := range cases {
			t, err := pairListed(f, hydroData+"/"+listed.Input, hydroData+"/"+cmp.Or(listed.Output, "?"))
			if err != nil {
				return err
			}
			t.Group = group
			c.tests = append(c.tests, t)
		}
		return nil
	}
	err := add(config.Cases, "")
	for i, subtask := range config.Subtasks {
		err = cmp.Or(err, add(subtask.Cases, "subtask"+cmp.Or(subtask.ID, strconv.Itoa(i+1))))
		c.note(noGroupScoring)
	}
	if err != nil || len(c.tests) > 0 {
		return err
	}
	return c.pairLoosely(ctx, f, hydroData)
}

var withUnit = lazyregexp.New(`^([\d.]+)\s*([a-z]*)$`)

// readLimits takes the highest of the subtasks', since a set has one of each.
func (config hydroConfig) readLimits(f folder, c *contents) error {
	times, memories := []string{config.Time}, []string{config.Memory}
	for _, subtask := range config.Subtasks {
		times, memories = append(times, subtask.Time), append(memories, subtask.Memory)
	}
	var err error
	highest := func(texts []string, scales map[string]float64, usual float64) float64 {
		var values []float64
		for _, text := range slices.DeleteFunc(texts, func(text string) bool { return text == "" }) {
			parts := append(withUnit.FindStringSubmatch(strings.ToLower(text)), "", "?", "")
			value, ok := amount(parts[1], scales[parts[2]])
			if !ok || value == 0 {
				err = model.Inputf("%s: found the limit %.40q, expected one such as 1s, 500ms or 256m", f.show(hydroData+"/config.yaml"), text)
			}
			values = append(values, value)
		}
		if len(values) == 0 {
			return usual
		} else if slices.Min(values) != slices.Max(values) {
			c.note("the limits differ by subtask; the highest apply to all")
		}
		return slices.Max(values)
	}
	c.settings.Limits = model.Limits{
		Time:     seconds(highest(times, map[string]float64{"": 1e-3, "ms": 1e-3, "s": 1}, 1)),
		MemoryMB: mebibytes(highest(memories, map[string]float64{"": 1, "m": 1, "mb": 1, "mib": 1, "k": 1. / 1024, "kb": 1. / 1024, "g": 1024, "gb": 1024}, 256)),
	}
	return err
}
