package export_test

import (
	"bytes"
	"fmt"
	"io"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"pzl/engine"
	"pzl/engine/registry"
	"pzl/importer"
	"pzl/internal/export"
	"pzl/store/model"
)

var layouts = []export.Layout{export.OJ, export.Kattis}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

type testCase struct {
	input, answer string
	answered      bool
}

type testFile struct {
	model.File
	cases []testCase
}

// set is a model.CaseSink that can be played back into another.
type set struct {
	kind     string
	settings model.Settings
	files    []testFile
}

func (s *set) File(file model.File) error {
	s.files = append(s.files, testFile{File: file})
	return nil
}

func (s *set) add(c testCase) {
	last := &s.files[len(s.files)-1]
	last.cases = append(last.cases, c)
}

func (s *set) Case(c *model.Case) error {
	added := testCase{input: string(c.Input.Bytes), answered: c.HasAnswer}
	if c.HasAnswer {
		added.answer = string(c.Answer.Bytes)
	}
	s.add(added)
	return nil
}

func (s *set) WholeFile(input, answer io.Reader) error {
	var in, out strings.Builder
	_, err := io.Copy(&in, input)
	if err == nil && answer != nil {
		_, err = io.Copy(&out, answer)
	}
	s.add(testCase{in.String(), out.String(), answer != nil})
	return err
}

func (s *set) cases() (all []testCase) {
	for _, f := range s.files {
		all = append(all, f.cases...)
	}
	return all
}

func read(t *testing.T, path string, o importer.Options) *set {
	t.Helper()
	p, err := importer.Open(t.Context(), path, o)
	must(t, err)
	defer p.Close()
	s := &set{kind: p.Kind, settings: p.Settings}
	_, err = p.Read(t.Context(), s)
	must(t, err)
	return s
}

func (s *set) export(t *testing.T, layout export.Layout) (dir, warnings string) {
	t.Helper()
	kind, err := registry.Find(s.kind)
	must(t, err)
	dir = filepath.Join(t.TempDir(), "new", "export")
	w, err := export.New(dir, layout, kind, "set", s.settings)
	must(t, err)
	defer w.Abort()
	for _, f := range s.files {
		must(t, w.File(f.File))
		for _, c := range f.cases {
			switch {
			case s.kind != "generic":
				must(t, w.Case(&model.Case{Input: model.Content{Bytes: []byte(c.input)}, Answer: model.Content{Bytes: []byte(c.answer)}, HasAnswer: c.answered}))
			case c.answered:
				must(t, w.WholeFile(strings.NewReader(c.input), strings.NewReader(c.answer)))
			default:
				must(t, w.WholeFile(strings.NewReader(c.input), nil))
			}
		}
	}
	must(t, w.Close())
	return dir, strings.Join(w.Warnings(), "\n")
}

func (s *set) roundTrip(t *testing.T, layout export.Layout) (back *set, files, warnings string) {
	t.Helper()
	dir, warnings := s.export(t, layout)
	back = read(t, dir, importer.Options{})
	var names []string
	must(t, fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			names = append(names, name)
		}
		return err
	}))
	if back.kind != s.kind || !slices.Equal(back.cases(), s.cases()) {
		t.Fatalf("%s, as %v: %s %v came back as %s %v", layout, names, s.kind, s.cases(), back.kind, back.cases())
	}
	return back, strings.Join(names, " "), warnings
}

// generic makes a set of files given as "name" or "group:name".
func generic(names ...string) *set {
	s := &set{kind: "generic"}
	for i, name := range names {
		file := model.File{Name: name}
		if group, name, ok := strings.Cut(name, ":"); ok {
			file = model.File{Name: name, Group: group}
		}
		s.files = append(s.files, testFile{file, []testCase{{fmt.Sprintf("in\xff %d\r\n", i), fmt.Sprintf("out %d", i), true}}})
	}
	return s
}

func TestNames(t *testing.T) {
	for _, c := range []struct {
		set        *set
		oj, kattis string
	}{
		{generic("in/2.txt", "in/10.txt"), "10.in 2.in", "secret/1-2.in secret/2-10.in"},
		{generic("10.in", "2.in"), "1-10.in 2-2.in", "secret/10.in secret/2.in"},
		{generic("A.in", "a.in"), "1-A.in 2-a.in", "secret/1-A.in secret/2-a.in"},
		{generic("sample:1.in", "g1:1.in"), "1-sample-1.in 2-g1-1.in", "sample/1.in secret/g1/1.in"},
		{generic("g2:1.in", "g10:1.in"), "g10-1.in g2-1.in", "secret/1-g2-1.in secret/2-g10-1.in"},
		{generic("../..:../ª $.in"), "case.in", "secret/case/case/case.in"},
	} {
		for layout, want := range map[export.Layout]string{export.OJ: c.oj, export.Kattis: c.kattis} {
			_, files, _ := c.set.roundTrip(t, layout)
			inputs := slices.DeleteFunc(strings.Fields(strings.ReplaceAll(files, "data/", "")), func(name string) bool { return !strings.HasSuffix(name, ".in") })
			if got := strings.Join(inputs, " "); got != want {
				t.Errorf("%s: got %s, want %s", layout, got, want)
			}
		}
	}
}

func TestAnyNamesComeBackInOrder(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	parts := strings.Fields("1 2 01 10 a A i o in out ok _ - . txt README sample secret cpp files yaml")
	word := func() (w string) {
		for range 1 + random.IntN(3) {
			w += parts[random.IntN(len(parts))]
		}
		return w
	}
	for range 150 {
		var names []string
		for range 1 + random.IntN(5) {
			names = append(names, []string{"", "", word() + ":"}[random.IntN(3)]+word())
		}
		slices.Sort(names)
		s := generic(names...)
		for _, f := range s.files {
			if random.IntN(3) == 0 {
				f.cases[0].answer, f.cases[0].answered = "", false
			}
		}
		for _, layout := range layouts {
			s.roundTrip(t, layout)
		}
	}
}

func TestEveryPuzzleComesBack(t *testing.T) {
	for _, kind := range registry.All() {
		puzzle, ok := kind.(engine.Puzzle)
		if !ok {
			continue
		}
		for _, order := range append([]string{""}, puzzle.Traits().Orders...) {
			var input, answers bytes.Buffer
			must(t, puzzle.Generate(&input, engine.GenOptions{Count: 4, Seed: 1, Order: order}))
			must(t, puzzle.Filter(t.Context(), 1, engine.Source{Input: bytes.NewReader(input.Bytes()), Warn: func(string) {}}, &answers))
			answerFile := filepath.Join(t.TempDir(), "answers")
			must(t, os.WriteFile(answerFile, answers.Bytes(), 0o666))
			s := read(t, "-", importer.Options{Stdin: &input, Answers: answerFile, Kind: kind.Name()})
			for _, layout := range layouts {
				if back, _, _ := s.roundTrip(t, layout); len(back.files) != 1 || back.files[0].Order != s.files[0].Order {
					t.Errorf("%s came back as %+v", kind.Name(), back.files)
				}
			}
			s.files[0].cases[1].answer, s.files[0].cases[1].answered = "", false
			for _, layout := range layouts {
				if _, _, warnings := s.roundTrip(t, layout); !strings.Contains(warnings, "in parts") {
					t.Errorf("%s: warnings %q", kind.Name(), warnings)
				}
			}
		}
	}
}

func TestKindIsStatedOnlyWhereFilesHideIt(t *testing.T) {
	queenText := []testCase{{"4 4 6 2\n3 5 3 5\n5 5 4 3\n0 0 0 0\n", "1\n0\n2\n", true}}
	queens := &set{kind: "queen", files: []testFile{{model.File{Name: "q.in"}, []testCase{{"4 4 6 2", "1", true}, {"3 5 3 5", "0", true}, {"5 5 4 3", "2", true}}}}}
	dir, _ := queens.export(t, export.OJ)
	if got := read(t, dir, importer.Options{Kind: "generic"}).cases(); !slices.Equal(got, queenText) {
		t.Errorf("the judge files are %v", got)
	}
	lookalike := &set{kind: "generic", files: []testFile{{model.File{Name: "q.in"}, queenText}}}
	for s, want := range map[*set]string{queens: "q.in q.out", lookalike: ".pzl-kind q.in q.out"} {
		if _, files, _ := s.roundTrip(t, export.OJ); files != want {
			t.Errorf("%s: got %s, want %s", s.kind, files, want)
		}
	}

	const eitherOrder = "3 4\n2 1 2 2\n2 3 1 2\n1 3 2 3\n1 2 1 3\n"
	read(t, "-", importer.Options{Stdin: strings.NewReader(eitherOrder), Kind: "crush", Order: "move-first"}).roundTrip(t, export.OJ)
}

func TestKattisCarriesSettings(t *testing.T) {
	validator := &model.Program{Language: "c", Main: "v.c", Files: []model.ProgramFile{{Name: "v.c", Data: []byte("int main() { return 42; }\n")}}}
	tokens := func(args ...string) model.Checker { return model.Checker{Method: model.CheckTokens, Args: args} }
	for _, c := range []struct {
		checker, want model.Checker
		warning       string
	}{
		{model.Checker{}, model.Checker{}, ""},
		{tokens("float_tolerance", "1e-6"), tokens("float_tolerance", "1e-6"), ""},
		{model.Checker{Method: model.CheckExact}, tokens("case_sensitive", "space_change_sensitive"), ""},
		{model.Checker{Method: model.CheckStock, Args: []string{"rcmp4"}}, tokens("float_tolerance", "1e-4"), "not the same"},
		{model.Checker{Method: model.CheckKattis, Program: validator, Args: []string{"a b"}},
			model.Checker{Method: model.CheckKattis, Program: validator, Args: []string{"a b"}}, ""},
		{model.Checker{Method: model.CheckTestlib, Program: &model.Program{Exec: []string{"check"}}}, model.Checker{Method: model.CheckMissing}, "cannot be written"},
	} {
		s := generic("1.in")
		s.settings = model.Settings{Title: "A: \"b\" #1", Checker: c.checker, Limits: model.Limits{Time: 2500 * time.Millisecond, MemoryMB: 64, OutputMB: 2}}
		back, _, warnings := s.roundTrip(t, export.Kattis)
		got := back.settings
		got.Checker.Reason = ""
		if got.Title != s.settings.Title || got.Limits != s.settings.Limits || !reflect.DeepEqual(got.Checker, c.want) {
			t.Errorf("%+v came back as %+v", s.settings, got)
		}
		if !strings.Contains(warnings, c.warning) || c.warning == "" && warnings != "" {
			t.Errorf("%s: warnings %q, want %q", c.checker.Method, warnings, c.warning)
		}
		if _, _, warnings := s.roundTrip(t, export.OJ); !strings.Contains(warnings, "limits") {
			t.Errorf("loose pairs: warnings %q", warnings)
		}
	}
}

func TestKattisCarriesFlagsOfOneCase(t *testing.T) {
	s := generic("1.in", "2.in")
	s.settings.Checker = model.Checker{Method: model.CheckTokens, Args: []string{"case_sensitive"}}
	s.files[1].CheckerArgs = []string{"float_tolerance", "1"}
	back, _, _ := s.roundTrip(t, export.Kattis)
	got := fmt.Sprint(back.settings.Checker.Args, back.files[0].CheckerArgs, back.files[1].CheckerArgs)
	if want := "[] [case_sensitive] [case_sensitive float_tolerance 1]"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestRefusalsAndAbort(t *testing.T) {
	parent := t.TempDir()
	dir := filepath.Join(parent, "export")
	w, err := export.New(dir, export.OJ, registry.Generic(), "set", model.Settings{})
	must(t, err)
	must(t, w.File(model.File{Name: "1.in"}))
	must(t, w.WholeFile(strings.NewReader("x"), nil))
	if _, err := export.New(parent, export.OJ, registry.Generic(), "set", model.Settings{}); !model.IsInput(err) {
		t.Errorf("a folder that is not empty gave %v", err)
	}
	w.Abort()
	if left, err := os.ReadDir(parent); err != nil || len(left) > 0 {
		t.Errorf("Abort left %v, %v", left, err)
	}
	if _, err := export.ParseLayout("katis"); !model.IsInput(err) || !strings.Contains(err.Error(), "kattis") {
		t.Errorf("an unknown layout gave %v", err)
	}
}
