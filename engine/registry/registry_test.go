package registry_test

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"pzl/engine"
	"pzl/engine/crush"
	"pzl/engine/internal/kindtest"
	"pzl/engine/queen"
	"pzl/engine/registry"
	"pzl/store/model"
)

func TestFind(t *testing.T) {
	for _, kind := range registry.All() {
		if found, err := registry.Find(kind.Name()); err != nil || found.Name() != kind.Name() {
			t.Errorf("%s: %v", kind.Name(), err)
		}
	}
	if _, err := registry.Find("quen"); !errors.Is(err, model.ErrUnknown) || !strings.Contains(err.Error(), "did you mean queen") {
		t.Errorf("got %v", err)
	}
}

func TestHotPathDoesNotAllocate(t *testing.T) {
	const cases = 1000
	for _, kind := range []engine.Puzzle{queen.Kind, crush.Kind} {
		for version := 1; version <= 2; version++ {
			if allocs := testing.AllocsPerRun(cases-1, kindtest.HotPath(t, kind, version, cases)); allocs != 0 {
				t.Errorf("%s@%d allocates %v times a case", kind.Name(), version, allocs)
			}
		}
	}
}

// recognize names every kind that claims a file.
func recognize(input, answers string, limit int) string {
	sample := engine.Sample{Input: []byte(input[:min(len(input), limit)]), Cut: max(len(input), len(answers)) > limit}
	if answers != "" {
		sample.Answer = []byte(answers[:min(len(answers), limit)])
	}
	var names []string
	for _, kind := range registry.All() {
		if puzzle, ok := kind.(engine.Puzzle); ok && puzzle.Recognize([]engine.Sample{sample}) {
			names = append(names, kind.Name())
		}
	}
	return strings.Join(names, " ")
}

const sampleSize = 64 << 10

func TestRecognizeSmallFiles(t *testing.T) {
	for _, c := range []struct{ input, answers, want string }{
		{"4 4 6 2/0 0 0 0", "", "queen"},
		{"4 4 6 2/0 0 0 0", "2", "queen"},
		{"4 4 6 2/3 5 3 5/5 5 4 3", "1/0/2", "queen"},
		{"4 4 6 9/3 5 3 5/5 5 4 3/0 0 0 0", "1/0/2", "queen"},
		{"4 4 6 2/3 5 3 5/5 5 4 3/0 0 0 0", "1/7/2", "queen"},
		{"3 4/2 1 2 2/2 3 1 2/1 3 2 3/1 2 1 3", "", "crush"},
		{"3 4/3 4 3 3/3 4 1 4/4 1 4 4/2 0 2 1", "60", "crush"},
		{"3 4/3 4 3 3/3 4 9 4/4 1 4 4/2 0 2 1", "120", "crush"},
		{"1 2 3 4", "", ""},
		{"1 2 3 4", "10", ""},
		{"1 2 3 4", "1", ""},
		{"1 2 3 4/0 0 0 0", "10", ""},
		{"1 2 3 4/5 6 7 8/1 1 1 1/0 0 0 0", "10/26/4", ""},
		{"1 1 1 1/0 0 0 0/1 0 1 0", "", ""},
		{"1 1 2 3/1 1 8 8/1 1 1 2/4 4 4 4/0 0 0 0", "1/6/3/0", ""},
		{"3 3/1 2 3/3 4 5/1 2 3/0 0 0 1", "3", ""},
		{"3 3/1 2 3/3 4 5/1 2 3", "24", ""},
	} {
		if got := recognize(kindtest.Lines(c.input), kindtest.Lines(c.answers), sampleSize); got != c.want {
			t.Errorf("%s with answers %q is %q, want %q", c.input, c.answers, got, c.want)
		}
	}
}

func checkRecognized(t *testing.T, want, input, answers string) {
	t.Helper()
	_, laterAnswers, _ := strings.Cut(answers, "\n")
	for name, files := range map[string][2]string{
		"as it is":          {input, answers},
		"an answer edited":  {input, "7\n" + laterAnswers},
		"an answer lost":    {input, laterAnswers},
		"no answers":        {input, ""},
		"first case broken": {"x" + input, answers},
		"broken, alone":     {"x" + input, ""},
		"UTF-16":            {kindtest.Spellings(strings.ReplaceAll(input, "\r", ""))["UTF-16 LE"], answers},
	} {
		if got := recognize(files[0], files[1], sampleSize); got != want {
			t.Errorf("%s, %s: recognised as %q", want, name, got)
		}
	}
}

func TestRecognizeGeneratedFiles(t *testing.T) {
	for _, kind := range []engine.Puzzle{queen.Kind, crush.Kind} {
		for _, count := range []int64{20, 9000} {
			input := kindtest.Generate(t, kind, engine.GenOptions{Count: count})
			var answers strings.Builder
			if err := kind.Filter(t.Context(), 2, kindtest.Source(input, ""), &answers); err != nil {
				t.Fatal(err)
			}
			checkRecognized(t, kind.Name(), input, answers.String())
		}
	}
}

const outsideData = "../../../shared/data"

func readOutside(t *testing.T, name string) string {
	t.Helper()
	text, err := os.ReadFile(filepath.Join(outsideData, name))
	if errors.Is(err, fs.ErrNotExist) {
		t.Skip("the judge data, which is other people's, is not beside the project")
	}
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func TestJudgeData(t *testing.T) {
	for kind, names := range map[engine.Puzzle][2]string{
		queen.Kind: {"queen/11494.in", "queen/11494.out"},
		crush.Kind: {"crush/in/crush.in", "crush/out/crush.out"},
	} {
		input, answers := readOutside(t, names[0]), readOutside(t, names[1])
		if got := kindtest.Solve(t, kind, input, ""); got != strings.Join(strings.Fields(answers), "\n")+"\n" {
			t.Errorf("%s differs from the judge's answers", kind.Name())
		}
		checkRecognized(t, kind.Name(), input, answers)
	}
}

func TestOtherProblemsStayGeneric(t *testing.T) {
	readOutside(t, "README.md")
	for _, folder := range []string{"layouts", "kattis", "polygon", "boca"} {
		err := fs.WalkDir(os.DirFS(outsideData), folder, func(name string, entry fs.DirEntry, err error) error {
			if err != nil || entry.IsDir() {
				return err
			}
			for _, answers := range []string{"", "0", "1", "60"} {
				if got := recognize(readOutside(t, name), answers, sampleSize); got != "" {
					t.Errorf("%s with answers %q is taken for %s", name, answers, got)
				}
			}
			return nil
		})
		if err != nil {
			t.Fatal(err)
		}
	}
}
