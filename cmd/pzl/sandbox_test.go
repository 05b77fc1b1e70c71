//go:build linux

package main

import (
	"io"
	"net"
	"net/http"
	"os/exec"
	"regexp"
	"runtime"
	"strings"
	"testing"
	"unsafe"

	"github.com/rogpeppe/go-internal/testscript"
	"golang.org/x/sys/unix"

	"pzl/internal/process/sandboxtest"
)

// These scripts have interactors, passes and testers, and must come out the same confined.
func TestScriptsConfined(t *testing.T) {
	sandboxtest.Need(t)
	params := scripts()
	setUp := params.Setup
	params.Dir, params.Files = "", []string{"testdata/interactive.txtar", "testdata/tester.txtar"}
	params.Setup = func(env *testscript.Env) error {
		env.Setenv("PZL_SANDBOX", "1")
		return setUp(env)
	}
	testscript.Run(t, params)
}

// lacking has whatever start starts find that the kernel has no such system call.
func lacking(t *testing.T, call uint32, start func()) {
	failure := make(chan error)
	go func() {
		defer close(failure)
		runtime.LockOSThread() // so the thread ends here, with its filter
		filter := []unix.SockFilter{
			{Code: unix.BPF_LD | unix.BPF_W | unix.BPF_ABS}, {Code: unix.BPF_JMP | unix.BPF_JEQ | unix.BPF_K, K: call, Jf: 1},
			{Code: unix.BPF_RET, K: unix.SECCOMP_RET_ERRNO | uint32(unix.ENOSYS)}, {Code: unix.BPF_RET, K: unix.SECCOMP_RET_ALLOW},
		}
		program := unix.SockFprog{Len: uint16(len(filter)), Filter: &filter[0]}
		if err := unix.Prctl(unix.PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0); err != nil {
			failure <- err
		} else if _, _, errno := unix.Syscall(unix.SYS_SECCOMP, unix.SECCOMP_SET_MODE_FILTER, 0, uintptr(unsafe.Pointer(&program))); errno != 0 {
			failure <- errno
		} else {
			start()
		}
	}()
	if err := <-failure; err != nil {
		t.Fatal(err)
	}
}

func TestSandboxFailsClosedAndNeedsNoNamespaces(t *testing.T) {
	sandboxtest.Need(t)
	s := newSite(t, "plain")
	server, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer server.Close()
	for call, named := range map[uint32]string{unix.SYS_LANDLOCK_CREATE_RULESET: "no Landlock", unix.SYS_SECCOMP: "seccomp filter"} {
		for _, command := range []string{"run set -e sol.sh", "engine add sol sol.sh", "bless set -e sol.sh", "worker --server nats://" + server.Addr().String()} {
			var n *node
			lacking(t, call, func() { n = s.shell("pzl " + command + " --sandbox") })
			if said := n.exits(exitBadInput).output(); !strings.Contains(said, "--sandbox cannot confine") || !strings.Contains(said, named) {
				t.Errorf("%s said %q", command, said)
			}
		}
	}
	s.wantRows("SELECT count(*) FROM run_summaries", "0")
	var n *node
	lacking(t, unix.SYS_UNSHARE, func() { n = s.shell("pzl run set -e sol.sh --sandbox") })
	n.exits(exitOK)
}

// leavesMark writes to the site's folder by its path, and answers whether or not it can.
func (s *site) leavesMark() {
	s.write("marks.sh", "#!/bin/sh\necho ran >> '"+s.path("mark")+"'; cat '"+s.path("more/n")+"' || echo 1")
	s.write("more/n", "2\n")
}

func TestCoordinatorRequiresTheSandboxOfWorkers(t *testing.T) {
	sandboxtest.Need(t)
	s := newSite(t, "plain")
	s.leavesMark()
	coordinator := s.coordinate("set -e marks.sh --sandbox")
	var unable *node
	lacking(t, unix.SYS_LANDLOCK_CREATE_RULESET, func() { unable = s.work("--name old") })
	unable.await("Cannot run marks@1.*no Landlock")
	coordinator.await("old.*no Landlock")
	s.work("--name new")
	coordinator.exits(exitOK)
	s.wantRows("SELECT total_score, sandboxed FROM run_summaries", "1,1")
	if s.content("mark") != "" {
		t.Error("the program ran free")
	}
}

func TestWorkerConfinesWhateverItIsAsked(t *testing.T) {
	sandboxtest.Need(t)
	s := newSite(t, "plain")
	s.leavesMark()
	coordinator := s.coordinate("set -e marks.sh")
	s.work("--sandbox")
	coordinator.exits(exitOK)
	s.coordinate("set -e marks.sh --sandbox").exits(exitOK)
	if s.content("mark") != "" {
		t.Error("the program ran free")
	}
	s.pzl("run", "set", "-e", "marks.sh")
	s.wantRows("SELECT total_score, sandboxed FROM run_summaries", "1,0 / 1,1 / 2,0")
}

func TestWorkerDeclinesAConfinedRunWithOtherFolders(t *testing.T) {
	sandboxtest.Need(t)
	for _, c := range []struct{ name, run, worker, said, score string }{
		{"wider", "--sandbox", "--sandbox-read more", "opens .*more, and the run's opens no folder", "1,1"},
		{"narrower", "--sandbox-read more", "--sandbox", "opens no folder, and the run's opens .*more", "2,1"},
	} {
		t.Run(c.name, func(t *testing.T) {
			s := newSite(t, "plain")
			s.leavesMark()
			coordinator := s.coordinate("set -e marks.sh " + c.run)
			s.work("--name other " + c.worker).await("Cannot run marks@1.*" + c.said + "; give both the same --sandbox-read")
			coordinator.await("other.*" + c.said)
			s.work("--name same " + c.run)
			coordinator.exits(exitOK)
			s.wantRows("SELECT total_score, sandboxed FROM run_summaries", c.score)
		})
	}
}

func TestServeDrawsAConfinedRunConfined(t *testing.T) {
	sandboxtest.Need(t)
	s := newSite(t, "plain")
	s.write("outside", "1")
	s.write("draws.sh", "cat '"+s.path("outside")+"' > /dev/null && echo '<svg/>' > vis.svg; echo 'Score = 1'")
	s.pzl("run", "set", "-e", "sol.sh", "--checker", "scorer:draws.sh")
	s.write("one.sh", "echo 1")
	s.pzl("run", "set", "-e", "one.sh", "--sandbox")
	server := s.shell("pzl serve --pictures --addr 127.0.0.1:0")
	server.await(`http://\S+/\n`)
	url := regexp.MustCompile(`http://\S+`).FindString(server.output())
	for run, want := range map[string]string{"1": "<img", "2": "Permission denied"} {
		response, err := http.Get(url + "case/picture?no=1&run=" + run)
		if err != nil {
			t.Fatal(err)
		}
		page, _ := io.ReadAll(response.Body)
		_ = response.Body.Close()
		if !strings.Contains(string(page), want) {
			t.Errorf("run %s gave %s", run, page)
		}
	}
}

func TestSandboxRunsNoCommandOfASubmissionsRepository(t *testing.T) {
	sandboxtest.Need(t)
	if _, err := exec.LookPath("git"); err != nil {
		t.Skip("git is not installed")
	}
	s := newSite(t, "plain")
	s.write("ana/sol.sh", "echo 1\n")
	s.write("ana/.gitattributes", "* filter=mark\n")
	s.shell(`cd ana && git init -q && git add . && git -c user.name=a -c user.email=a@example.org commit -qm a &&
		git config filter.mark.clean 'echo ran > ../mark; cat' && touch -d 2001-01-01 sol.sh`).exits(0)
	s.shell("cd ana && pzl engine add bare --db ../bare.db --sandbox -- sh sol.sh").exits(exitOK)
	for _, flag := range []string{"--sandbox", "--sandbox=false"} {
		s.pzl("run", "set", "-e", "ana/sol.sh", flag)
		if ran := s.content("mark") != ""; ran != (flag != "--sandbox") {
			t.Errorf("with %s, it is %v that the repository's command ran", flag, ran)
		}
	}
}
