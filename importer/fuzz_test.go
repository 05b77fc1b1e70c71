package importer

import (
	"io/fs"
	"slices"
	"strings"
	"testing"

	"pzl/store/model"
)

// inArchive lays files out in memory, which is much quicker to fuzz than a disk.
func (files tree) inArchive() (*node, error) {
	a := &archive{root: &node{mode: fs.ModeDir, archived: true, shown: "p", limit: minExpansion}, allowance: &allowance{limit: minExpansion}}
	for _, e := range files.entries("") {
		n, err := a.place(e.name, 0, uint64(len(e.content)))
		if err != nil {
			return nil, err
		}
		n.content = inMemory("", e.content).content
	}
	return a.root, nil
}

// checkOpen asks that anything either is refused as bad input, or opens with sane settings and can be read.
func checkOpen(t *testing.T, files tree, o Options) *Problem {
	var p *Problem
	op, err := newOpener(o)
	if err == nil {
		var root *node
		root, err = files.inArchive()
		if err == nil {
			p, err = op.openFolder(t.Context(), root, nil)
		}
	}
	if err == nil {
		if l := p.Settings.Limits; l.Time < 0 || l.MemoryMB < 0 || l.OutputMB < 0 {
			t.Errorf("limits %+v", l)
		}
		p.Solutions()
		_, err = p.Read(t.Context(), &recorder{})
		must(t, p.Close())
	}
	if err != nil && !model.IsInput(err) {
		t.Errorf("not an input error: %v", err)
	}
	return p
}

func fuzzFile(f *testing.F, files tree, names ...string) {
	for i, name := range names {
		f.Add(uint8(i), files[name])
	}
	f.Fuzz(func(t *testing.T, which uint8, content string) {
		checkOpen(t, files.with(tree{names[int(which)%len(names)]: content}), Options{})
	})
}

func FuzzKattis(f *testing.F) {
	fuzzFile(f, kattisPackage("name: {en: A}\ntype: [scoring]\nlimits: {memory: 5}\nconstants: {e: &x 1, f: *x}", tree{
		"data/secret/test_group.yaml": "output_validator_args: [float_tolerance, '{{e}}']", domjudgeConfig: "timelimit='2'",
		submissionsConfig: "'{accepted,x}/*': {permitted: [AC, RTE]}", "submissions/accepted/a.c": cProgram,
	}), kattisConfig, "data/secret/test_group.yaml", domjudgeConfig, submissionsConfig)
}

func FuzzVetting(f *testing.F) {
	const group, example = "data/test_group.yaml", "data/valid_output/1.yaml"
	fuzzFile(f, kattisPackage("limits: {time_multiplier: 2, time_multipliers: {ac_to_time_limit: 3}}", tree{
		group: "input_validator_args: {v: [a], w.c: b}", example: "input_validator_flags: {name: v, flags: a}\noutput_validator_args: [x]",
		"input_validators/v.c": cProgram,
	}).with(namedFiles("data/valid_output/1.in data/valid_output/1.ans data/valid_output/1.out")), kattisConfig, group, example)
}

func FuzzPolygon(f *testing.F) { fuzzFile(f, polygonPackage("", ""), polygonConfig) }

func FuzzBOCA(f *testing.F) { fuzzFile(f, bocaPackage(nil), bocaConfig, "limits/cpp", "compare/cpp") }

func FuzzLibraryChecker(f *testing.F) {
	fuzzFile(f, libraryCheckerPackage(libraryCheckerTOML), libraryCheckerConfig)
}

func FuzzCompanion(f *testing.F) { fuzzFile(f, tree{"a.json": companionJSON}, "a.json") }

func FuzzArchive(f *testing.F) {
	entries := namedFiles("in/1 out/1").with(tree{"in/2": "-> 1"}).entries("")
	f.Add("a.zip", zipped(f, entries))
	f.Add("a.tgz", tarred(f, entries))
	f.Fuzz(func(t *testing.T, name, content string) { checkOpen(t, tree{name: content}, Options{}) })
}

func FuzzPairing(f *testing.F) {
	f.Add("in/1_in.txt out/1_out.txt in/2_in.txt", "", "")
	f.Add("I.1 O.1 01 01.a sub1/a.in sub1/a.cor", "", "")
	f.Add("x/1.q y/1.r", "x/*.q", "**/?.[r-s]")
	f.Fuzz(func(t *testing.T, names, inputGlob, answerGlob string) {
		p := checkOpen(t, namedFiles(names), Options{InputGlob: inputGlob, AnswerGlob: answerGlob})
		if p == nil || p.Settings.Format != "" {
			return
		}
		var used []string
		for _, file := range p.Files {
			for _, name := range []string{file.Name, file.AnswerName} {
				if name != "" && slices.Contains(used, name) {
					t.Errorf("%s is used twice in %s", name, strings.Join(used, " "))
				}
				used = append(used, name)
			}
		}
	})
}
