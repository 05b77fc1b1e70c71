package export

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"pzl/internal/program"
	"pzl/store/model"
)

// Solution is one of the set's own solutions.
type Solution struct {
	Name    string // of its file or folder
	Program *model.Program
	Promise model.Promise
	// EarnsSome says that its latest run got some of the points, and not all.
	EarnsSome bool
	Tally     model.Tally // of that run
}

// expectationYAML is an entry of submissions.yaml.
type expectationYAML struct {
	Entrypoint string                     `yaml:"entrypoint,omitempty"`
	Permitted  []string                   `yaml:"permitted,omitempty,flow"`
	Required   []string                   `yaml:"required,omitempty,flow"`
	Score      []float64                  `yaml:"score,omitempty,flow"`
	Message    string                     `yaml:"message,omitempty"`
	TimeUse    *bool                      `yaml:"use_for_time_limit,omitempty"`
	Groups     map[string]expectationYAML `yaml:",inline"`
}

func (k *kattis) writeSolutions() error {
	entries, taken := map[string]expectationYAML{}, map[string]bool{}
	for _, s := range k.Solutions {
		p := s.Program
		folder := k.folderFor(s)
		if folder == "" || len(p.Build)+len(p.Exec)+len(p.Args) > 0 || !p.Kept() {
			k.warn("the solution %s is left out, since the format has no place for one that is %s", s.Name, s.Promise.Label)
			continue
		}
		if k.mayPassInSpiteOf(s) && folder != "partially_accepted" {
			k.warn("a judge may accept %s, which is in %s, since in this format some points are an acceptance", s.Name, folder)
		}
		if p.Dialect != "" {
			k.warn("the package cannot say that the solution %s is %s; the judge will use its own standard or interpreter", s.Name, p.Dialect)
		}
		// One file keeps its name, by which its language is known.
		name, ending := portable(strings.TrimSuffix(s.Name, path.Ext(s.Name))), ""
		if len(p.Files) == 1 {
			ending = path.Ext(p.Main)
		}
		for taken[folder+"/"+name+ending] {
			name += "_"
		}
		name = folder + "/" + name + ending
		taken[name] = true
		dir, files := "submissions/"+name, p.Files
		if len(files) == 1 {
			dir, files = "submissions", []model.ProgramFile{{Name: name, Data: files[0].Data, Executable: files[0].Executable}}
		}
		if err := k.writeFiles(dir, files); err != nil {
			return err
		}
		k.describe(s, name, entries)
	}
	if len(entries) == 0 || k.legacy {
		return nil
	}
	return k.writeYAML("submissions/submissions.yaml", entries)
}

// acceptsSomePoints reports whether a legacy package accepts a solution that passes any one group.
func (k *kattis) acceptsSomePoints() bool {
	return k.legacy && k.scoring != nil && strings.Contains(k.legacyGroup(k.scoring.Groups[0]).GraderFlags, "accept_if")
}

// mayPassInSpiteOf reports whether the package may overlook the failure that a solution promises.
func (k *kattis) mayPassInSpiteOf(s Solution) bool {
	if len(s.Promise.Required) == 0 || k.scoring == nil {
		return false
	}
	neverRun := s.Tally.Total() == 0
	return k.acceptsSomePoints() && (neverRun || s.Tally[model.AC] > 0) || k.wrapped && (neverRun || s.EarnsSome)
}

// folderFor is empty if the format has no folder that promises the same.
func (k *kattis) folderFor(s Solution) string {
	p := s.Promise
	only := func(verdicts ...model.Verdict) bool {
		return len(p.Required) > 0 && !slices.ContainsFunc(p.Required, func(v model.Verdict) bool { return !slices.Contains(verdicts, v) })
	}
	switch {
	case p.Unknown || len(p.Allowed) == 0 || slices.Contains(p.Required, model.JE):
		return ""
	case k.legacy && k.scoring != nil && (p.Partial || s.EarnsSome && k.acceptsSomePoints()):
		return "partially_accepted"
	case len(p.Allowed) == 1:
		return "accepted"
	case only(model.WA):
		return "wrong_answer"
	case only(model.TLE):
		return "time_limit_exceeded"
	case only(model.RE, model.MLE, model.OLE):
		return "run_time_error"
	case k.legacy && len(p.Required) > 0 && s.Tally.Failed() > 0: // the folder of what it does
		return legacyFolderOf(s.Tally)
	case k.legacy:
		return ""
	case len(p.Required) > 0:
		return "rejected"
	case p.Partial:
		return "partially_accepted"
	}
	return "mixed"
}

func legacyFolderOf(tally model.Tally) string {
	switch {
	case tally.Failed() == tally[model.WA]:
		return "wrong_answer"
	case tally.Failed() == tally[model.WA]+tally[model.TLE]:
		return "time_limit_exceeded"
	}
	return "run_time_error"
}

func (k *kattis) describe(s Solution, name string, entries map[string]expectationYAML) {
	p := s.Promise
	if k.legacy {
		if len(p.Rules) > 0 || p.NotForTimeLimit {
			k.warn("the legacy format has only folders, so it promises less of %s", s.Name)
		}
		return
	}
	// A folder's own entry replaces its defaults, which may permit less than was promised.
	folder, permitted := path.Dir(name), verdictNames(p.Allowed)
	shared := entries[folder]
	shared.Permitted = slices.Compact(slices.Sorted(slices.Values(append(shared.Permitted, permitted...))))
	entries[folder] = shared
	entry := expectationYAML{Permitted: permitted, Required: verdictNames(p.Required), Groups: map[string]expectationYAML{}}
	if p.NotForTimeLimit {
		entry.TimeUse = new(false)
	}
	if len(s.Program.Files) > 1 && !program.IsPlain(s.Program) {
		entry.Entrypoint = cmp.Or(s.Program.Entry, s.Program.Main)
	}
	for _, rule := range p.Rules {
		own := expectationYAML{Permitted: verdictNames(rule.Allowed), Required: verdictNames(rule.Required), Score: rule.Points, Message: rule.Message}
		if rule.NotForTimeLimit {
			own.TimeUse = new(false)
		}
		for _, glob := range rule.Cases {
			if _, taken := entry.Groups[glob]; taken {
				k.warn("only the last of what %s promises on %s is written", s.Name, glob)
			}
			entry.Groups[glob] = own
		}
		switch {
		case len(rule.Cases) > 0:
		case len(own.Permitted)+len(own.Required) > 0:
			k.warn("only the first of the verdicts that are required of %s is written", s.Name)
		default:
			entry.Message = cmp.Or(own.Message, entry.Message)
			if own.Score != nil {
				entry.Score = own.Score
			}
		}
	}
	entries[name] = entry
}

func verdictNames(verdicts []model.Verdict) (names []string) {
	for _, v := range verdicts {
		name := v.String()
		if v.Crashed() && v != model.TLE {
			name = "RTE"
		}
		if v != model.JE && !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	return names
}
