package importer

import (
	"cmp"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"

	"pzl/internal/program"
	"pzl/store/model"
)

const submissionsConfig = "submissions/submissions.yaml"

func (k *kattis) readSolutions() (solutions []Solution) {
	defer func(used int) { k.metadata = used }(k.metadata) // they may be read again
	var expected map[string]expectation
	unread := k.readYAML(submissionsConfig, &expected)
	if unread != nil {
		k.f.warn(fmt.Sprintf("%v; until that is mended, no solution is as promised", unread))
		expected = nil
	}
	var unknown, passedOver []string
	k.f.root.opened = 0
	for _, label := range k.f.names("submissions") {
		if !k.f.hasDir("submissions/" + label) {
			continue
		}
		for _, name := range k.f.names("submissions/" + label) {
			if hasSuffix(name, ".h", ".hpp", ".md", ".txt", ".ini", ".db") {
				continue
			}
			if hasSuffix(name, ".disabled", ".bak", ".orig") || hasSuffix(label, ".disabled") || !validName.MatchString(name) {
				passedOver = append(passedOver, label+"/"+name)
				continue
			}
			s, err := k.readSolution(label, name, expected)
			if err != nil {
				warnLeftOut(k.f, err)
				continue
			}
			if s.Promise.Unknown && !slices.Contains(unknown, s.Promise.Label) {
				unknown = append(unknown, s.Promise.Label)
			}
			s.Promise.Unread = unread != nil
			solutions = append(solutions, s)
		}
	}
	if len(passedOver) > 0 {
		k.f.warn(fmt.Sprintf("%s: passed over as disabled, or not named as the format asks: %s", k.f.show("submissions"), some(passedOver)))
	}
	if len(unknown) > 0 {
		k.f.warn(fmt.Sprintf("%s: nothing is promised by %s; the usual folders are accepted, wrong_answer, time_limit_exceeded and run_time_error",
			k.f.show("submissions"), some(unknown)))
	}
	return solutions
}

func (k *kattis) readSolution(label, name string, expected map[string]expectation) (s Solution, err error) {
	s.Name = path.Join("submissions", label, name)
	patterns := matching(expected, label, name)
	var declared program.Declared
	for _, pattern := range patterns {
		declared.Language, declared.Entry = cmp.Or(expected[pattern].Language, declared.Language), cmp.Or(expected[pattern].Entrypoint, declared.Entry)
	}
	if s.Program, err = program.LoadDeclared(k.f, s.Name, declared); err != nil {
		return s, err
	}
	if err := k.substituteIn(s.Program); err != nil {
		return s, err
	}
	var found bool
	s.Promise, found = ownPromise(label, s.Program)
	if !found {
		s.Promise = k.folderPromise(label)
	}
	for _, pattern := range patterns {
		if s.Promise, err = withExpectation(s.Promise, expected[pattern], pattern == label); err != nil {
			return s, fmt.Errorf("%s: %w", k.f.show(submissionsConfig), err)
		}
	}
	return s, nil
}

// readIncluded takes the files that are to be built with every solution of a language.
func (k *kattis) readIncluded() error {
	for _, name := range k.f.names("include") {
		language, known := program.LanguageNamed(name)
		if !k.f.hasDir("include/"+name) || !known && name != "default" {
			continue
		}
		files, err := readFiles(k.f, "include/"+name)
		included := &model.Program{Language: language, Files: files}
		if err := cmp.Or(err, k.substituteIn(included)); err != nil {
			return err
		}
		included.Main = program.DriverAmong(included, false)
		k.settings.Included = append(k.settings.Included, included)
	}
	return nil
}

// readFiles takes everything below a folder.
func readFiles(f folder, dir string) (files []model.ProgramFile, err error) {
	err = fs.WalkDir(f, dir, func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		data, err := fs.ReadFile(f, name)
		files = append(files, model.ProgramFile{Name: strings.TrimPrefix(name, dir+"/"), Data: data})
		return err
	})
	if err != nil {
		return nil, model.Inputf("%s: %w", f.show(dir), err)
	}
	return files, nil
}
