package main

import (
	"os"
	"os/exec"
	"regexp"
	"strings"
	"testing"

	"pzl/internal/process/sandboxtest"
)

func fencedBlocks(t *testing.T, file, language string) (blocks []string) {
	text, err := os.ReadFile(file)
	if err != nil {
		t.Fatal(err)
	}
	for _, match := range regexp.MustCompile("(?s)```"+language+"\n(.*?)```").FindAllSubmatch(text, -1) {
		blocks = append(blocks, string(match[1]))
	}
	if len(blocks) == 0 {
		t.Fatalf("%s has no %s block", file, language)
	}
	return blocks
}

var measurements = regexp.MustCompile(`[\d.]+ (ns|µs|ms|s|KiB|MiB)\b( on case \d+)?|[\d.]+×: .*`)

// steady drops what differs from one run to the next: times, memory, and the padding around them.
func steady(output string) string {
	return strings.Join(strings.Fields(measurements.ReplaceAllString(output, "#")), " ")
}

func needTools(t *testing.T, tools ...string) {
	for _, tool := range tools {
		if _, err := exec.LookPath(tool); err != nil {
			t.Skipf("%s is not installed", tool)
		}
	}
}

// follow runs the console blocks of a page in a folder with a copy of some examples. A page shows some lines of
// each command's output, with an ellipsis for the rest.
func follow(t *testing.T, page, examples, copyAs string) {
	f := newFolder(t)
	if err := os.CopyFS(f.path(copyAs), os.DirFS("../../"+examples)); err != nil {
		t.Fatal(err)
	}
	failure := regexp.MustCompile("fails on seed|Not ready|Look closer")
	for _, step := range strings.Split("\n"+strings.Join(fencedBlocks(t, "../../"+page, "console"), ""), "\n$ ")[1:] {
		command, want, _ := strings.Cut(step, "\n")
		shell := exec.Command("sh", "-c", strings.Replace(command, "pzl check", "pzl check --wall-limit 120", 1)) // as in draft.check
		shell.Dir = f.dir
		got, err := shell.CombinedOutput()
		pattern := strings.ReplaceAll(regexp.QuoteMeta(steady(want)), "…", ".*")
		if (err != nil) != failure.MatchString(want) || !regexp.MustCompile("^"+pattern+"$").MatchString(steady(string(got))) {
			t.Errorf("$ %s\n%s%v\n%s has:\n%s", command, got, err, page, want)
		}
	}
}

func TestReadmeExample(t *testing.T) {
	t.Parallel()
	needTools(t, "gcc", "sh")
	follow(t, "README.md", "examples", "examples")
}

func TestTuningGuide(t *testing.T) {
	t.Parallel()
	needTools(t, "gcc", "sh", "python3")
	follow(t, "docs/tuning.md", "examples/round", ".")
}

func TestSettingGuide(t *testing.T) {
	t.Parallel()
	needTools(t, "gcc", "sh", "python3")
	follow(t, "docs/setting.md", "examples/pairs", "pairs")
}

func TestCoachingGuide(t *testing.T) {
	t.Parallel()
	needTools(t, "gcc", "sh", "python3")
	if !sandboxtest.Supported() {
		t.Skip("this system has no sandbox")
	}
	follow(t, "docs/coaching.md", "examples/pairs", "pairs")
}

func TestDocumentedQueriesFindRowsInTheDemo(t *testing.T) {
	t.Parallel()
	f := newFolder(t)
	f.pzl("demo")
	for _, query := range fencedBlocks(t, "../../docs/archive.md", "sql") {
		if f.rows(query) == "" {
			t.Errorf("no rows from:\n%s", query)
		}
	}
	manual, _ := os.ReadFile("../../docs/archive.md")
	help := f.pzl("query", "--help")
	for _, view := range strings.Split(f.rows("SELECT name FROM sqlite_schema WHERE type = 'view'"), " / ") {
		if !strings.Contains(help, view) {
			t.Errorf("pzl query --help does not name %s", view)
		}
		columns := strings.ReplaceAll(f.rows("SELECT name FROM pragma_table_info('"+view+"')"), " / ", "`, `")
		if !strings.Contains(string(manual), "| `"+columns+"` |") {
			t.Errorf("docs/archive.md does not list the columns of %s: %s", view, columns)
		}
	}
}
