package numeric_test

import (
	"testing"

	"pzl/engine/internal/numeric"
	"pzl/store/model"
)

func TestCheck(t *testing.T) {
	const none = -1
	for _, c := range []struct {
		answer        []byte
		output        string
		verdict       model.Verdict
		score         float64
		kept, message string
	}{
		{[]byte("2"), " 2\r\n", model.AC, 2, "2", ""},
		{[]byte("2"), "1\n", model.WA, 1, "1", "printed 1, expected 2"},
		{[]byte("2"), "02", model.WA, 2, "02", "printed 02, expected 2"},
		{[]byte("2"), "2.0", model.WA, 2, "2.0", "printed 2.0, expected 2"},
		{[]byte("2"), "2\n2\n", model.WA, none, "2\n2", `printed "2\n2", expected 2`},
		{[]byte("2"), "\n", model.WA, none, "", "printed nothing, expected 2"},
		{nil, "180\n", model.Unjudged, 180, "180", ""},
		{nil, "NaN", model.WA, none, "NaN", `printed "NaN", expected a number`},
		{nil, "1e999", model.WA, none, "1e999", `printed "1e999", expected a number`},
	} {
		j := numeric.Judge{}.Check(nil, c.answer, []byte(c.output))
		if !j.HasScore {
			j.Score = none
		}
		if j.Verdict != c.verdict || j.Score != c.score || string(j.Kept) != c.kept || j.Message != c.message {
			t.Errorf("%q against %q: %+v", c.output, c.answer, j)
		}
	}
}
