package export_test

import (
	"errors"
	"os/exec"
	"path/filepath"
	"reflect"
	"runtime"
	"strings"
	"testing"
	"time"

	"pzl/internal/export"
	"pzl/store/model"
)

func vetted() *set {
	only := func(language, name, text string) *model.Program {
		return &model.Program{Language: language, Main: name, Files: []model.ProgramFile{{Name: name, Data: []byte(text), Executable: language == "executable"}}}
	}
	s := generic("a:1.in", "b:2.in")
	s.settings.Checker = model.Checker{Method: model.CheckTokens, Args: []string{"case_sensitive"}}
	s.settings.Vetting = &model.Vetting{
		Validators: []model.Validator{
			{Name: "v.py", Method: model.CheckKattis, Program: only("python", "v.py", "exit(42)")},
			{Name: "v.sh", Method: model.CheckTestlib, Program: only("executable", "v.sh", "#!/bin/sh\ngrep -q \"$1\"\n")},
			{Name: "x.ctd", Method: model.CheckMissing, Reason: "it has no interpreter"},
		},
		Examples: &model.Program{Files: []model.ProgramFile{
			{Name: "invalid_input/i.in", Data: []byte("i")}, {Name: "valid_input/v.in"},
			{Name: "valid_output/o.ans", Data: []byte("1")}, {Name: "valid_output/o.in", Data: []byte("o")}, {Name: "valid_output/o.out", Data: []byte("1.0")},
		}},
		Args: []model.ValidatorArgs{
			{Inputs: []string{"1.in", "invalid_input/i.in"}, Args: []string{"small"}}, {Inputs: []string{"2.in"}, Validator: "v.sh", Args: []string{"big"}},
		},
		CheckerArgs: []model.ValidatorArgs{{Inputs: []string{"valid_output/o.in"}, Args: []string{"float_tolerance", "0.1"}}},
		TimeRule:    model.TimeRule{Multiplier: 3, Margin: 4, Resolution: time.Second / 2, Binding: true},
	}
	return s
}

func TestVettingComesBack(t *testing.T) {
	given := vetted().settings.Vetting
	for layout, c := range map[export.Layout]struct {
		want     model.Vetting
		warnings []string
	}{
		export.Kattis: {model.Vetting{
			Examples: &model.Program{Files: append(given.Examples.Files[:1:1], given.Examples.Files[2:]...)},
			Args: []model.ValidatorArgs{
				{Inputs: []string{"data/secret/a/1.in", "invalid_input/i.in"}, Args: []string{"small"}},
				{Inputs: []string{"data/secret/b/2.in"}, Validator: "v_", Args: []string{"big"}},
			},
			CheckerArgs: given.CheckerArgs, TimeRule: given.TimeRule,
		}, []string{"x.ctd is left out: it has no interpreter", "no place for the examples in valid_input"}},
		export.KattisLegacy: {model.Vetting{
			Args:     []model.ValidatorArgs{{Inputs: []string{"data/secret/a/1.in"}, Args: []string{"small"}}},
			TimeRule: model.TimeRule{Multiplier: 3, Margin: 4, Resolution: time.Second},
		}, []string{"no arguments in data/secret/b", "has no examples", "whole seconds"}},
	} {
		back, files, warnings := vetted().roundTrip(t, layout)
		got := *back.settings.Vetting
		if len(got.Validators) != 2 || got.Validators[0].Program == nil || got.Validators[1].Program == nil {
			t.Errorf("%s: got the validators %+v from %s", layout, got.Validators, files)
		}
		got.Validators = nil
		if !reflect.DeepEqual(got, c.want) {
			t.Errorf("%s: got %+v, want %+v", layout, got, c.want)
		}
		for _, want := range c.warnings {
			if !strings.Contains(warnings, want) {
				t.Errorf("%s: no %q in the warnings:\n%s", layout, want, warnings)
			}
		}
	}
	if _, warnings := vetted().export(t, export.OJ); !strings.Contains(warnings, "input validators") || !strings.Contains(warnings, "examples") {
		t.Errorf("loose pairs warn only of:\n%s", warnings)
	}
}

func TestATestlibValidatorEndsAsAKattisOne(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("the scripts need sh")
	}
	dir, _ := vetted().export(t, export.Kattis)
	for input, want := range map[string]int{"word": 42, "other": 43} {
		run := exec.CommandContext(t.Context(), "sh", filepath.Join(dir, "input_validators", "v_", "run"), "word")
		run.Stdin = strings.NewReader(input)
		if exit, ok := errors.AsType[*exec.ExitError](run.Run()); !ok || exit.ExitCode() != want {
			t.Errorf("%s: got %v, want exit code %d", input, exit, want)
		}
	}
}

func TestAPolygonSetsLineEndsAreWarnedOf(t *testing.T) {
	for input, want := range map[string]bool{"1\r\n": true, "1\n": false} {
		s := vetted()
		s.settings.Format, s.files = "polygon", s.files[:1]
		s.files[0].cases[0].input = input
		if _, warnings := s.export(t, export.Kattis); strings.Contains(warnings, "CRLF") != want {
			t.Errorf("%q gives the warnings:\n%s", input, warnings)
		}
	}
}
