package main

import (
	"fmt"
	"os"
	"strconv"
	"time"
)

const doubler = `#include <stdio.h>
int main(void) { int n; if (scanf("%d", &n) == 1) printf("%d\n", 2 * n); return 0; }
`

// doublingCases writes a folder of one-line cases whose answer is twice the input.
func (b *bench) doublingCases(dir string, count int) {
	must(os.MkdirAll(b.path(dir), 0o755))
	for i := 1; i <= count; i++ {
		b.write(fmt.Sprintf("%s/%d.in", dir, i), fmt.Sprintln(i))
		b.write(fmt.Sprintf("%s/%d.out", dir, i), fmt.Sprintln(2*i))
	}
}

func (b *bench) write(name, text string) { must(os.WriteFile(b.path(name), []byte(text), 0o755)) }

func (b *bench) process() {
	const cases = 500
	const work = "500 one-line cases with a trivial C program at `-j %d`, %s time beside a bare `sh` loop"
	if !b.have("gcc", "500 one-line cases") {
		return
	}
	b.write("double.c", doubler)
	b.exec("gcc", "-O2", "-o", "double", "double.c")
	b.doublingCases("lines", cases)
	b.on("process.db", "run", "./lines", "--engine", "./double.c") // imports and builds
	b.pipe("", "expected", "sh", "-c", "cat lines/*.out")
	loop := func() usage {
		used := b.pipe("", "looped", "sh", "-c", `for f in lines/*.in; do ./double < "$f"; done`)
		if b.hashAnswers("looped") != b.hashAnswers("expected") {
			must(fmt.Errorf("the sh loop gave other answers"))
		}
		return used
	}
	judging := func(jobs int) usage {
		return b.on("process.db", "run", "./lines", "--engine", "./double.c", "-j", strconv.Itoa(jobs)).saying(allAccepted(cases))
	}
	rounds := 2*b.rounds + 1
	for i, target := range []float64{1.3, 1.1} {
		jobs := i + 1
		b.atMost(fmt.Sprintf(work, jobs, "wall"), pair(rounds,
			func() time.Duration { return judging(jobs).wall }, func() time.Duration { return loop().wall }), target)
	}
	b.checkProgramsAreCounted()
	b.atMost(fmt.Sprintf(work, 1, "CPU"), pair(rounds,
		func() time.Duration { return judging(1).cpu }, func() time.Duration { return loop().cpu }), 1.5)
}

// checkProgramsAreCounted makes sure that pzl's CPU time holds that of its programs. That can only reach it
// through the launcher, together with the launcher's own.
func (b *bench) checkProgramsAreCounted() {
	const cases, each = 2, 250 * time.Millisecond
	b.write("burn.c", fmt.Sprintf("#include <time.h>\n%s__attribute__((constructor)) void burn(void) { while (clock() < %f * CLOCKS_PER_SEC); }\n",
		doubler, each.Seconds()))
	b.doublingCases("burnt", cases)
	b.on("burn.db", "run", "./burnt", "--engine", "./burn.c") // so that no compiler is counted below
	used := b.on("burn.db", "run", "./burnt", "--engine", "./burn.c").saying(allAccepted(cases))
	if used.cpu < cases*each {
		must(fmt.Errorf("pzl is charged %v of CPU time for programs that used %v", used.cpu, cases*each))
	}
}
