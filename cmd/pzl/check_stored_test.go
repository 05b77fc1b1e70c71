//go:build unix

package main

import "testing"

func TestCheckSaysThatAStoredSetsTestsHaveChanged(t *testing.T) {
	p := newDraft(t, doubling)
	p.check(0, "p", "--set", "kept")
	loose := []string{"--validator", "kattis:p/input_validators/digits.sh", "-e", "p/submissions/accepted/add.sh"}
	p.edit(files{"tests/1.in": "1\n", "tests/1.out": "2\n"})
	p.check(0, append(loose, "p/tests")...)
	p.wantFlaws(p.check(0, "kept"), "")
	p.wantFlaws(p.check(0, append(loose, "tests")...), "")
	p.edit(files{"data/secret/3.in": "x\n", "tests/1.in": "x\n"})
	p.wantFlaws(p.check(0, "kept"), "unchecked stale")
	p.wantFlaws(p.check(0, append(loose, "tests")...), "unchecked stale")
}

func TestCheckSaysThatAStoredSetLacksItsSolutions(t *testing.T) {
	p := newDraft(t, doubling)
	p.pzl("import", "p", "--set", "kept")
	rows := p.check(0, "kept", "-e", "p/submissions/accepted/add.sh")
	p.wantFlaws(rows, "unchecked stale")
	p.wantSaid(rows, "stale", "the package's solutions")
}

func TestCheckReadsTheFilesOfAGeneratedSet(t *testing.T) {
	p := newDraft(t, files{
		"problem.xml": `<problem><judging><testset name="tests"><time-limit>2000</time-limit><tests><test method="generated" cmd="gen"/></tests></testset></judging>
			<files><executables><executable><source path="files/gen.sh"/></executable></executables></files>
			<assets><checker name="std::ncmp.cpp"/><validators><validator><source path="files/v.sh"/></validator></validators>
			<solutions><solution tag="main"><source path="solutions/add.sh"/></solution></solutions></assets></problem>`,
		"files/gen.sh": script("gen", "echo 3"), "files/v.sh": script("validator", `read -r n; [ "$n" = 3 ]`), "solutions/add.sh": script("add", doubles),
	})
	p.wantFlaws(p.check(0, "p", "--generate", "--set", "kept"), "")
	p.wantFlaws(p.check(0, "kept"), "")
}
