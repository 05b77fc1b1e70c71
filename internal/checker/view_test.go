package checker

import (
	"bytes"
	"maps"
	"slices"
	"testing"

	"pzl/store/model"
)

// Answers that look the same must get the same verdicts, or a changed answer would go unnoticed.
func TestAnswersWithEqualTermsJudgeAlike(t *testing.T) {
	texts := []string{
		"", "\n", "1", "1\n", "1\r\n", "1 \n", "\n1", "1.0", "1.00", "1e0", "01", "0", "-0", "\ufeff1\n", "1\v", "1 2", "1\n2", "1\r\n2\r\n", "1  2", "2 1", "12",
		"yes", "YES", "Yes\n", "no", "1\n\n",
	}
	specs := append(slices.Sorted(maps.Keys(stock)),
		"tokens", "tokens case_sensitive", "tokens space_change_sensitive", "tokens float_tolerance 1e-6", "lines", "exact")
	for _, spec := range specs {
		chosen, err := Parse(spec, model.Exact)
		if err != nil {
			t.Fatal(err)
		}
		settings := model.Settings{Checker: chosen}
		c, err := New(t.Context(), nil, settings)
		if err != nil {
			t.Fatal(err)
		}
		termsOf := func(answer string) model.CaseTerms {
			terms, err := ViewOf(model.Revision{Settings: settings}).Terms(t.Context(), &model.File{}, bytes.NewReader([]byte(answer)))
			if err != nil {
				t.Fatal(err)
			}
			return terms
		}
		verdictsBy := func(answer string) (verdicts []model.Verdict) {
			for _, output := range texts {
				o, err := c.Check(t.Context(), Case{Answer: model.Content{Bytes: []byte(answer)}, HasAnswer: true, Output: model.Content{Bytes: []byte(output)}})
				if err != nil {
					t.Fatal(err)
				}
				verdicts = append(verdicts, o.Verdict)
			}
			return verdicts
		}
		for i, a := range texts {
			for _, b := range texts[:i] {
				if termsOf(a) == termsOf(b) && !slices.Equal(verdictsBy(a), verdictsBy(b)) {
					t.Errorf("%s: the answers %q and %q have the same terms and judge differently", spec, a, b)
				}
			}
		}
		mindsLineEnds := spec == "exact" || spec == "tokens space_change_sensitive"
		if same := termsOf("1\n2\n") == termsOf("1\r\n2\r\n"); same == mindsLineEnds {
			t.Errorf("%s: CRLF has the same terms as LF: %v", spec, same)
		}
	}
}
