//go:build linux

package main

import (
	"regexp"
	"testing"
)

func TestClusterRunsTheSolutionsOfACheck(t *testing.T) {
	p := newDraft(t, doubling, files{
		"problem.yaml": "problem_format_version: 2025-09\nlimits: {time_resolution: 0.25}", "submissions/time_limit_exceeded/spin.sh": script("spin", spins),
	})
	s := &site{folder: p.folder}
	coordinator := s.shell("pzl check p --wall-limit 120 --listen 127.0.0.1:0")
	worker := coordinator.await(`Listening on .*\n  (PZL_TOKEN=.*)\n`)[1]
	s.shell(regexp.MustCompile(`://\S+:`).ReplaceAllString(worker, "://127.0.0.1:"))
	coordinator.exits(exitOK)
	coordinator.await(`Margin +over 1\.5× the limit`)
	s.wantRows("SELECT count(*) > 0, count(*) = count(worker) FROM run_results", "1,1")
	s.pzl("verify")
}
