package table

import (
	"encoding/csv"
	"encoding/json"
	"errors"
	"strings"
	"testing"

	"pzl/internal/text/safetext"
)

var columns = []Column[string]{
	{Key: "text", Title: "Text", Value: Text},
	{Key: "bytes", Value: func(s string) Value { return Int(len(s)).NonZero() }},
	{Title: "Never", Sparse: true, Show: func(string) string { return "" }},
}

func TestFormats(t *testing.T) {
	for format, want := range map[Format]string{
		Aligned:  "Text\n=a|\"b\"\\n\n\n… only the first 2 are shown; see all with --limit 0, or with --format csv, json or md\n",
		CSV:      "text,bytes\n\"'=a|\"\"b\"\"\n\",7\n,\n\\x1b,1\n",
		JSON:     "[\n{\"text\":\"=a|\\\"b\\\"\\n\",\"bytes\":7},\n{\"text\":\"\",\"bytes\":null},\n{\"text\":\"\\u001b\",\"bytes\":1}\n]\n",
		Markdown: "| Text | Never |\n| --- | --- |\n| =a\\|\"b\"\\\\n |  |\n|  |  |\n| \\\\x1b |  |\n",
	} {
		var out strings.Builder
		if err := Write(&out, Options{Format: format, Limit: 2}, columns, All([]string{"=a|\"b\"\n", "", "\x1b"})); err != nil || out.String() != want {
			t.Errorf("%s: %v\n got %q\nwant %q", format, err, out.String(), want)
		}
	}
}

func TestAListThatFailsIsNotValidJSON(t *testing.T) {
	var out strings.Builder
	failure := errors.New("failure")
	err := Write(&out, Options{Format: JSON}, columns, func(yield func(string, error) bool) { _ = yield("a", nil) && yield("", failure) })
	if !errors.Is(err, failure) || json.Valid([]byte(out.String())) {
		t.Errorf("%v: %s", err, &out)
	}
}

func FuzzJSONString(f *testing.F) {
	f.Add("a\"\\\x00\x7f\u2028😀\xff")
	f.Fuzz(func(t *testing.T, text string) {
		var back string
		if err := json.Unmarshal(appendJSONString(nil, text), &back); err != nil || back != string([]rune(text)) {
			t.Errorf("%q came back as %q: %v", text, back, err)
		}
	})
}

func FuzzCSVIsWhatTheStandardLibraryWrites(f *testing.F) {
	for b := range 256 {
		f.Add(string([]byte{byte(b)}))
	}
	for _, text := range []string{"", `\.`, "-1", "-a", " =a", "\u00a0a", "a\r\nb"} {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		var got, want strings.Builder
		texts, rows := []string{text, "a" + text, text + "a"}, [][]string{{"text"}}
		for _, text := range texts {
			rows = append(rows, []string{safetext.Cell(text)})
		}
		err := errors.Join(Write(&got, Options{Format: CSV}, columns[:1], All(texts)), csv.NewWriter(&want).WriteAll(rows))
		if err != nil || got.String() != want.String() {
			t.Errorf("%v\n got %q\nwant %q", err, &got, &want)
		}
	})
}
