package importer

import (
	"io/fs"
	"path"
	"slices"
	"strings"

	"pzl/internal/program"
	"pzl/store/model"
)

func (p polygonProblem) recipe(f folder, s polygonTestset, tests []test, declared int) (*recipe, error) {
	if len(tests) < declared {
		return nil, model.Inputf("%s declares %d tests, and describes only %d", polygonConfig, declared, len(s.Tests))
	}
	r := &recipe{generators: map[string]*model.Program{}}
	byLine := map[string]int{}
	for i, t := range tests {
		if t.input != nil {
			continue
		}
		if strings.TrimSpace(s.Tests[i].Command) == "" {
			return nil, model.Inputf("it lacks %s, and %s gives no command for that test", t.Name, polygonConfig)
		}
		line, file := strings.TrimSpace(s.Tests[i].Command), entryName(strings.TrimSpace(s.Tests[i].FromFile))
		if file != "" && !fs.ValidPath(file) {
			return nil, model.Inputf("%s: found from-file %.60q for %s, expected a name inside the generator's folder", polygonConfig, file, t.Name)
		}
		if _, known := byLine[line]; !known { // one run of a multi-test generator gives all of its tests
			c, err := p.command(f, r, line)
			if err != nil {
				return nil, model.Inputf("%s comes from %.200q, and %w", t.Name, line, err)
			}
			byLine[line], r.commands = len(r.commands), append(r.commands, c)
		}
		c := &r.commands[byLine[line]]
		c.Outputs = append(c.Outputs, commandOutput{Test: i, File: file})
	}
	if err := p.readResources(f, r); err != nil {
		return nil, err
	}
	for _, solution := range p.Solutions {
		if solution.Tag == "main" {
			return r, r.loadSolution(f, solution.Source.name(), solution.Source.declared())
		}
	}
	return nil, model.Inputf("%s tags no solution as main, so nothing gives the answers", polygonConfig)
}

// command also loads its generator. No shell reads the line, since testlib takes its seed from the arguments as they are written.
func (p polygonProblem) command(f folder, r *recipe, line string) (command, error) {
	words := strings.Fields(line)
	if strings.Contains(line, `"`) {
		if quoted, err := program.SplitWords(line); err == nil && len(quoted) > 0 {
			words = quoted
		}
	}
	name := strings.TrimSuffix(path.Base(entryName(words[0])), ".exe")
	at := slices.IndexFunc(p.Executables, func(source polygonFile) bool {
		file := path.Base(source.name())
		return file == name || withoutEnding(file) == name
	})
	if at < 0 {
		return command{}, model.Inputf("%s lists no executable called %.60q", polygonConfig, name)
	}
	source := p.Executables[at]
	return command{Line: line, Generator: source.name(), Args: words[1:]}, r.loadGenerator(f, source.name(), source.declared())
}

// readResources takes the files that a generator may open, such as a list of words.
func (p polygonProblem) readResources(f folder, r *recipe) error {
	for _, resource := range p.Resources {
		name := resource.name()
		if len(r.commands) == 0 || !f.has(name) || hasSuffix(name, ".h", ".sty", ".tex", ".ftl") {
			continue
		}
		data, err := fs.ReadFile(f, name)
		if err != nil {
			return model.Inputf("the resource %s: %w", name, err)
		}
		r.resources = append(r.resources, model.ProgramFile{Name: path.Base(name), Data: data})
	}
	return nil
}
