package main

import (
	"bytes"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
	"github.com/spf13/cobra"

	"pzl/internal/process/sandboxtest"
)

// The test binary is also pzl, so that the tests run real processes, under the race detector when it is on.
func TestMain(m *testing.M) {
	testscript.Main(withCache{m}, map[string]func(){"pzl": main})
}

// withCache keeps the tests' builds out of the user's cache.
type withCache struct{ *testing.M }

func (m withCache) Run() int {
	cache, err := os.MkdirTemp("", "pzl-test-cache-")
	if err != nil {
		panic(err)
	}
	defer os.RemoveAll(cache)
	// A race-checked process otherwise sleeps for a second as it exits.
	if err := errors.Join(os.Setenv("PZL_CACHE", cache), os.Setenv("GORACE", "atexit_sleep_ms=0"), os.Unsetenv("PZL_DB"), os.Unsetenv("PZL_SANDBOX")); err != nil {
		panic(err)
	}
	return m.M.Run()
}

// binary is the path of pzl.
func binary(t *testing.T) string {
	t.Helper()
	path, err := exec.LookPath("pzl")
	if err != nil {
		t.Fatal(err)
	}
	return path
}

func TestScripts(t *testing.T) { testscript.Run(t, scripts()) }

func scripts() testscript.Params {
	return testscript.Params{
		Dir: "testdata",
		Setup: func(env *testscript.Env) error {
			here, err := os.Getwd()
			env.Setenv("SHARED", filepath.Join(here, "../../../shared"))
			env.Setenv("ARCHIVES", filepath.Join(here, "testdata/archives"))
			env.Setenv("PZL_CACHE", os.Getenv("PZL_CACHE"))
			env.Setenv("GORACE", os.Getenv("GORACE"))
			return err
		},
		Condition: func(condition string) (bool, error) {
			if condition == "sandbox" {
				return sandboxtest.Supported(), nil
			}
			if condition != "shared" {
				return false, errors.New("unknown condition " + condition)
			}
			_, err := os.Stat("../../../shared/data")
			return err == nil, nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){"exits": exits, "sql": sql},
	}
}

// exits runs a command and checks its exit code: exits 2 pzl import bad.in
func exits(ts *testscript.TestScript, _ bool, args []string) {
	if got := exitCode(ts.Exec(args[1], args[2:]...)); strconv.Itoa(got) != args[0] {
		ts.Fatalf("exit code %d, want %s", got, args[0])
	}
}

// sql checks a query's rows, written as CSV with " / " between them: sql 'SELECT 1, 2' '1,2'
func sql(ts *testscript.TestScript, _ bool, args []string) {
	ts.Check(ts.Exec("pzl", "query", args[0], "--format", "csv"))
	if got := rowsOf(ts.ReadFile("stdout")); got != args[1] {
		ts.Fatalf("got %q, want %q", got, args[1])
	}
}

func rowsOf(csv string) string {
	return strings.Join(strings.Split(strings.TrimSuffix(csv, "\n"), "\n")[1:], " / ")
}

func exitCode(err error) int {
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		return exit.ExitCode()
	} else if err != nil {
		return -1
	}
	return 0
}

// folder is a place to run pzl in, with an archive of its own.
type folder struct {
	t   *testing.T
	dir string
}

func newFolder(t *testing.T) folder { return folder{t, t.TempDir()} }

// job is a started pzl.
type job struct {
	*exec.Cmd
	stdout, stderr bytes.Buffer
}

func (f folder) start(args ...string) *job {
	f.t.Helper()
	j := &job{Cmd: exec.Command(binary(f.t), args...)}
	j.Dir, j.Stdout, j.Stderr = f.dir, &j.stdout, &j.stderr
	if err := j.Start(); err != nil {
		f.t.Fatal(err)
	}
	f.t.Cleanup(func() { _ = j.Process.Kill() })
	return j
}

// finish waits for a job and checks its exit code.
func (f folder) finish(j *job, code int) *job {
	f.t.Helper()
	if got := exitCode(j.Wait()); got != code {
		f.t.Fatalf("%v: exit code %d, want %d\n%s%s", j.Args[1:], got, code, &j.stdout, &j.stderr)
	}
	return j
}

// pzl runs a command that must succeed, and returns its stdout.
func (f folder) pzl(args ...string) string {
	f.t.Helper()
	return f.finish(f.start(args...), exitOK).stdout.String()
}

func (f folder) rows(query string) string {
	f.t.Helper()
	return rowsOf(f.pzl("query", query, "--format", "csv"))
}

func (f folder) wantRows(query, want string) {
	f.t.Helper()
	if got := f.rows(query); got != want {
		f.t.Errorf("%s\n got %q\nwant %q", query, got, want)
	}
}

func (f folder) path(name string) string { return filepath.Join(f.dir, name) }

func (f folder) write(name, content string) {
	f.t.Helper()
	if err := errors.Join(os.MkdirAll(filepath.Dir(f.path(name)), 0o755), os.WriteFile(f.path(name), []byte(content), 0o755)); err != nil {
		f.t.Fatal(err)
	}
}

func TestEveryCommandHasAnExampleAndIsDocumented(t *testing.T) {
	manual, err := os.ReadFile("../../docs/commands.md")
	if err != nil {
		t.Fatal(err)
	}
	var check func(*cobra.Command)
	check = func(cmd *cobra.Command) {
		if !strings.Contains(cmd.Example, cmd.CommandPath()) {
			t.Errorf("`%s --help` has no example of it", cmd.CommandPath())
		}
		if !bytes.Contains(manual, []byte(cmd.CommandPath())) {
			t.Errorf("docs/commands.md does not mention %s", cmd.CommandPath())
		}
		if cmd.Name() != "completion" {
			for _, sub := range cmd.Commands() {
				check(sub)
			}
		}
	}
	check(newApp().rootCommand())
}
