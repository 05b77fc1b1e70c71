// Command library uses pzl from another module: it registers a kind and two versions
// of a Go engine, imports some cases, runs both, compares them and queries the archive.
package main

import (
	"context"
	"database/sql/driver"
	"fmt"
	"iter"
	"log"
	"os"
	"path/filepath"

	"pzl/engine/runner"
	"pzl/importer"
	"pzl/store"
	"pzl/store/model"
	"pzl/store/report"
)

func main() {
	if err := run(context.Background()); err != nil {
		log.Fatal(err)
	}
}

func run(ctx context.Context) error {
	if err := register(); err != nil {
		return err
	}
	dir, err := os.MkdirTemp("", "pzl-example-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	archive, err := store.Open(ctx, filepath.Join(dir, "pzl.db"), store.Options{Create: true})
	if err != nil {
		return err
	}
	defer archive.Close()

	imported, err := importer.Import(ctx, archive, []string{"tests"}, importer.ImportOptions{Options: importer.Options{Kind: "largest"}})
	if err != nil {
		return err
	}
	outcomes, err := runner.Run(ctx, archive, runner.Options{Target: imported.Set.SetName, Engines: []string{"scan@1", "scan@2"}})
	if err != nil {
		return err
	}
	if err := printComparison(ctx, archive, outcomes[0].Run, outcomes[1].Run); err != nil {
		return err
	}
	return printFailures(ctx, archive)
}

func printComparison(ctx context.Context, archive *store.Store, before, after model.Run) error {
	c, err := report.Compare(ctx, archive, []model.Run{before, after}, report.CompareOptions{Top: 5})
	if err != nil {
		return err
	}
	later := &c.Runs[1]
	fmt.Printf("%s against %s on %d cases: %s\n", after.Engine.Label(), before.Engine.Label(), c.Shared, c.Conclude(later))
	for _, d := range later.Delta.Examples[report.Fixed] {
		fmt.Printf("fixed case %d (%s)\n", d.After.CaseNo, d.File)
	}
	return nil
}

func printFailures(ctx context.Context, archive *store.Store) error {
	const query = "SELECT engine, file, verdict, message FROM run_results WHERE verdict <> 'AC'"
	return archive.Query(ctx, query, func(_ []string, rows iter.Seq2[[]driver.Value, error]) error {
		for row, err := range rows {
			if err != nil {
				return err
			}
			fmt.Printf("%s on %s: %s: %s\n", row[0], row[1], row[2], row[3])
		}
		return nil
	})
}
