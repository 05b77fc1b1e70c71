package importer

import (
	"path"
	"slices"
	"strings"

	"pzl/internal/checker"
	"pzl/internal/program"
	"pzl/store/model"
)

// validator is the set's checker or, in an interactive problem, its interactor.
func (k *kattis) validator() *model.Checker {
	if k.is("interactive") || k.domjudge["special_run"] != "" {
		return &k.settings.Interactor
	}
	return &k.settings.Checker
}

func (k *kattis) readValidator() error {
	validators, c := k.validators(), k.validator()
	asked := k.is("custom") || k.domjudge["special_compare"] != "" || c == &k.settings.Interactor || k.settings.Passes > 0
	switch {
	case k.domjudge["special_run"] != "" && !k.is("interactive"):
		*c = missingChecker("the package is interactive, or has a run script of its own (special_run)")
	case !asked && k.isLegacy() && len(validators) > 0 && !k.f.has("output_validator"):
		k.note("output_validators/ is not used, because problem.yaml does not say \"validation: custom\"")
	case len(validators) == 1:
		*c = loadChecker(k.f, model.CheckKattis, validators[0], program.Declared{})
	case len(validators) > 1:
		*c = missingChecker("the package has several output validators (%s), and pzl runs one", some(validators))
	case asked || k.f.has("output_validator"):
		*c = missingChecker("the package asks for a custom output validator, but holds none")
	}
	k.placeFlags(c)
	return k.substituteIn(c.Program)
}

// placeFlags gives the set the flags that all tests share, and checks those of the default validator.
func (k *kattis) placeFlags(c *model.Checker) {
	c.Args = k.config.Flags
	first := k.tests[0].CheckerArgs
	differ := slices.ContainsFunc(k.tests, func(t test) bool { return !slices.Equal(t.CheckerArgs, first) })
	if !differ {
		c.Args, k.sharedFlags = slices.Concat(c.Args, first), first
		for i := range k.tests {
			k.tests[i].CheckerArgs = nil
		}
	}
	if c.Method != model.CheckDefault || len(c.Args) == 0 && !differ {
		return
	}
	c.Method = model.CheckTokens
	mend := checker.WithLaterFlagsWinning
	if strings.HasPrefix(k.config.Version, "2025") { // which makes a repeated tolerance an error
		mend = slices.Clone
	}
	c.Args = mend(c.Args)
	for i, t := range k.tests {
		k.tests[i].CheckerArgs = mend(t.CheckerArgs)
		if err := checker.Validate(*c, k.tests[i].CheckerArgs); err != nil {
			*c = missingChecker("the package has no custom validator, and its flags for %s do not suit the default one: %v", t.Name, err)
			return
		}
		if doubt := checker.DoubtTolerance(t.CheckerArgs); doubt != "" {
			k.note("%s", doubt)
		}
	}
}

// validators lists the programs in the folder of either version's name.
func (k *kattis) validators() []string {
	for _, dir := range []string{"output_validator", "output_validators"} {
		var folders, files []string
		for _, name := range k.f.names(dir) {
			name = dir + "/" + name
			switch {
			case k.f.hasDir(name):
				folders = append(folders, name)
			case program.IsSource(name) || path.Ext(name) == ".sh" || !isStray(name):
				files = append(files, name)
			}
		}
		hasScripts := k.f.has(dir+"/run") || k.f.has(dir+"/build")
		switch {
		case hasScripts, dir == "output_validator" && (len(files) > 0 || len(folders) > 1):
			return []string{dir}
		case len(files)+len(folders) > 0:
			return append(folders, files...)
		}
	}
	return nil
}
