//go:build unix

package main

import (
	"bufio"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// serve starts a server, and returns it once it has printed its URL.
func (f folder) serve(address string) (_ *job, url string) {
	f.t.Helper()
	j := &job{Cmd: exec.Command(binary(f.t), "serve", "--addr", address)}
	j.Dir, j.Stderr = f.dir, &j.stderr
	stdout, err := j.StdoutPipe()
	if err == nil {
		err = j.Start()
	}
	if err != nil {
		f.t.Fatal(err)
	}
	f.t.Cleanup(func() { _ = j.Process.Kill() })
	if url, err = bufio.NewReader(stdout).ReadString('\n'); err != nil {
		f.t.Fatal(err)
	}
	return j, strings.TrimSpace(url)
}

func TestServe(t *testing.T) {
	for address, open := range map[string]bool{"127.0.0.1:0": false, ":0": true} {
		f := newFolder(t)
		server, url := f.serve(address)
		request, err := http.NewRequestWithContext(t.Context(), http.MethodGet, url, nil)
		if err != nil {
			t.Fatal(err)
		}
		for host, served := range map[string]bool{"localhost": true, "other.example": open} {
			request.Host = host
			response, err := http.DefaultClient.Do(request)
			if err != nil {
				t.Fatal(err)
			}
			page, _ := io.ReadAll(response.Body)
			_ = response.Body.Close()
			if strings.Contains(string(page), "pzl demo") != served {
				t.Errorf("%s as %s gave %s", address, host, page)
			}
		}
		if err := server.Process.Signal(os.Interrupt); err != nil {
			t.Fatal(err)
		}
		if stderr := f.finish(server, exitOK).stderr.String(); strings.Contains(stderr, "no login") != open {
			t.Errorf("%s: stderr is %q", address, stderr)
		}
		if left, _ := os.ReadDir(f.dir); len(left) > 0 {
			t.Errorf("serving left %v", left)
		}
	}
	f := newFolder(t)
	f.finish(f.start("serve", "--addr", "8080"), exitBadInput)
}

func TestReportFile(t *testing.T) {
	f := newFolder(t)
	f.write("q.in", f.pzl("gen", "queen", "--count", "5"))
	f.pzl("run", "q.in", "--engine", "queen@1", "--engine", "queen@2")
	f.write("r.html", "old")
	f.finish(f.start("report", "1", "9", "-o", "r.html"), exitBadInput)
	if kept, _ := os.ReadFile(f.path("r.html")); string(kept) != "old" {
		t.Errorf("a failure left %q", kept)
	}
	f.pzl("report", "-o", "r.html")
	if html, _ := os.ReadFile(f.path("r.html")); !strings.Contains(string(html), "No case differs between queen@1 and queen@2.") {
		t.Errorf("the report is %s", html)
	}
	if err := os.Symlink("pzl.db", f.path("link.html")); err != nil {
		t.Fatal(err)
	}
	for _, file := range []string{"", "pzl.db", "link.html", "./pzl.db-wal", ".", "missing/r.html"} {
		f.finish(f.start("report", "-o", file), exitBadInput)
	}
	f.wantRows("SELECT count(*) FROM run_results", "10")
	if left, _ := filepath.Glob(f.path("*.part")); len(left) > 0 {
		t.Errorf("left behind: %v", left)
	}
}
