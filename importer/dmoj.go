package importer

import (
	"cmp"
	"context"
	"fmt"

	"go.yaml.in/yaml/v4"

	"pzl/store/model"
)

const dmojConfig = "init.yml"

type dmojCase struct {
	In      string     `yaml:"in"`
	Out     string     `yaml:"out"`
	Batched []dmojCase `yaml:"batched"`
}

type dmojProblem struct {
	Archive     string    `yaml:"archive"`
	Cases       yaml.Node `yaml:"test_cases"` // a list, or patterns to find them by
	Time        limit     `yaml:"time_limit"`
	MemoryKB    number    `yaml:"memory_limit"`
	Checker     yaml.Node `yaml:"checker"`
	Interactive yaml.Node `yaml:"interactive"`
	Judge       string    `yaml:"custom_judge"`
	Signature   yaml.Node `yaml:"signature_grader"`
	Files       struct {
		Input  string `yaml:"input"`
		Output string `yaml:"output"`
	} `yaml:"file_io"`
}

// isDMOJ looks inside, because other tools have an init.yml too.
func isDMOJ(f folder) bool {
	var p dmojProblem
	return f.has(dmojConfig) && (readYAMLFile(f, dmojConfig, &p) != nil || p.Archive != "" || p.Cases.Kind != 0)
}

func readDMOJ(ctx context.Context, f folder) (c *contents, err error) {
	var p dmojProblem
	if err := readYAMLFile(f, dmojConfig, &p); err != nil {
		return nil, err
	}
	c = &contents{settings: model.Settings{
		Format: "dmoj", Limits: model.Limits{Time: seconds(float64(p.Time)), MemoryMB: mebibytes(max(float64(p.MemoryKB), 0) / 1024)}, Checker: p.checker(),
	}}
	if p.Time == 0 {
		c.note(noTimeLimit)
	}
	c.useFiles(p.Files.Input, p.Files.Output)
	if p.Interactive.Kind != 0 {
		c.settings.Interactor = missingChecker("pzl does not read DMOJ's interactors")
	}
	if p.Judge != "" || p.Signature.Kind != 0 {
		c.unsupported("it has a grader of its own for DMOJ")
	}
	if p.Archive != "" && f.has(p.Archive) { // without it, the files may have been unpacked in its place
		n, err := f.find(p.Archive)
		if err != nil {
			return nil, err
		}
		packed, err := openArchive(ctx, n, nil)
		if err != nil {
			return nil, err
		}
		c.resource, f = packed, folder{root: packed.root, warn: f.warn}
	}
	return c, p.readTests(ctx, f, c)
}

func (p dmojProblem) readTests(ctx context.Context, f folder, c *contents) error {
	if p.Cases.Kind != yaml.SequenceNode {
		return c.pairLoosely(ctx, f, ".")
	}
	var cases []dmojCase
	if err := p.Cases.Decode(&cases); err != nil {
		return model.Inputf("%s: %w", f.show(dmojConfig), err)
	}
	batches := 0
	for _, listed := range cases {
		group, members := "", []dmojCase{listed}
		if listed.Batched != nil {
			batches++
			group, members = fmt.Sprint("batch", batches), listed.Batched
			c.note(noGroupScoring)
		}
		for _, member := range members {
			if member.In == "" {
				c.unsupported("some of its tests have no input file, as when a generator makes them")
				continue
			}
			t, err := pairListed(f, member.In, cmp.Or(member.Out, "?"))
			if err != nil {
				return err
			}
			t.Group = group
			c.tests = append(c.tests, t)
		}
	}
	return nil
}

func (p dmojProblem) checker() model.Checker {
	var given struct {
		Name string `yaml:"name"`
		Args struct {
			Precision *int `yaml:"precision"`
		} `yaml:"args"`
	}
	given.Name = p.Checker.Value
	if p.Checker.Kind == yaml.MappingNode && p.Checker.Decode(&given) != nil {
		return missingChecker("the checker in %s is malformed", dmojConfig)
	}
	flag, isFloats := map[string]string{"floats": "float_tolerance", "floatsabs": "float_absolute_tolerance", "floatsrel": "float_relative_tolerance"}[given.Name]
	switch {
	case isFloats:
		return model.Checker{Method: model.CheckTokens, Args: []string{"case_sensitive", flag, fmt.Sprint("1e-", *cmp.Or(given.Args.Precision, new(6)))}}
	case given.Name == "", given.Name == "standard":
		return model.Checker{Method: model.CheckTokens, Args: []string{"case_sensitive"}}
	case given.Name == "identical":
		return model.Checker{Method: model.CheckExact}
	}
	return missingChecker("pzl does not have DMOJ's checker %.40s", given.Name)
}
