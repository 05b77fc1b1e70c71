package runner_test

import (
	"context"
	"fmt"
	"log"
	"os"
	"path/filepath"

	"pzl/engine/runner"
	"pzl/store"
	"pzl/store/model"
	"pzl/store/report"
)

func temporaryArchive(ctx context.Context) (_ *store.Store, remove func()) {
	dir, err := os.MkdirTemp("", "pzl-example-")
	if err != nil {
		log.Fatal(err)
	}
	archive, err := store.Open(ctx, filepath.Join(dir, "pzl.db"), store.Options{Create: true})
	if err != nil {
		log.Fatal(err)
	}
	return archive, func() { _, _ = archive.Close(), os.RemoveAll(dir) }
}

// A path is imported first. The two runs then go through the gate that CI uses.
func ExampleRun() {
	ctx := context.Background()
	archive, remove := temporaryArchive(ctx)
	defer remove()

	outcomes, err := runner.Run(ctx, archive, runner.Options{Target: "../../examples/queen/sample.in", Engines: []string{"queen@1", "queen@2"}})
	if err != nil {
		fmt.Println(err)
		return
	}
	for _, outcome := range outcomes {
		fmt.Println(outcome.Label, "accepted:", outcome.Run.Tally[model.AC])
	}
	clearance, err := report.Gate(ctx, archive, []model.Run{outcomes[0].Run, outcomes[1].Run}, report.GateOptions{})
	fmt.Println("regression:", clearance.Regression, "doubts:", len(clearance.Doubts), err)
	// Output:
	// queen@1 accepted: 3
	// queen@2 accepted: 3
	// regression: false doubts: 0 <nil>
}
