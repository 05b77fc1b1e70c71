package export

import (
	"cmp"
	"math"
	"path"
	"slices"
	"strings"

	"pzl/store/model"
)

// groupYAML is a 2025-09 test_group.yaml.
type groupYAML struct {
	MaxScore    *score   `yaml:"max_score,omitempty"`
	Aggregation string   `yaml:"score_aggregation,omitempty"`
	RequirePass []string `yaml:"require_pass,omitempty"`
	Args        []string `yaml:"output_validator_args,omitempty"`
}

// score is infinite where it is unbounded.
type score float64

func (s score) MarshalYAML() (any, error) {
	if math.IsInf(float64(s), 0) {
		return "unbounded", nil
	}
	return math.Round(float64(s)*1e6) / 1e6, nil
}

// writeGroups describes each folder in the 2025-09 format.
func (k *kattis) writeGroups(leaves []leaf) error {
	groups := map[string]*groupYAML{"data/secret": {}}
	if k.scoring != nil {
		k.scoreGroups(leaves, groups)
	}
	for _, l := range leaves {
		// A folder directly in secret is a group only if it has this file.
		if top := path.Join(strings.Split(l.folder, "/")[:min(3, strings.Count(l.folder, "/")+1)]...); groups[top] == nil && k.keepsGroups(leaves) {
			groups[top] = &groupYAML{}
		} else if l.folder == "data/sample" {
			groups[l.folder] = &groupYAML{}
		}
	}
	for folder, group := range groups {
		if path.Dir(folder) == "data" {
			group.Args = k.flags
		}
		if err := k.writeYAML(folder+"/test_group.yaml", group); err != nil {
			return err
		}
	}
	return nil
}

// keepsGroups reports whether secret is to hold groups, in which case it may hold no tests of its own.
func (k *kattis) keepsGroups(leaves []leaf) bool {
	folders := make([]string, len(leaves))
	for i, l := range leaves {
		folders[i] = l.folder
		if slices.Max(l.pairs)-l.pairs[0] >= len(l.pairs) {
			return false
		}
	}
	return !slices.Contains(folders, "data/secret") && slices.IsSorted(folders)
}

func (k *kattis) scoreGroups(leaves []leaf, groups map[string]*groupYAML) {
	secret := slices.DeleteFunc(slices.Clone(leaves), func(l leaf) bool { return l.folder == "data/sample" })
	for i := range leaves {
		if leaves[i].folder == "data/secret" && len(secret) > 1 {
			leaves[i].folder += "/other"
		}
		if l := leaves[i]; l.folder == "data/sample" && l.worth.Given != model.ScoreIgnored {
			k.warn("samples earn no points in the 2025-09 format")
		}
	}
	if k.scoring.Grader != nil {
		k.warn("the 2025-09 format has no graders, so it gives other points than the set's own grader does; the legacy one has")
	}
	k.splitByWorth(leaves)
	var total score
	for _, l := range leaves {
		if l.folder == "data/sample" || groups[l.folder] != nil && groups[l.folder].MaxScore != nil {
			continue
		}
		group := k.scoreOf(l)
		for _, name := range l.group.Requires {
			group.RequirePass = append(group.RequirePass, k.required(name, l, leaves)...)
		}
		groups[l.folder], total = group, total+*group.MaxScore
	}
	if groups["data/secret"].MaxScore != nil {
		return
	}
	groups["data/secret"] = &groupYAML{MaxScore: &total, Aggregation: "sum"}
	for _, above := range k.scoring.Groups {
		holdsGroups := slices.ContainsFunc(k.scoring.Groups[1:], func(g model.Group) bool { return g.Parent == above.Name && !g.Ignored && g.Name != "secret" })
		if holdsGroups && above.Name == "secret" && above.Aggregate != model.MeanOfParts && above.Aggregate != model.MostOfParts && above.Max != nil {
			groups["data/secret"] = &groupYAML{MaxScore: new(score(*above.Max)), Aggregation: string(above.Aggregate)}
		} else if holdsGroups && above.Aggregate != model.SumOfParts || holdsGroups && above.StopAtFailure {
			k.warn("the 2025-09 format adds up the groups' points, which is not how this set works them out")
		}
	}
}

// splitByWorth makes several groups of one whose tests differ in worth, since the format shares a group's points out evenly.
func (k *kattis) splitByWorth(leaves []leaf) {
	var summed []leaf
	for _, l := range leaves {
		if !l.isPassFail() {
			summed = append(summed, l)
		}
	}
	setApart(summed, "-")
	for i := range leaves {
		if !leaves[i].isPassFail() {
			leaves[i], summed = summed[0], summed[1:]
		}
	}
}

func (k *kattis) scoreOf(l leaf) *groupYAML {
	most, aggregate := l.acceptScore(), l.group.Aggregate
	switch {
	case l.isPassFail():
		aggregate = model.AllOrNothing
	case aggregate != model.LeastOfParts:
		if aggregate != model.SumOfParts || l.group.StopAtFailure || l.group.FailedPoints != 0 {
			k.warn("the 2025-09 format adds up the points of %s, which is not how this set works them out", cmp.Or(l.group.Name, "the tests"))
		}
		most, aggregate = most*float64(len(l.pairs)), model.SumOfParts
	}
	if l.worth.Given == model.ScoreRequired || l.worth.Given == model.ScoreOptional && !l.worth.Capped {
		most = math.Inf(1)
	} else if math.Abs(most-math.Round(most)) > 1e-6 {
		k.warn("the format wants a whole number for max_score, and %s has %g", l.folder, most)
	}
	return &groupYAML{MaxScore: new(score(most)), Aggregation: string(aggregate)}
}

// required gives the folders of a group that another depends on. The format allows only samples and earlier pass-fail groups.
func (k *kattis) required(name string, by leaf, leaves []leaf) (folders []string) {
	for _, l := range leaves {
		folder := strings.TrimPrefix(l.folder, "data/")
		switch {
		case l.group.Name != name || slices.Contains(folders, folder):
		case l.folder == "data/sample" || l.isPassFail() && l.folder < by.folder:
			folders = append(folders, folder)
		default:
			k.warn("%s no longer depends on %s, since the format allows that only of an earlier pass-fail group", by.group.Name, name)
		}
	}
	return folders
}
