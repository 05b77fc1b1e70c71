package main

import (
	"context"
	"slices"

	"github.com/spf13/cobra"

	"pzl/internal/ui/table"
	"pzl/store/model"
	"pzl/store/report"
)

// junit is a format that only compare has, since it is no way to write a list.
const junit table.Format = "junit"

var compareFormats = append(slices.Clone(table.Formats), string(junit))

type compareFormat struct{ *table.Format }

func (f compareFormat) Type() string { return f.Format.Type() + "|" + string(junit) }

func (f compareFormat) Set(name string) error {
	if !slices.Contains(compareFormats, name) {
		return model.Unknown("format", name, compareFormats)
	}
	*f.Format = table.Format(name)
	return nil
}

func addCompareFormatFlag(cmd *cobra.Command, options *table.Options) {
	options.Format = table.Aligned
	cmd.Flags().Var(compareFormat{&options.Format}, "format", "how to write the result")
	completeFlag(cmd, "format", fixed(compareFormats...))
}

func (a *app) printJUnit(ctx context.Context, runs []model.Run, f compareFlags) (*report.Comparison, error) {
	if f.list || f.by != "" {
		return nil, model.Inputf("--format junit has a test for every case, so it cannot go with --list or --by")
	}
	var gate *report.GateOptions
	if f.failOnRegression {
		gate = &f.gate
	}
	return a.JUnit(ctx, a.archive, runs, report.CompareOptions{RankBy: f.gate.RankBy}, gate)
}
