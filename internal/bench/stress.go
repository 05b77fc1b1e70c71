package main

import (
	"fmt"
	"strconv"
	"time"
)

const (
	seedPrinter = `#include <stdio.h>
int main(int argc, char **argv) { puts(argv[argc - 1]); return 0; }
`
	adder = `#include <stdio.h>
int main(void) { int n; if (scanf("%d", &n) == 1) printf("%d\n", n + n); return 0; }
`
)

func (b *bench) stress() {
	const cases = 500
	const work = "`stress` of 500 cases with trivial C programs on one core, beside an `sh` loop with `cmp`"
	if !b.have("gcc", work) || !b.have("taskset", work) {
		return
	}
	for name, source := range map[string]string{"double": doubler, "add": adder, "seed": seedPrinter} {
		b.write(name+".c", source)
		b.exec("gcc", "-O2", "-o", name, name+".c")
	}
	onOneCore := func(argv ...string) usage { return b.exec(append([]string{"taskset", "-c", "0"}, argv...)...) }
	stress := func() time.Duration {
		return onOneCore(b.pzl, "--db", "stress.db", "stress", "generic", "-e", "./double.c", "--against", "./add.c", "--generator", "./seed.c",
			"--count", strconv.Itoa(cases)).saying(fmt.Sprintf("tried %d cases against", cases)).wall
	}
	stress() // builds
	loop := fmt.Sprintf(`i=1; while [ $i -le %d ]; do
		./seed $i > in; ./double < in > out; ./add < in > ans; cmp out ans || exit 1; i=$((i + 1)); done; echo tried`, cases)
	b.atMost(work, pair(2*b.rounds+1, stress, func() time.Duration { return onOneCore("sh", "-c", loop).saying("tried").wall }), 1)
}
