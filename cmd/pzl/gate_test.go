//go:build unix

package main

import (
	"encoding/json"
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"
)

var gateSeeds = flag.Int("gate-seeds", 3, "how many histories of each problem TestGateIsSound plays")

// problem is a set that a history can edit, with programs that are good and bad at it in many ways.
type problem struct {
	name     string
	flags    []string
	programs []string // the first is right
	cases    int
	// write saves the cases that the history has now.
	write func(h *history)
}

// flood makes an output that only a limit of 1 MiB refuses. Unlike time, that does not depend on the machine.
const flood = "; head -c 1100000 /dev/zero | tr '\\0' ' '"

var gateProblems = []problem{
	{
		name: "exact", cases: 4, write: (*history).writeFiles,
		programs: []string{
			"read n; echo $((n * 2))", "read n; echo $((n + n))", "read n; [ $n = 5 ] && echo 11 || echo $((n * 2))",
			"read n; [ $n = 2 ] && echo 5 || echo $((n * 2))", "read n; [ $n != 3 ] && echo $((n * 2))", "read n; echo $((n * 2))" + flood,
		},
	},
	{
		name: "scored", cases: 7, write: (*history).writeFiles, flags: []string{"--checker", "scorer:score.sh", "--objective", "min"},
		programs: []string{
			"read n; echo $((n * 2))", "read n; echo $((n + n))", "read n; echo $((n * 2 + 1))", "read n; echo $((n * 2 - 1))",
			"read n; [ $n != 8 ] && echo $((n * 2))", "read n; [ $n = 1 ] && echo 2 || echo $((n * 2 + 3))", "read n; echo $((n * 2))" + flood,
		},
	},
	{
		name: "batched", cases: 4, write: (*history).writeQueen, flags: []string{"--kind", "queen"},
		programs: []string{
			"while read x y && [ $x != 0 ]; do echo 0; done; true", "grep -v '^0' | sed 's/.*/0/'",
			"n=0; while read x y && [ $x != 0 ]; do n=$((n + 1)); [ $n -gt 4 ] && exit 1; echo 0; done; true",
			"n=0; while read x y && [ $x != 0 ]; do n=$((n + 1)); [ $n = 3 ] && echo 1 || echo 0; done; true",
		},
	},
}

// history is a user at work on one problem.
type history struct {
	folder
	problem
	random *rand.Rand
	log    []string

	inputs      []int
	wrong, open map[int]bool // inputs whose answer is off by one, or missing
	lineEnd     string
	limitEdited int // how many runs there were when the set's limit last changed
}

func (h *history) answer(input, right int) string {
	if h.wrong[input] {
		right++
	}
	return strconv.Itoa(right) + h.lineEnd
}

func (h *history) writeFiles() {
	if err := os.RemoveAll(h.path("tests")); err != nil {
		h.t.Fatal(err)
	}
	for _, n := range h.inputs {
		h.folder.write(fmt.Sprintf("tests/%d.in", n), fmt.Sprintln(n))
		if !h.open[n] {
			h.folder.write(fmt.Sprintf("tests/%d.out", n), h.answer(n, 2*n))
		}
	}
}

func (h *history) writeQueen() {
	var inputs, answers string
	for _, n := range h.inputs {
		inputs, answers = inputs+fmt.Sprintln(n, n, n, n), answers+h.answer(n, 0)
	}
	h.folder.write("tests/all.in", inputs+"0 0 0 0\n")
	h.folder.write("tests/all.out", answers)
}

// do runs a command that may fail as a user's would, and returns its exit code and output.
func (h *history) do(args ...string) (int, string) {
	j := h.start(args...)
	code := exitCode(j.Wait())
	h.log = append(h.log, fmt.Sprintf("pzl %s → %d", strings.Join(args, " "), code))
	if code > exitBadInput {
		h.t.Fatalf("%s\n%s", strings.Join(h.log, "\n"), &j.stderr)
	}
	return code, j.stdout.String()
}

func (h *history) oneIn(n int) bool { return h.random.IntN(n) == 0 }

func (h *history) editSet() {
	n := 1 + h.random.IntN(8)
	switch at := slices.Index(h.inputs, n); h.random.IntN(4) {
	case 0:
		h.lineEnd = map[string]string{"\n": "\r\n", "\r\n": "\n"}[h.lineEnd]
	case 1:
		h.wrong[n] = !h.wrong[n]
	case 2:
		h.open[n] = !h.open[n]
	default:
		if at < 0 {
			h.inputs = append(h.inputs, n)
		} else if len(h.inputs) > 2 {
			h.inputs = slices.Delete(h.inputs, at, at+1)
		}
	}
	h.problem.write(h)
	h.log = append(h.log, fmt.Sprintf("# cases %v, wrong %v, open %v, line end %q", h.inputs, h.wrong, h.open, h.lineEnd))
	h.do(append([]string{"import", "./tests"}, h.flags...)...)
}

func (h *history) run(name string) {
	args := []string{"run", "tests", "-e", "./" + name + ".sh"}
	if h.oneIn(5) {
		args = append(args, "--cases", []string{"1", "1-2", "2-", "3-"}[h.random.IntN(4)])
	}
	if h.oneIn(2) {
		args = append(args, "--reuse")
	}
	if h.oneIn(8) {
		args = append(args, "--output-limit", []string{"1", "2"}[h.random.IntN(2)])
	}
	if h.oneIn(12) {
		args = append(args, "--isolate")
	}
	if code, _ := h.do(args...); code == exitBadInput { // no case was selected, so the file was not read
		h.do(args[:4]...)
	}
}

func (h *history) editProgram(name string) {
	text := h.programs[h.random.IntN(len(h.programs))]
	h.folder.write(name+".sh", text+"\n")
	h.log = append(h.log, "# "+name+".sh: "+text)
	h.run(name)
}

func (h *history) step() {
	switch h.random.IntN(12) {
	case 0, 1, 2:
		h.editSet()
	case 3, 4, 5:
		h.editProgram("pr")
	case 6:
		h.editProgram("main")
	case 7:
		h.do("bless", "tests", "-e", []string{"./main.sh", "./pr.sh"}[h.random.IntN(2)])
	case 8:
		if _, said := h.do("edit", "tests", "--output-limit", []string{"1", "2"}[h.random.IntN(2)]); strings.Contains(said, "is now at") {
			h.limitEdited = len(h.runs())
		}
	case 9:
		h.run("main")
	default:
		h.run("pr")
	}
}

type runRecord struct {
	ID          int    `json:"run_id"`
	Engine      string `json:"engine"`
	OutputLimit int    `json:"output_limit_mb"`
	Conclusion  string `json:"conclusion"`
}

func (h *history) decode(text string) (records []runRecord) {
	if err := json.Unmarshal([]byte(text), &records); err != nil {
		h.t.Fatalf("%v: %s", err, text)
	}
	return records
}

// runs is by run id less one.
func (h *history) runs() []runRecord {
	runs := h.decode(h.pzl("runs", "--format", "json"))
	slices.Reverse(runs)
	return runs
}

// freshRegression runs both files in full, in a copy of the archive, and says what regressed.
func (h *history) freshRegression(flags ...string) string {
	defer os.Remove(h.path("fresh.db"))
	h.pzl("backup", "fresh.db")
	_, said := h.do(append([]string{"run", "tests", "--db", "fresh.db", "-e", "./main.sh", "-e", "./pr.sh", "--format", "json"}, flags...)...)
	fresh := h.decode(said)
	cases := rowsOf(h.pzl("query", "--db", "fresh.db", "--format", "csv", fmt.Sprintf(`
		SELECT a.case_no, a.verdict, b.verdict FROM run_results a JOIN run_results b USING (case_id) WHERE a.run_id = %d AND b.run_id = %d
		AND (a.verdict = 'AC' AND b.verdict <> 'AC' OR a.verdict = 'UNJUDGED' AND (b.verdict <> a.verdict OR b.output <> a.output))`, fresh[0].ID, fresh[1].ID)))
	_, said = h.do("compare", "--db", "fresh.db", "--format", "json")
	if h.decode(said)[1].Conclusion == "worse" {
		return "worse; " + cases
	}
	return cases
}

// checkGate reports whether the gate let the two versions through.
func (h *history) checkGate() bool {
	names := []string{"main", "pr"}
	if last := h.runs(); h.oneIn(3) { // by number, which also reaches partial runs
		for i, name := range names {
			for _, run := range last {
				if strings.HasPrefix(run.Engine, name+"@") {
					names[i] = strconv.Itoa(run.ID)
				}
			}
		}
	}
	code, said := h.do("compare", names[0], names[1], "--fail-on-regression", "--format", "json")
	if code != exitOK {
		return false
	}
	runs, compared := h.runs(), h.decode(said)
	main, pr := runs[compared[0].ID-1], runs[compared[1].ID-1]
	var flags []string
	if main.OutputLimit == pr.OutputLimit && pr.ID > h.limitEdited {
		flags = []string{"--output-limit", strconv.Itoa(pr.OutputLimit)}
	}
	found := h.freshRegression(flags...)
	// Someone who gave both runs their own processes asks about the programs as run so.
	if found != "" && h.isolatedBoth(main.ID, pr.ID) {
		found = h.freshRegression(append(flags, "--isolate")...)
	}
	if found != "" {
		h.t.Fatalf("the gate passed, and fresh runs regress: %s\n%s", found, strings.Join(h.log, "\n"))
	}
	return true
}

func (h *history) isolatedBoth(a, b int) bool {
	return h.rows(fmt.Sprintf("SELECT sum(isolated) FROM runs WHERE id IN (%d, %d)", a, b)) == "2"
}

func TestGateIsSound(t *testing.T) {
	for _, p := range gateProblems {
		t.Run(p.name, func(t *testing.T) {
			t.Parallel()
			passed := 0
			for seed := range *gateSeeds {
				h := &history{
					folder: newFolder(t), problem: p, random: rand.New(rand.NewPCG(uint64(seed), 11)), log: []string{fmt.Sprint("# seed ", seed)},
					wrong: map[int]bool{}, open: map[int]bool{}, lineEnd: "\n",
				}
				for n := range p.cases {
					h.inputs = append(h.inputs, n+1)
				}
				h.folder.write("score.sh", `read score < "$2"; echo "Score = $score"`)
				h.folder.write("main.sh", p.programs[0]+"\n")
				h.folder.write("pr.sh", p.programs[1]+"\n")
				p.write(h)
				h.pzl(append([]string{"run", "./tests", "-e", "main.sh", "-e", "pr.sh"}, p.flags...)...)
				for range 20 {
					h.step()
					if h.checkGate() {
						passed++
					}
				}
			}
			// A gate that never opens would be sound too.
			if passed < *gateSeeds {
				t.Errorf("the gate passed only %d times", passed)
			}
			t.Logf("the gate passed %d times of %d", passed, 20**gateSeeds)
		})
	}
}
