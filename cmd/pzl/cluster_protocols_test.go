//go:build linux

package main

import "testing"

func TestClusterRunsInteractiveCasesForPoints(t *testing.T) {
	s := newSite(t, "say")
	s.write("talk/problem.yaml", "problem_format_version: 2025-09\ntype: [scoring, interactive]\n")
	s.write("talk/output_validator/run", "#!/bin/sh\ncat $1; read said; [ $said = 1 ] && exit 42; exit 43\n")
	for _, group := range []string{"1", "2"} {
		s.write("talk/data/secret/"+group+"/test_group.yaml", "max_score: 50\n")
		s.write("talk/data/secret/"+group+"/a.in", "say "+group+"\n")
		s.write("talk/data/secret/"+group+"/a.ans", "")
	}
	coordinator := s.coordinate("talk -e sol.sh")
	s.work("")
	coordinator.exits(exitFailed)
	s.wantAsLocal(1, "talk -e sol.sh", exitFailed)
	s.wantRows("SELECT points FROM run_summaries", "50 / 50")
	s.shell("pzl show talk 2 --run 1").exits(exitOK).await("< say 2\n> 2\n")
}

func TestClusterRunsATester(t *testing.T) {
	s := newSite(t, "say", "crash")
	s.write("tester.sh", "#!/bin/sh\nsaid=$(\"$@\") || exit 1\necho \"said $said\"; echo \"Score = $said\" >&2\n")
	s.pzl("edit", "set", "--interactor", "tester:tester.sh")
	coordinator := s.coordinate("set -e sol.sh")
	s.work("")
	coordinator.exits(exitFailed)
	s.wantAsLocal(1, "set -e sol.sh", exitFailed)
	s.wantRows("SELECT verdict, score FROM run_results WHERE run_id = 1 ORDER BY case_no", "AC,1 / RE,")
}
