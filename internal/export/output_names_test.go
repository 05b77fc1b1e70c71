package export

import (
	"strings"
	"testing"

	"pzl/store/model"
)

func TestOutputNames(t *testing.T) {
	for inputs, want := range map[string]string{
		"in/0026.txt in/0027.txt":               "0026.txt 0027.txt",
		"1.in a.b.IN c.in.txt cow.in.2 01":      "1.out a.b.out c.out.txt cow.out.2 01",
		"input.txt input_01.txt inputs.txt":     "output.txt output_01.txt inputs.txt",
		"data/sample/1.in data/secret/g/1.in":   "sample/1.out secret/g/1.out",
		"../../x.in /etc/y.in .hidden a\\b:.in": "case/case/x.out case/etc/y.out hidden a_b.out",
		"a.in A.in":                             "1-a.out 2-A.out",
		"a/1.in a":                              "1-1.out 2-a",
		"a a/1.in":                              "1-a 2-1.out",
		"\xff.in \x1b.in":                       "1-case.out 2-case.out",
		strings.Repeat("n.", 200) + "in":        strings.Repeat("n.", 50) + ".out",
	} {
		var files []model.FileSpan
		for name := range strings.FieldsSeq(inputs) {
			files = append(files, model.FileSpan{File: model.File{Name: name}})
		}
		names, clashed := outputNames(files)
		if got := strings.Join(names, " "); got != want || clashed != strings.HasPrefix(want, "1-") {
			t.Errorf("%q: got %q (clashed: %v), want %q", inputs, got, clashed, want)
		}
	}
}
