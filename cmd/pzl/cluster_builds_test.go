//go:build linux

package main

import (
	"syscall"
	"testing"
)

// siteBuild does as BUILD says, which only workers are given.
const siteBuild = `#!/bin/sh
case $BUILD in
kill) kill -9 "$WORKER_PID"; exit 1 ;;
hold) echo "0 $WORKER_PID" >> "$SITE/started"; sleep 60 ;;
esac
cp "$1" "$2" && chmod +x "$2"
`

func newBuildingSite(t *testing.T) *site {
	s := newSite(t, "say", "say", "say")
	s.write("build.sh", siteBuild)
	s.pzl("engine", "add", "built", "sol.sh", "--build", "sh "+s.path("build.sh")+" {src} {out}")
	return s
}

// builder is a worker that does not find the coordinator's build in its cache.
func (s *site) builder(build string) *node {
	return s.shell("PZL_CACHE=" + s.path("worker-cache") + " BUILD=" + build + " " + s.worker)
}

func TestClusterBlamesABuildThatKeepsKillingWorkers(t *testing.T) {
	s := newBuildingSite(t)
	coordinator := s.coordinate("set -e built -e sol.sh")
	for range 3 {
		s.builder("kill").exits(killed)
	}
	coordinator.await("JE: the build keeps killing its workers")
	s.builder("")
	coordinator.exits(exitFailed)
	s.wantRows("SELECT run_id, verdict, count(*) FROM run_results GROUP BY 1, 2", "1,JE,3 / 2,AC,3")
}

func TestClusterStopsWhenABuildTookItsOnlyWorker(t *testing.T) {
	s := newBuildingSite(t)
	coordinator := s.coordinate("set -e built")
	s.builder("kill").exits(killed)
	coordinator.exits(exitBadInput).await("1 worker died or stalled while building built@1")
	s.wantRows("SELECT count(*) FROM run_results", "0")
	resumed := s.coordinate("--resume 1")
	s.builder("")
	resumed.exits(exitOK)
}

func TestClusterDoesNotBlameABuildForAStoppedWorker(t *testing.T) {
	s := newBuildingSite(t)
	coordinator := s.coordinate("set -e built")
	worker := s.builder("hold")
	s.awaitStarts(0, 1)
	worker.signal(syscall.SIGINT).exits(exitInterrupted)
	coordinator.await("has left")
	s.builder("")
	coordinator.exits(exitOK)
}
