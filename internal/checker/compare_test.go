package checker

import (
	"bytes"
	"os"
	"path/filepath"
	"reflect"
	"runtime"
	"slices"
	"strings"
	"testing"

	"pzl/engine"
	"pzl/internal/process"
	"pzl/store/model"
)

func text(s string) model.Content { return model.Content{Bytes: []byte(s)} }

func inFile(t testing.TB, s string) model.Content {
	file := filepath.Join(t.TempDir(), "content")
	if err := os.WriteFile(file, []byte(s), 0o600); err != nil {
		t.Fatal(err)
	}
	return model.Content{Large: &model.Large{Size: int64(len(s)), Path: file}}
}

func open(t testing.TB, spec string, settings model.Settings) *Checker {
	t.Helper()
	var err error
	settings.Checker, err = Parse(spec, settings.Objective)
	if err != nil {
		t.Fatal(err)
	}
	runner := &process.Runner{}
	c, err := New(t.Context(), runner, settings)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _, _ = runner.Close(), c.Close() })
	return c
}

func check(t testing.TB, c *Checker, answer, output model.Content, args ...string) engine.Judgement {
	t.Helper()
	o, err := c.Check(t.Context(), Case{Input: text("in"), Answer: answer, HasAnswer: true, Output: output, Args: args})
	if err != nil {
		t.Fatal(err)
	}
	return o.Judgement
}

func TestComparisons(t *testing.T) {
	const tolerant, ac, wa, je = "tokens float_tolerance 1e-6", model.AC, model.WA, model.JE
	long := strings.Repeat("7", 3*longRun)
	for _, c := range []struct {
		spec, answer, output string
		verdict              model.Verdict
		message              string
	}{
		{tolerant, "inf", "INF", ac, ""},
		{tolerant, "inf", "0", wa, ""},
		{tolerant, "inf", "-inf", wa, ""},
		{tolerant, "nan", "NaN", ac, ""},
		{tolerant, "1", "nan", wa, ""},
		{tolerant, "1000000000", "1000000001", ac, ""},
		{tolerant, "0", "-0", ac, ""},
		{tolerant, "1000", "1_000", wa, ""},
		{tolerant, "16", "0x10", wa, ""},
		{tolerant, "1. .5", "+1 5E-1", ac, ""},
		{tolerant, "1e999", "5", wa, ""},
		{"tokens float_relative_tolerance 0.1", "0", "0.01", wa, ""},
		{"tokens float_absolute_tolerance 0.1", "100", "101", wa, ""},
		{"tokens", "1.0", "1", wa, ""},
		{"tokens", "Yes\n", "YES", ac, ""},
		{"tokens case_sensitive", "Yes\n", "YES", wa, ""},
		{"tokens", "1 2\r\n", "1\n\v\f2", ac, ""},
		{"tokens space_change_sensitive", "3\n", "3", wa, `spacing "\n", found ""`},
		{"tokens", "", "\n", ac, ""},
		{"tokens", "3\n", "\ufeff3\n", wa, `\ufeff`},
		{"tokens", "É", "é", wa, ""},
		{"tokens", "1 2\n3", "1 2\n4", wa, `line 2, token 3: expected "3", found "4"`},
		{"tokens", "1 2", "1", wa, "found the end"},
		{"tokens", "1", "1 2", wa, "expected the end"},
		{"tokens", long + "a", " " + long + "A", ac, ""},
		{"tokens", long + "a", long + "b", wa, "after the first 64 KiB"},
		{"tokens", long[:100] + "a", long[:100] + "b", wa, `77b"`},
		{"lines", "1 2\n3\n", "1  2 \r\n3\n\n", ac, ""},
		{"lines", "1 2\n3\n", "1\n2 3\n", wa, "belongs on line 1"},
		{"lines", "a\n\nb", "a\nb", wa, ""},
		{"lines", "a", "A", wa, ""},
		{"exact", long + "\n", long + "\n", ac, ""},
		{"exact", "a\nb\n", "a\nb\r\n", wa, `line 2: expected "b\n", found "b\r\n"`},
		{"exact", "a\n", "a\n\n", wa, `expected the end of the output, found "\n"`},
		{"exact", long + "x", long + "y", wa, `77y"`},
		{"wcmp", "a b", "\ufeffa\nb", ac, ""},
		{"wcmp", "a", "A", wa, ""},
		{"lcmp", "a b\nc", "a\nb c", wa, ""},
		{"fcmp", "a b\r\n" + long + "\r\n", "a b\n" + long + "\n\n", ac, ""},
		{"fcmp", "a b\n", "a  b\n", wa, ""},
		{"fcmp", "ab\n", "a\rb\n", wa, ""},
		{"fcmp", "a\n", "a\nb", wa, ""},
		{"ncmp", "3 -4", "3\n-4", ac, ""},
		{"ncmp", "3", "03", wa, ""},
		{"ncmp", "0", "-0", wa, ""},
		{"ncmp", "x", "x", je, "of the answer"},
		{"uncmp", "1 2 2", "2 1 2", ac, ""},
		{"uncmp", "1 2 2", "2 1 1", wa, ""},
		{"uncmp", "1 2", "2", wa, ""},
		{"icmp", "5", "5", ac, ""},
		{"icmp", "5", "5 5", wa, ""},
		{"hcmp", "-" + long, "-" + long, ac, ""},
		{"hcmp", "12", "13", wa, ""},
		{"yesno", "YES", "yes", ac, ""},
		{"yesno", "YES", "no", wa, ""},
		{"nyesno", "YES NO", "yes No", ac, ""},
		{"nyesno", "YES maybe", "yes maybe", je, ""},
		{"rcmp4", "1 1000", "1.0001 1000.09", ac, ""},
		{"rcmp4", "1", "1.0002", wa, ""},
		{"rcmp6", "1", "1.00001", wa, ""},
		{"rcmp6", "1", "nan", wa, ""},
		{"rcmp9", "1", "1.0000000005", ac, ""},
		{"dcmp", "1000", "1000.0009", ac, ""},
		{"acmp", "1000", "1000.0009", wa, ""},
		{"rcmp", "1", "1.0000014", ac, ""},
		{"rncmp", "1 2", "1.00001 2", ac, ""},
	} {
		checker := open(t, c.spec, model.Settings{})
		o := check(t, checker, text(c.answer), text(c.output))
		if o.Verdict != c.verdict || !strings.Contains(o.Message, c.message) {
			t.Errorf("%s on %.30q and %.30q: got %v %q, want %v %q", c.spec, c.answer, c.output, o.Verdict, o.Message, c.verdict, c.message)
		}
		if streamed := check(t, checker, inFile(t, c.answer), inFile(t, c.output)); !reflect.DeepEqual(streamed, o) {
			t.Errorf("%s on %.30q: from files %+v, from memory %+v", c.spec, c.answer, streamed, o)
		}
	}
}

func TestFileArgumentsAndMissingAnswer(t *testing.T) {
	c := open(t, "tokens float_tolerance 0.001", model.Settings{})
	if o := check(t, c, text("1"), text("1.1"), "float_tolerance", "0.5"); o.Verdict != model.AC {
		t.Errorf("a file's own tolerance was not used: %+v", o)
	}
	if o, err := c.Check(t.Context(), Case{Output: text("1")}); err != nil || o.Verdict != model.Unjudged {
		t.Errorf("with no answer: %+v, %v", o, err)
	}
}

func TestMemoryStaysFlat(t *testing.T) {
	large := inFile(t, strings.Repeat("1.5 ", 1<<18)+strings.Repeat("x", 8<<20))
	for _, spec := range []string{"tokens float_tolerance 1e-6 case_sensitive", "exact", "fcmp"} {
		c := open(t, spec, model.Settings{})
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		o := check(t, c, large, large)
		runtime.ReadMemStats(&after)
		if allocated := after.TotalAlloc - before.TotalAlloc; o.Verdict != model.AC || allocated > 1<<20 {
			t.Errorf("%s: %+v after allocating %d bytes", spec, o, allocated)
		}
	}
}

func TestProblemtoolsVectors(t *testing.T) {
	dirs, _ := filepath.Glob("../../../shared/data/token-checker/*")
	if len(dirs) == 0 {
		t.Skip("the outside test data is not here")
	}
	for _, dir := range dirs {
		read := func(name string) string {
			data, _ := os.ReadFile(filepath.Join(dir, name)) // args.txt is optional
			return string(data)
		}
		want := map[string]model.Verdict{"42": model.AC, "43": model.WA}[strings.TrimSpace(read("expected_exit_code.txt"))]
		c := open(t, "tokens "+read("args.txt"), model.Settings{})
		if o := check(t, c, text(read("judge.ans")), text(read("user.out"))); o.Verdict != want {
			t.Errorf("%s: got %+v, want %v", dir, o, want)
		}
	}
}

func FuzzTokens(f *testing.F) {
	f.Add([]byte("1 2\r\nYes"), []byte("1\n2 YES\n"))
	f.Add([]byte("1e3 \xff"), []byte("1000\r\xff"))
	plain := open(f, "tokens case_sensitive", model.Settings{})
	exact := open(f, "exact", model.Settings{})
	var others []*Checker
	for _, spec := range []string{"tokens float_tolerance 0.1 space_change_sensitive", "lines", "fcmp", "uncmp", "rcmp6"} {
		others = append(others, open(f, spec, model.Settings{}))
	}
	split := func(b []byte) [][]byte {
		return bytes.FieldsFunc(b, func(r rune) bool { return r == ' ' || '\t' <= r && r <= '\r' })
	}
	f.Fuzz(func(t *testing.T, answer, output []byte) {
		a, o := model.Content{Bytes: answer}, model.Content{Bytes: output}
		if got := check(t, plain, a, o); (got.Verdict == model.AC) != slices.EqualFunc(split(answer), split(output), bytes.Equal) {
			t.Errorf("tokens: %+v", got)
		}
		if got := check(t, exact, a, o); (got.Verdict == model.AC) != bytes.Equal(answer, output) {
			t.Errorf("exact: %+v", got)
		}
		for _, c := range others {
			if got := check(t, c, a, o); got.Verdict != model.AC && got.Message == "" || check(t, c, a, a).Verdict == model.WA {
				t.Errorf("%s rejects without a reason, or rejects the answer itself", Describe(c.settings.Checker))
			}
		}
	})
}
