package judge

import (
	"strings"
	"testing"

	"pzl/internal/program"
	"pzl/store/model"
)

// vars reads NAME=VALUE words.
func vars(words ...string) (all model.Vars) {
	for _, word := range words {
		name, value, _ := strings.Cut(word, "=")
		all = append(all, model.Var{Name: name, Value: value})
	}
	return all
}

func checkerOf(t *testing.T, method model.Method, text string) model.Checker {
	return model.Checker{Method: method, Program: script(t, text)}
}

func TestParamsReachEveryKindOfCommand(t *testing.T) {
	t.Setenv("T", "inherited")
	t.Setenv("PZL_SEED", "inherited")
	const show = `printf '<%s>' "$T" "${PZL_SEED-unset}" "$@"; env | grep -c '^T='`
	args := []string{"-t{T}", "{K}", "{other}", "${T}"}
	withArgs, withExec := script(t, show), script(t, show)
	withArgs.Args, withExec.Exec = args, append([]string{"sh", "{src}"}, args...)
	bare, err := program.Command(append([]string{"sh", "-c", show, "sh"}, args...))
	must(err)
	for name, p := range map[string]*model.Program{"arguments": withArgs, "exec": withExec, "bare": bare} {
		for seed, shown := range map[int]string{0: "unset", 7: "7"} {
			j := open(t, Task{Kind: "generic", Program: p, Params: vars("T=5", "K=a {T} $(b) {src}"), Seed: seed})
			want := "<5><" + shown + "><-t5><a {T} $(b) {src}><{other}><${T}>1\n"
			if r := run(t, j, oneCase("", ""))[0]; string(r.Output.Bytes) != want {
				t.Errorf("%s: got %q, want %q", name, r.Output.Bytes, want)
			}
		}
	}
}

func TestParamsReachTheSolutionAloneInEveryProtocol(t *testing.T) {
	const validator = `read said; [ "$said" = 12 ] && [ -z "$T$PZL_SEED" ] || exit 43; `
	once := checkerOf(t, model.CheckKattis, validator+"exit 42")
	twice := checkerOf(t, model.CheckKattis, validator+`[ -s "$1" ] || echo again > "$3nextpass.in"; exit 42`)
	for name, settings := range map[string]model.Settings{
		"single":      {Checker: once},
		"interactive": {Protocol: model.Protocol{Interactor: once}},
		"multi-pass":  {Checker: twice, Protocol: model.Protocol{Passes: 2}},
	} {
		j := open(t, Task{Kind: "generic", Program: script(t, "echo $T$PZL_SEED"), Settings: settings, Params: vars("T=1"), Seed: 2})
		if r := run(t, j, oneCase("", ""))[0]; r.Verdict != model.AC {
			t.Errorf("%s: %s: %s", name, r.Verdict, r.Message)
		}
	}
	j := open(t, Task{Kind: "queen", Program: script(t, "echo 0 $T $PZL_SEED"), Params: vars("T=1"), Seed: 1})
	for _, r := range run(t, j, queens(3)) {
		if r.Verdict != model.AC {
			t.Errorf("batch: %s: %s", r.Verdict, r.Message)
		}
	}
}

func TestAParamThatNoEnvironmentCanHoldIsRefused(t *testing.T) {
	for _, v := range []model.Var{{Name: "", Value: "1"}, {Name: "A=B", Value: "1"}, {Name: "A", Value: "\x00"}} {
		if _, err := New(t.Context(), Task{Kind: "generic", Program: script(t, ":"), Params: model.Vars{v}}); !model.IsInput(err) {
			t.Errorf("%q: %v", v, err)
		}
	}
}
