package judge

import (
	"testing"

	"pzl/store/model"
)

func TestMetricsComeFromEveryProgramOfACase(t *testing.T) {
	const (
		solution = "echo '[DATA] own = 1\n[DATA] both = 1' >&2; yes noise | head -n 50000 >&2; echo '[DATA] answer = 1'; "
		says     = "echo '[DATA] both = 2' >&2; "
	)
	scorer := func(text string) model.Settings {
		return model.Settings{Checker: checkerOf(t, model.CheckScorer, says+text)}
	}
	twice := checkerOf(t, model.CheckKattis, says+`[ -s "$1" ] || { echo '[DATA] first = 3'; echo x > "$3nextpass.in"; }; exit 42`)
	for name, c := range map[string]struct {
		ending           string
		settings         model.Settings
		verdict          model.Verdict
		metrics, message string
	}{
		"crash":  {"exit 3", scorer(""), model.RE, "own=1 both=1", "exit code 3"},
		"scorer": {"", scorer("echo '[DATA] out = 3'; yes | head -c 3000000; echo Score = 1"), model.AC, "own=1 both=2 out=3", ""},
		"zero":   {"", scorer("echo bad; echo Score = 0"), model.WA, "own=1 both=2", "Score = 0 marks an invalid output: bad"},
		"cms": {"", model.Settings{Checker: checkerOf(t, model.CheckCMS, says+"echo '[DATA] out = 3'; echo 1")},
			model.AC, "own=1 both=2 out=3", ""},
		"interactor": {"", model.Settings{Protocol: model.Protocol{Interactor: checkerOf(t, model.CheckKattis, says+"cat > /dev/null; echo no >&2; exit 43")}},
			model.WA, "own=1 both=2", "no"},
		"passes": {"", model.Settings{Checker: twice, Protocol: model.Protocol{Passes: 2}}, model.AC, "own=1 both=2 first=3", ""},
	} {
		r := run(t, open(t, Task{Kind: "generic", Program: script(t, solution+c.ending), Settings: c.settings}), oneCase("", ""))[0]
		if r.Verdict != c.verdict || r.Metrics.String() != c.metrics || r.Message != c.message {
			t.Errorf("%s: got %s, %q, with %s", name, r.Verdict, r.Message, r.Metrics)
		}
	}
}

func TestAProcessWithManyCasesGivesNoMetrics(t *testing.T) {
	p := script(t, `echo '[DATA] a = 1' >&2; while read a rest && [ $a != 0 ]; do echo $((${rest##* } > 1)); done`)
	for isolate, want := range map[bool]string{false: "", true: "a=1"} {
		for _, r := range run(t, open(t, Task{Kind: "queen", Program: p, Isolate: isolate}), queens(3)) {
			if r.Verdict != model.AC || r.Metrics.String() != want {
				t.Errorf("isolated %t: got %s with %s", isolate, r.Verdict, r.Metrics)
			}
		}
	}
}
