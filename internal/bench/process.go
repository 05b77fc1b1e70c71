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
	const work = "500 one-line cases with a trivial C program at `-j %d`, beside a bare `sh` loop"
	if !b.have("gcc", "500 one-line cases") {
		return
	}
	b.write("double.c", doubler)
	b.exec("gcc", "-O2", "-o", "double", "double.c")
	b.doublingCases("lines", cases)
	b.on("process.db", "run", "./lines", "--engine", "./double.c") // imports and builds
	loop := func() time.Duration {
		used := b.pipe("", "looped", "sh", "-c", `for f in lines/*.in; do ./double < "$f"; done`)
		if b.hashAnswers("looped") != b.hashAnswers("expected") {
			must(fmt.Errorf("the sh loop gave other answers"))
		}
		return used.wall
	}
	b.pipe("", "expected", "sh", "-c", "cat lines/*.out")
	for i, target := range []float64{1.6, 1.1} {
		jobs := i + 1
		b.atMost(fmt.Sprintf(work, jobs), pair(2*b.rounds+1, func() time.Duration {
			return b.on("process.db", "run", "./lines", "--engine", "./double.c", "-j", strconv.Itoa(jobs)).saying(allAccepted(cases)).wall
		}, loop), target)
	}
}
