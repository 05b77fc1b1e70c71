package importer_test

import (
	"context"
	"fmt"
	"log"

	"pzl/importer"
)

// A dry run reads and checks every case, and needs no archive.
func ExampleImport() {
	imported, err := importer.Import(context.Background(), nil, []string{"../examples/queen/sample.in"}, importer.ImportOptions{DryRun: true})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(imported.Set.SetName, imported.Set.Kind, imported.Set.Cases, imported.Set.Answered)
	// Output: sample queen 3 3
}
