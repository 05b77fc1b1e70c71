package model

import "testing"

func TestParseSelection(t *testing.T) {
	for text, want := range map[string]struct {
		canonical string
		ofTen     int64
	}{
		"": {"", 10}, "7": {"7", 1}, "9-12, 1 ,2": {"1-2,9-12", 4}, "4-,2..5": {"2-", 9}, "11": {"11", 0}, "3-,5-": {"3-", 8},
	} {
		got, err := ParseSelection(text)
		if err != nil || got.String() != want.canonical || got.Count(10) != want.ofTen {
			t.Errorf("%q: %q with %d of ten, %v", text, got, got.Count(10), err)
		}
	}
	for _, text := range []string{"0", "-3", "5-2", "a", "1,,2", "1-2-3"} {
		if got, err := ParseSelection(text); err == nil {
			t.Errorf("%q was read as %q", text, got)
		}
	}
}

func FuzzParseSelection(f *testing.F) {
	f.Add("1,5,9-12,40-")
	f.Fuzz(func(t *testing.T, text string) {
		selection, err := ParseSelection(text)
		if err != nil {
			return
		}
		if again, err := ParseSelection(selection.String()); err != nil || again.String() != selection.String() || selection.Count(50) > 50 {
			t.Errorf("%q gave %q, then %q, %v", text, selection, again, err)
		}
	})
}
