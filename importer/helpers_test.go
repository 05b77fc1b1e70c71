package importer

import (
	"cmp"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"pzl/store/model"
)

// tree maps slash paths to contents. A content of "-> target" makes a link.
type tree map[string]string

// namedFiles each hold their own name, so that a case shows where its bytes came from.
func namedFiles(names string) tree {
	files := tree{}
	for name := range strings.FieldsSeq(names) {
		files[name] = "file " + name + "\n"
	}
	return files
}

func (files tree) with(more tree) tree {
	all := tree{}
	maps.Copy(all, files)
	maps.Copy(all, more)
	return all
}

func (files tree) write(t testing.TB) string {
	t.Helper()
	dir := filepath.Join(t.TempDir(), "problem")
	must(t, os.Mkdir(dir, 0o777))
	for name, content := range files {
		target := filepath.Join(dir, filepath.FromSlash(name))
		must(t, os.MkdirAll(filepath.Dir(target), 0o777))
		if link, ok := strings.CutPrefix(content, "-> "); ok {
			if err := os.Symlink(link, target); err != nil {
				t.Skipf("no links here: %v", err)
			}
			continue
		}
		must(t, os.WriteFile(target, []byte(content), 0o666))
	}
	return dir
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

type recordedCase struct {
	file          model.File
	line          int64
	input, answer string
}

type recorder struct {
	file  model.File
	cases []recordedCase
}

func (r *recorder) File(file model.File) error {
	r.file = file
	return nil
}

func (r *recorder) Case(c *model.Case) error {
	r.cases = append(r.cases, recordedCase{r.file, c.Line, string(c.Input.Bytes), string(c.Answer.Bytes)})
	return nil
}

func (r *recorder) WholeFile(input, answer io.Reader) error {
	in, err := io.ReadAll(input)
	var out []byte
	if err == nil && answer != nil {
		out, err = io.ReadAll(answer)
	}
	r.cases = append(r.cases, recordedCase{r.file, 1, string(in), string(out)})
	return err
}

// imported is a problem that has been opened and read.
type imported struct {
	*Problem
	recorder
	summary  Summary
	warnings []string
}

func tryImport(t testing.TB, path string, o Options) (*imported, error) {
	t.Helper()
	got := &imported{}
	o.Warn = func(message string) { got.warnings = append(got.warnings, message) }
	var err error
	if got.Problem, err = Open(t.Context(), path, o); err != nil {
		return got, err
	}
	t.Cleanup(func() { must(t, got.Close()) })
	got.summary, err = got.Read(t.Context(), &got.recorder)
	return got, err
}

func mustImport(t testing.TB, path string, o Options) *imported {
	t.Helper()
	got, err := tryImport(t, path, o)
	must(t, err)
	return got
}

// pairsOf spells a pairing as "input=answer@group ...".
func pairsOf(files []model.File) string {
	var spelled []string
	for _, f := range files {
		spelled = append(spelled, strings.TrimSuffix(f.Name+"="+f.AnswerName+"@"+f.Group, "@"))
	}
	return strings.Join(spelled, " ")
}

func wantEqual[T comparable](t testing.TB, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s:\n got %+v\nwant %+v", what, got, want)
	}
}

// wantMention asks for no messages at all where the part is empty.
func wantMention(t testing.TB, messages []string, part string) {
	t.Helper()
	mentioned := slices.ContainsFunc(messages, func(m string) bool { return strings.Contains(m, part) })
	if mentioned != (part != "") {
		t.Errorf("got %q, want %q", messages, cmp.Or(part, "nothing"))
	}
}

func wantRefusal(t testing.TB, err error, parts ...string) {
	t.Helper()
	if !model.IsInput(err) {
		t.Fatalf("got %v, want an input error", err)
	}
	for _, part := range parts {
		wantMention(t, []string{filepath.ToSlash(err.Error())}, part)
	}
}
