package importer

import (
	"cmp"
	"io/fs"
	"path"
	"slices"
	"strconv"
	"strings"

	"pzl/internal/program"
	"pzl/store/model"
)

type polygonGroup struct {
	Name         string `xml:"name,attr"`
	Points       string `xml:"points,attr"`
	Policy       string `xml:"points-policy,attr"`
	Dependencies []struct {
		Group string `xml:"group,attr"`
	} `xml:"dependencies>dependency"`
}

type polygonResource struct {
	polygonFile
	ForTypes string        `xml:"for-types,attr"`
	Stages   []polygonName `xml:"stages>stage"`
	Assets   []polygonName `xml:"assets>asset"`
}

type polygonName struct {
	Name string `xml:"name,attr"`
}

func parsePoints(f folder, text string) (float64, error) {
	points, err := strconv.ParseFloat(cmp.Or(strings.TrimSpace(text), "0"), 64)
	if err != nil || !(points >= 0 && points <= maxPoints) {
		return 0, model.Inputf("%s: found the points %.40q, expected a number that is not negative", f.show(polygonConfig), text)
	}
	return points, nil
}

// readScoring takes the tests with the worths that they were declared with, and removes those if they come to nothing.
func (s polygonTestset) readScoring(f folder, c *contents, percent bool) error {
	sums := map[string]float64{}
	declared := slices.Clone(s.Groups)
	for _, t := range c.tests {
		sums[t.Group] += t.Worth.Points
		if t.Group != "" && !slices.ContainsFunc(declared, func(g polygonGroup) bool { return g.Name == t.Group }) {
			declared = append(declared, polygonGroup{Name: t.Group})
		}
		t.Worth.Capped, t.Worth.Percent = true, percent
		if t.Worth.Points == 0 {
			t.Worth.Given = model.ScoreIgnored
		}
	}
	total := sums[""]
	groups := []model.Group{{Aggregate: model.SumOfParts, Max: &total}}
	for _, g := range declared {
		most, hasTests := sums[g.Name]
		group := model.Group{Name: g.Name, Aggregate: model.SumOfParts, Max: &most}
		if own, err := parsePoints(f, g.Points); err != nil {
			return err
		} else if g.Policy == "complete-group" && hasTests {
			if most == 0 && own > 0 {
				c.makeEachWorth(g.Name, own)
			}
			group.Aggregate, most = model.AllOrNothing, cmp.Or(own, most)
		}
		for _, dependency := range g.Dependencies {
			if !slices.ContainsFunc(declared, func(other polygonGroup) bool { return other.Name == dependency.Group }) {
				return model.Inputf("%s: the group %.40q depends on %.40q, which is not there", f.show(polygonConfig), g.Name, dependency.Group)
			}
			group.Requires = append(group.Requires, dependency.Group)
		}
		if g.Name != "" {
			total, groups = total+most, append(groups, group)
		}
	}
	c.settings.Scoring = &model.Scoring{Groups: groups, Bounded: true}
	if total == 0 {
		c.dropScoring()
	}
	return nil
}

// makeEachWorth is for a group that has points while its tests have none. A checker's number is then set against the group's.
func (c *contents) makeEachWorth(group string, points float64) {
	for _, t := range c.tests {
		if t.Group == group {
			t.Worth.Points, t.Worth.Given = points, model.ScoreOptional
		}
	}
}

// readGraders takes the resources that are compiled with each solution of their language.
func (p polygonProblem) readGraders(f folder, c *contents) {
	for _, r := range p.Resources {
		if !slices.Contains(r.Stages, polygonName{"compile"}) || !slices.Contains(r.Assets, polygonName{"solution"}) {
			continue
		}
		data, err := fs.ReadFile(f, r.name())
		if err != nil {
			c.unsupported("it lacks %s, which its solutions are compiled with", r.name())
			continue
		}
		for kind := range strings.SplitSeq(r.ForTypes, ";") {
			language, known := program.LanguageNamed(strings.TrimSpace(kind))
			if !known {
				continue
			}
			at := slices.IndexFunc(c.settings.Included, func(p *model.Program) bool { return p.Language == language })
			if at < 0 {
				at, c.settings.Included = len(c.settings.Included), append(c.settings.Included, &model.Program{Language: language})
			}
			included := c.settings.Included[at]
			included.Files = append(included.Files, model.ProgramFile{Name: path.Base(r.name()), Data: data})
			included.Main = program.DriverAmong(included, true)
		}
	}
}

func (p polygonProblem) readProtocol(f folder, c *contents) {
	if p.Interactor != nil {
		c.settings.Interactor = missingChecker("problem.xml does not name the interactor's source")
		if source := p.Interactor.Source; source.Path != "" {
			c.settings.Interactor = loadChecker(f, model.CheckTestlib, source.name(), source.declared())
		}
	} else {
		c.useFiles(p.Judging.InputFile, p.Judging.OutputFile)
	}
	if runs, _ := strconv.Atoi(p.Judging.RunCount); runs > 1 {
		c.unsupported("it is a run-twice problem, and Polygon does not publish how those are wired")
	}
}
