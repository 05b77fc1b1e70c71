package export

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"pzl/store/model"
)

// testdataYAML is a legacy testdata.yaml. A scored folder states every key, since it would inherit any other.
type testdataYAML struct {
	OnReject    string   `yaml:"on_reject,omitempty"`
	Grading     string   `yaml:"grading,omitempty"`
	GraderFlags string   `yaml:"grader_flags,omitempty"`
	AcceptScore *float64 `yaml:"accept_score,omitempty"`
	RejectScore *float64 `yaml:"reject_score,omitempty"`
	Range       string   `yaml:"range,omitempty"`
	Flags       *string  `yaml:"output_validator_flags,omitempty"`
	InputFlags  *string  `yaml:"input_validator_flags,omitempty"`
}

func (k *kattis) writeLegacyGroups(leaves []leaf) error {
	folders := map[string]*testdataYAML{}
	if k.scoring != nil {
		k.describeScoring(leaves, folders)
	}
	setApart(leaves, "/part")
	hasFlags := slices.ContainsFunc(leaves, func(l leaf) bool { return len(l.args)+len(k.worthFlags(l)) > 0 })
	for _, l := range leaves {
		own := cmp.Or(folders[l.folder], &testdataYAML{})
		if k.scoring != nil {
			if folders[l.folder] == nil {
				*own = *k.legacyGroup(l.group)
				own.Range = "-inf +inf"
			}
			own.AcceptScore = new(l.acceptScore())
		}
		if hasFlags {
			own.Flags = new(k.legacyFlags(slices.Concat(l.args, k.worthFlags(l))))
			k.warn("DOMjudge reads no testdata.yaml, and so not the validator's flags for single groups")
		}
		if k.hasLegacyInputFlags() {
			own.InputFlags = new(k.legacyInputFlags(l))
		}
		if *own != (testdataYAML{}) {
			folders[l.folder] = own
		}
	}
	for folder, data := range folders {
		if err := k.writeYAML(folder+"/testdata.yaml", data); err != nil {
			return err
		}
	}
	if k.scoring != nil && k.scoring.Grader != nil {
		return k.writeFiles("graders/grader", k.scoring.Grader.Files)
	}
	return nil
}

func (k *kattis) describeScoring(leaves []leaf, folders map[string]*testdataYAML) {
	root := k.scoring.Groups[0]
	// A set that has no secret of its own is all in that folder, where the root's way of counting then holds.
	folders["data"], folders["data/secret"] = k.legacyGroup(root), k.legacyGroup(root)
	for _, group := range k.scoring.Groups[1:] {
		folder := k.secretFolder(group.Name)
		if group.Name == "sample" && k.countSamples() > 0 {
			folder = "data/sample"
		}
		holdsTests := slices.ContainsFunc(leaves, func(l leaf) bool { return l.folder == folder || strings.HasPrefix(l.folder, folder+"/") })
		if holdsTests && (group.Name != "sample" || folder == "data/sample") {
			folders[folder] = k.legacyGroup(group)
		}
		if len(group.Requires) > 0 {
			k.warn("the legacy format has no dependencies, so %s counts even where %s fails", group.Name, strings.Join(group.Requires, " or "))
		}
	}
	if !slices.ContainsFunc(leaves, func(l leaf) bool { return path.Base(l.folder) == "sample" && l.worth.Given != model.ScoreIgnored }) {
		folders["data"].GraderFlags += " ignore_sample"
	}
}

func (k *kattis) legacyGroup(g model.Group) *testdataYAML {
	data := &testdataYAML{OnReject: "continue", Grading: "default", RejectScore: &g.FailedPoints, Range: "-inf +inf"}
	if g.StopAtFailure {
		data.OnReject = "break"
	}
	if g.Max != nil {
		data.Range = fmt.Sprintf("-inf %g", *g.Max)
	}
	flags := []string{string(g.Aggregate), string(g.Verdict)}
	if g.Aggregate == model.AllOrNothing {
		flags[0] = string(model.LeastOfParts)
	}
	// The legacy format shows no points for a solution that is not accepted, as the other formats do.
	fromElsewhere := k.scoring.Bounded && slices.ContainsFunc(k.pairs, func(p pair) bool { return p.Worth.Capped }) ||
		slices.ContainsFunc(k.scoring.Groups, func(g model.Group) bool { return g.Aggregate == model.AllOrNothing })
	if g.AcceptIfAny || fromElsewhere && g.Aggregate == model.SumOfParts {
		flags = append(flags, "accept_if_any_accepted")
	}
	if g.AskGrader {
		data.Grading, flags = "custom", g.GraderArgs
	}
	data.GraderFlags = strings.Join(strings.Fields(strings.Join(flags, " ")), " ")
	return data
}
