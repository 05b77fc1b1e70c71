package main

import (
	"os"
	"os/exec"
	"regexp"
	"strings"
	"testing"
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

func TestReadmeExample(t *testing.T) {
	t.Parallel()
	needTools(t, "gcc", "sh")
	f := newFolder(t)
	if err := os.CopyFS(f.path("examples"), os.DirFS("../../examples")); err != nil {
		t.Fatal(err)
	}
	for _, step := range strings.Split("\n"+fencedBlocks(t, "../../README.md", "console")[0], "\n$ ")[1:] {
		command, want, _ := strings.Cut(step, "\n")
		shell := exec.Command("sh", "-c", command)
		shell.Dir = f.dir
		got, err := shell.CombinedOutput()
		if steady(string(got)) != steady(want) || (err != nil) != strings.Contains(want, " fails on seed ") {
			t.Errorf("$ %s\n%s%v\nThe README has:\n%s", command, got, err, want)
		}
	}
}

// The guide shows some lines of each command's output, with an ellipsis for the rest.
func TestTuningGuide(t *testing.T) {
	t.Parallel()
	needTools(t, "gcc", "sh", "python3")
	f := newFolder(t)
	if err := os.CopyFS(f.dir, os.DirFS("../../examples/round")); err != nil {
		t.Fatal(err)
	}
	for _, step := range strings.Split("\n"+strings.Join(fencedBlocks(t, "../../docs/tuning.md", "console"), ""), "\n$ ")[1:] {
		command, want, _ := strings.Cut(step, "\n")
		shell := exec.Command("sh", "-c", command)
		shell.Dir = f.dir
		got, err := shell.CombinedOutput()
		pattern := strings.ReplaceAll(regexp.QuoteMeta(steady(want)), "…", ".*")
		if err != nil || !regexp.MustCompile("^"+pattern+"$").MatchString(steady(string(got))) {
			t.Errorf("$ %s\n%s%v\nThe guide has:\n%s", command, got, err, want)
		}
	}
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
	for _, view := range strings.Split(f.rows("SELECT name FROM sqlite_schema WHERE type = 'view'"), " / ") {
		columns := strings.ReplaceAll(f.rows("SELECT name FROM pragma_table_info('"+view+"')"), " / ", "`, `")
		if !strings.Contains(string(manual), "| `"+columns+"` |") {
			t.Errorf("docs/archive.md does not list the columns of %s: %s", view, columns)
		}
	}
}
