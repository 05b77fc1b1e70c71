package export

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"go.yaml.in/yaml/v4"

	"pzl/internal/checker"
	"pzl/internal/points"
	"pzl/internal/text/lazyregexp"
	"pzl/store/model"
)

// leaf is the tests that share a folder, because they share all that the format sets for one.
type leaf struct {
	folder string
	group  model.Group // the one that scores them; zero in a pass-fail package
	worth  model.Worth
	args   []string // for the validator; a 2025-09 package has these by test
	pairs  []int
}

func (l leaf) isPassFail() bool {
	return l.group.Aggregate == model.AllOrNothing || l.group.Aggregate == model.LeastOfParts && l.worth.Given == model.ScoreForbidden
}

// acceptScore is what each test earns in the legacy format, in which all or nothing is the least of equal scores.
func (l leaf) acceptScore() float64 {
	if l.group.Aggregate == model.AllOrNothing && l.group.Max != nil {
		return *l.group.Max
	}
	return l.worth.Points
}

var sampleName = lazyregexp.New(`(?i)^(sample|example)s?($|[^a-z])`)

// countSamples counts the tests at the start that are shown to contestants and earn nothing. One at least stays secret.
func (k *kattis) countSamples() int {
	count := slices.IndexFunc(k.pairs, func(p pair) bool {
		if top, _, _ := strings.Cut(p.Group, "/"); top == "sample" || top == "secret" {
			return top == "secret"
		}
		isSample := p.Sample || sampleName.MatchString(p.Group) || sampleName.MatchString(path.Base(p.Name))
		return !isSample || p.Worth != nil && (p.Worth.Given != model.ScoreIgnored || *cmp.Or(k.groupOf(p).Max, new(0.0)) > 0)
	})
	return max(count, 0)
}

// groupOf is the innermost group of the scoring that holds a test.
func (k *kattis) groupOf(p pair) model.Group {
	for name := p.Group; k.scoring != nil; name = points.ParentOf(name) {
		if at := slices.IndexFunc(k.scoring.Groups, func(g model.Group) bool { return g.Name == name }); at >= 0 {
			return k.scoring.Groups[at]
		} else if name == "" {
			break
		}
	}
	return model.Group{}
}

// secretFolder is where a group's tests go, unless they are samples.
func (k *kattis) secretFolder(group string) string {
	steps := strings.FieldsFunc(group, func(r rune) bool { return r == '/' })
	if len(steps) > 0 && (steps[0] == "secret" || steps[0] == "sample" && k.countSamples() == 0 && len(steps) == 1) {
		steps = steps[1:]
	}
	for i, step := range steps {
		steps[i] = portable(step)
	}
	if k.scoring != nil && !k.legacy { // whose groups do not nest
		return path.Join("data/secret", strings.Join(steps, "-"))
	}
	return path.Join("data/secret", path.Join(steps...))
}

func (k *kattis) findLeaves() (leaves []leaf) {
	samples, folders := k.countSamples(), map[string]string{}
	for i, p := range k.pairs {
		l := leaf{group: k.groupOf(p), worth: *cmp.Or(p.Worth, &model.Worth{})}
		name := p.Group
		if k.scoring != nil {
			name = l.group.Name
		}
		if _, known := folders[name]; !known {
			folders[name] = k.secretFolder(name)
		}
		l.folder = folders[name]
		if i < samples {
			l.folder = "data/sample"
		}
		if k.legacy && (k.deciding().Method == model.CheckKattis || !k.hasValidator()) {
			l.args = p.CheckerArgs
		}
		if l.group.Aggregate == model.AllOrNothing && !k.wrapped { // what each is worth makes no difference
			l.worth = model.Worth{Given: model.ScoreForbidden}
		}
		at := slices.IndexFunc(leaves, func(other leaf) bool {
			return other.folder == l.folder && other.worth == l.worth && slices.Equal(other.args, l.args)
		})
		if at < 0 {
			at, leaves = len(leaves), append(leaves, l)
		}
		leaves[at].pairs = append(leaves[at].pairs, i)
	}
	return leaves
}

func (k *kattis) writeTests() error {
	leaves := k.findLeaves()
	write := k.writeGroups
	if k.legacy {
		write = k.writeLegacyGroups
	}
	if err := write(leaves); err != nil { // which may move leaves to folders of their own
		return err
	}
	stems := k.stemsIn(leaves)
	if err := k.place(stems, ".ans"); err != nil {
		return err
	}
	for _, l := range leaves {
		for _, i := range l.pairs {
			if err := k.writeExtras(stems[i], k.pairs[i], l); err != nil {
				return err
			}
		}
	}
	return nil
}

// stemsIn keeps files' own names, as far as the format's lexicographic order allows.
func (k *kattis) stemsIn(leaves []leaf) []string {
	stems := make([]string, len(k.pairs))
	inOrder := func(name func(i int, folder string) string) bool {
		for _, l := range leaves {
			for _, i := range l.pairs {
				stems[i] = name(i, l.folder)
			}
		}
		return keepOrder(stems, func(a, b string) int { return slices.Compare(strings.Split(a, "/"), strings.Split(b, "/")) })
	}
	switch {
	case inOrder(func(i int, folder string) string { return folder + "/" + k.pairs[i].stem() }):
	case inOrder(func(i int, folder string) string { return folder + "/" + numbered(i, len(stems), k.pairs[i].stem()) }):
	case k.scoring != nil || k.hasLegacyInputFlags() || slices.ContainsFunc(leaves, func(l leaf) bool { return len(l.args) > 0 }):
		k.warn("the tests come in another order, since the format takes them group by group")
	default:
		k.warn("the groups are not in the format's order, so they are kept only in the file names")
		inOrder(func(i int, _ string) string { return "data/secret/" + numbered(i, len(stems), k.pairs[i].flatStem()) })
	}
	return stems
}

type testYAML struct {
	ValidatorArgs []string  `yaml:"output_validator_args,omitempty"`
	Args          []string  `yaml:"args,omitempty"`
	InputArgs     yaml.Node `yaml:"input_validator_args,omitempty"`
}

func (k *kattis) writeExtras(stem string, p pair, l leaf) (err error) {
	switch {
	case p.answered:
	case k.settings.Interactor.Method != model.CheckDefault || k.settings.Checker.Method == model.CheckScorer:
		err = k.writeFile(stem+".ans", nil, 0o666)
	default:
		k.warn("some cases have no answer, which Kattis tools take for an error; pzl bless gives them one")
	}
	if k.legacy {
		if len(p.Args)+len(p.Files) > 0 {
			k.warn("the legacy format cannot give a solution arguments or files")
		}
		return err
	}
	own := testYAML{Args: p.Args}
	if k.deciding().Method != model.CheckKattis && k.hasValidator() {
		p.CheckerArgs = nil
	}
	if extra := slices.Concat(p.CheckerArgs, k.worthFlags(l)); len(extra) > 0 { // a test's own list replaces its group's
		own.ValidatorArgs = k.withFlags(extra)
	}
	return cmp.Or(err, k.writeTestYAML(stem, own, p.File), k.writeFiles(stem+".files", p.Files))
}

// withFlags is all that the output validator gets for a test that adds some arguments.
func (k *kattis) withFlags(added []string) []string {
	if k.hasValidator() {
		return slices.Concat(k.flags, added)
	}
	return checker.WithLaterFlagsWinning(slices.Concat(k.flags, added))
}

// writeTestYAML adds the input validators' arguments, and writes nothing for a test that has no settings.
func (k *kattis) writeTestYAML(stem string, own testYAML, input model.File) (err error) {
	own.InputArgs, err = k.inputArgsYAML(input)
	if err != nil || len(own.Args)+len(own.ValidatorArgs) == 0 && own.InputArgs.IsZero() {
		return err
	}
	return k.writeYAML(stem+".yaml", own)
}

// setApart gives each of the leaves that would share a folder one of its own, by adding a separator and a number.
func setApart(leaves []leaf, separator string) {
	count, seen := map[string]int{}, map[string]int{}
	for _, l := range leaves {
		count[l.folder]++
	}
	for i, l := range leaves {
		if count[l.folder] > 1 && l.folder != "data/sample" {
			seen[l.folder]++
			leaves[i].folder += fmt.Sprintf("%s%0*d", separator, len(fmt.Sprint(count[l.folder])), seen[l.folder])
		}
	}
}
