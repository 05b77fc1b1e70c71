package importer

import (
	"path"
	"path/filepath"
	"slices"
	"strings"

	"pzl/internal/text/naming"
	"pzl/store/model"
)

// keptAs finds what is kept of the solution at the same place in the package, wherever the package itself then was.
func keptAs(kept []model.Solution, solution Solution) int {
	return slices.IndexFunc(kept, func(k model.Solution) bool {
		return strings.HasSuffix(filepath.ToSlash(k.Engine.Origin), "/"+solution.Name)
	})
}

// solutionChanges words how a package's solutions differ from the kept ones.
func solutionChanges(kept []model.Solution, now []Solution) (changes []string) {
	present := make([]bool, len(kept))
	for _, solution := range now {
		at := keptAs(kept, solution)
		if at < 0 {
			changes = append(changes, "the solution "+solution.Name+" is new")
			continue
		}
		present[at] = true
		if kept[at].Engine.Digest != solution.Program.Digest() {
			changes = append(changes, "the solution "+solution.Name+" has changed")
		} else if !sameJSON(kept[at].Promise, solution.Promise) {
			changes = append(changes, "the promise of "+solution.Name+" has changed")
		}
	}
	for i, solution := range kept {
		if !present[i] {
			changes = append(changes, "the solution "+solution.Engine.Name+" is no longer in the package")
		}
	}
	return changes
}

func (s *source) hasSolutions() bool {
	defer func(was bool) { s.quiet = was }(s.quiet)
	s.quiet = true
	return len(s.problems[0].Solutions()) > 0
}

// readSolutions loads the package's solutions, and says how they differ from the kept ones.
func (s *source) readSolutions(setName string, kept []model.Solution) []Solution {
	now := s.problems[0].Solutions()
	if len(now) == 0 && s.Solutions {
		s.Warn("option Solutions found none in " + setName)
	}
	if len(kept) > 0 || !s.Solutions && !s.SolutionsIfAny {
		for _, change := range solutionChanges(kept, now) {
			s.Notify(setName + ": " + change)
		}
	}
	return now
}

// namedSolutions names each of the package's solutions as an engine.
func (s *source) namedSolutions(setName string, earlier []model.Solution) (named []model.NewSolution) {
	solutions, namesakes := s.readSolutions(setName, earlier), make(map[string]int)
	for _, solution := range solutions {
		namesakes[naming.Stem(solution.Name)]++
	}
	for _, solution := range solutions {
		// Every package has an accepted/sol, so these are named after their set.
		_, name, inFolder := strings.Cut(solution.Name, "/")
		if !inFolder {
			name = solution.Name
		}
		name = strings.ReplaceAll(path.Join(setName, name), "@", "_")
		next := model.NewEngine{
			Names:   []string{naming.Stem(name), name},
			Origin:  filepath.Join(s.origin, filepath.FromSlash(solution.Name)),
			Program: solution.Program,
		}
		if namesakes[naming.Stem(solution.Name)] > 1 { // only the language tells them apart
			next.Names = []string{name}
		}
		if at := keptAs(earlier, solution); at >= 0 {
			next.Name = earlier[at].Engine.Name
		}
		named = append(named, model.NewSolution{Engine: next, Promise: solution.Promise})
	}
	return named
}
