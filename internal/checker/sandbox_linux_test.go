package checker

import (
	"strings"
	"testing"

	"pzl/internal/process"
	"pzl/internal/process/sandboxtest"
	"pzl/internal/program"
	"pzl/store/model"
)

func TestProgramsThatTheSandboxBreaks(t *testing.T) {
	sandboxtest.Need(t)
	t.Setenv("PZL_CACHE", t.TempDir())
	const missing = "echo 'ModuleNotFoundError: No module named x' >&2; exit 1"
	denied := "cat " + write(t, "outside", "")
	for _, c := range []struct {
		script           string
		confined, hinted bool
		validated        model.Verdict
	}{
		{denied, true, true, model.JE},
		{denied + " || kill -ABRT $$", true, true, model.JE},
		{missing, true, true, model.JE},
		{"exit 43", true, false, model.WA},
		{denied + "; exit 42", true, false, model.AC},
		{missing, false, false, model.JE},
		{"echo Permission denied; exit 43", false, false, model.WA},
	} {
		t.Run("", func(t *testing.T) {
			runner := &process.Runner{Sandbox: model.Sandbox{On: c.confined}}
			defer runner.Close()
			p, err := program.Load(write(t, "v.sh", c.script), program.Options{})
			if err != nil {
				t.Fatal(err)
			}
			validators, err := NewValidators(t.Context(), runner, &model.Vetting{Validators: []model.Validator{{Method: model.CheckKattis, Program: p}}})
			if err != nil {
				t.Fatal(err)
			}
			defer validators.Close()
			found, err := validators[0].Validate(t.Context(), model.Content{}, nil)
			if err != nil || found.Verdict != c.validated || strings.Contains(found.Message, "the sandbox") != c.hinted {
				t.Errorf("as a validator: %v %q, %v", found.Verdict, found.Message, err)
			}
			checker, err := New(t.Context(), runner, model.Settings{Checker: model.Checker{Method: model.CheckKattis, Program: p}})
			if err != nil {
				t.Fatal(err)
			}
			defer checker.Close()
			found, err = checker.Check(t.Context(), Case{HasAnswer: true})
			if err != nil || strings.Contains(found.Message, "the sandbox") != c.hinted {
				t.Errorf("as a checker: %v %q, %v", found.Verdict, found.Message, err)
			}
		})
	}
}
