package main

import (
	"fmt"
	"strconv"
	"time"

	"pzl/internal/process"
	"pzl/store/model"
)

func (b *bench) sandbox() {
	const cases = 500
	const work = "500 one-line cases with `--sandbox` at `-j %d`, beside the same without"
	if !b.have("gcc", "500 confined cases") {
		return
	}
	if err := process.CheckSandbox(model.Sandbox{On: true}); err != nil {
		b.skip("500 confined cases", err.Error())
		return
	}
	b.write("double.c", doubler)
	b.doublingCases("confined", cases)
	judging := func(jobs int, sandbox bool) func() time.Duration {
		return func() time.Duration {
			return b.on("sandbox.db", "run", "./confined", "--engine", "./double.c", "-j", strconv.Itoa(jobs),
				"--sandbox="+strconv.FormatBool(sandbox)).saying(allAccepted(cases)).wall
		}
	}
	judging(1, false)() // imports and builds
	judging(1, true)()
	for _, jobs := range []int{1, 2} {
		b.atMost(fmt.Sprintf(work, jobs), pair(2*b.rounds+1, judging(jobs, true), judging(jobs, false)), 1.2)
	}
}
