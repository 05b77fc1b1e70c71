package importer

import (
	"cmp"
	"context"
	"path"
	"slices"
	"strings"

	"pzl/internal/text/lazyregexp"
	"pzl/store/model"
)

// kattisGroup is the settings of a folder of tests, or of one test.
type kattisGroup struct {
	Flags         words      `yaml:"output_validator_flags"`
	Args          words      `yaml:"output_validator_args"`
	ProgramArgs   words      `yaml:"args"`
	InputFlags    *inputArgs `yaml:"input_validator_flags"`
	InputArgs     *inputArgs `yaml:"input_validator_args"`
	legacyScoring `yaml:",inline"`
	groupScoring  `yaml:",inline"`
}

// over lays the files that exist, of those named, over inherited settings.
func (k *kattis) over(inherited kattisGroup, names ...string) (kattisGroup, error) {
	inherited.groupScoring = groupScoring{}
	for _, name := range names {
		var own kattisGroup
		if err := k.readYAML(name, &own); err != nil {
			return own, err
		}
		for _, flags := range []words{own.Flags, own.Args} {
			if flags != nil {
				inherited.Args = flags
			}
		}
		if args := cmp.Or(own.InputArgs, own.InputFlags); args != nil {
			args.file, inherited.InputArgs = name, args
		}
		if own.ProgramArgs != nil {
			inherited.ProgramArgs = own.ProgramArgs
		}
		inherited.legacyScoring = own.over(inherited.legacyScoring)
		if own.isSet() {
			inherited.groupScoring = own.groupScoring
		}
	}
	return inherited, nil
}

func (k *kattis) groupAt(dir string) (group kattisGroup, err error) {
	group, ok := k.groups[dir]
	if ok || dir == "." {
		return group, nil
	}
	group, err = k.groupAt(path.Dir(dir))
	if err == nil {
		group, err = k.over(group, dir+"/testdata.yaml", dir+"/test_group.yaml")
	}
	if err == nil {
		k.groups[dir] = group
	}
	return group, err
}

// caseSettings are those of a test or an example, which is named without ".in".
func (k *kattis) caseSettings(name string) (kattisGroup, error) {
	group, err := k.groupAt(path.Dir(name))
	if err != nil {
		return group, err
	}
	return k.over(group, name+".yaml")
}

// caseNames lists the inputs without ".in", in the format's order: by bytes, a folder at a time.
func (k *kattis) caseNames(ctx context.Context) ([]string, error) {
	if !k.f.has("data") {
		return nil, nil
	}
	files, err := k.f.files(ctx, "data", func(n *node) bool {
		_, holdsExamples := exampleFolders[n.name]
		return isCaseFiles(n) || n.parent.parent == k.f.root && holdsExamples
	})
	if err != nil {
		return nil, err
	}
	var names, orphans, misspelled []string
	for _, file := range files {
		switch stem, ending := withoutEnding(file.name), path.Ext(file.name); {
		case ending == ".in":
			names = append(names, stem)
		case strings.EqualFold(ending, ".in"):
			misspelled = append(misspelled, file.name)
		case ending == ".ans" && !k.f.has(stem+".in"):
			orphans = append(orphans, file.name)
		case ending == "" && file.node.isLink(): // a whole group that leads outside
			_, err := k.f.find(file.name)
			return nil, err
		}
	}
	warnOrphans(k.f, orphans)
	warnUnknown(k.f, misspelled)
	slices.SortFunc(names, func(a, b string) int { return slices.Compare(strings.Split(a, "/"), strings.Split(b, "/")) })
	return k.withoutStrays(names), nil
}

func isCaseFiles(n *node) bool { return n.isDir() && path.Ext(n.name) == ".files" }

var validName = lazyregexp.New(`^\w[\w.+-]*$`)

// withoutStrays leaves out what a judge would not run, unless that is all there is.
func (k *kattis) withoutStrays(names []string) []string {
	for _, rule := range []struct {
		why  string
		fits func(steps []string) bool
	}{
		{"only data/sample and data/secret hold tests", func(steps []string) bool { return steps[1] == "sample" || steps[1] == "secret" }},
		{"the format does not allow such names", func(steps []string) bool {
			return !slices.ContainsFunc(steps, func(step string) bool { return !validName.MatchString(step) })
		}},
	} {
		var kept, strays []string
		for _, name := range names {
			if rule.fits(strings.Split(name, "/")) {
				kept = append(kept, name)
			} else {
				strays = append(strays, name+".in")
			}
		}
		if len(kept) > 0 && len(strays) > 0 {
			k.note("passed over %s, since %s", some(strays), rule.why)
			names = kept
		}
	}
	return names
}

func (k *kattis) readTests(ctx context.Context) error {
	if !k.f.has(kattisConfig) && !k.f.hasDir("data") {
		return k.readOldDOMjudgeTests(ctx)
	}
	names, err := k.caseNames(ctx)
	if err != nil {
		return err
	}
	if len(names) == 0 {
		return model.Inputf("%s is a Kattis package without tests: there is no .in file in data/; if they lie elsewhere, import that folder", k.f.root.shown)
	}
	for _, name := range names {
		group, err := k.caseSettings(name)
		if err != nil {
			return err
		}
		t, err := pairListed(k.f, name+".in", name+".ans")
		if err != nil {
			return err
		}
		t.Group, t.CheckerArgs, t.Args, t.inputArgs = groupNameOf(path.Dir(name)), group.Args, group.ProgramArgs, group.InputArgs
		if k.f.hasDir(name + ".files") {
			if t.Files, err = readFiles(k.f, name+".files"); err != nil {
				return err
			}
		}
		k.tests = append(k.tests, t)
	}
	return nil
}

// readOldDOMjudgeTests pairs the files that lie beside domjudge-problem.ini, as they did before it took up data/.
func (k *kattis) readOldDOMjudgeTests(ctx context.Context) error {
	loose, err := readLoose(ctx, k.f, globs{}, func(*node) bool { return false })
	if err != nil {
		return err
	}
	if len(loose.tests) == 0 {
		return model.Inputf("%s is a DOMjudge package without tests", k.f.root.shown)
	}
	k.tests, k.settings.Checker, k.settings.Interactor = loose.tests, loose.settings.Checker, loose.settings.Interactor
	k.settings.Notes = append(k.settings.Notes, loose.settings.Notes...)
	k.groups["data"] = kattisGroup{}
	return nil
}
