package main

import (
	"context"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"pzl/engine/registry"
	"pzl/engine/runner"
	"pzl/internal/ui/table"
	"pzl/store"
	"pzl/store/model"
)

var statuses = []string{string(model.Running), string(model.Complete), string(model.Partial), string(model.Interrupted)}

func (a *app) runsCommand() *cobra.Command {
	output := table.Options{Empty: "No runs. Start one with `pzl run SET`."}
	var set, engine, status string
	cmd := &cobra.Command{
		Use:   "runs",
		Short: "List the runs, newest first",
		Example: `  pzl runs
  pzl runs --set week3 --engine sol --status interrupted`,
		Args: wantArgs(0, 0),
		RunE: func(cmd *cobra.Command, _ []string) error {
			filter, err := a.runFilter(cmd.Context(), set, engine, status)
			if err != nil {
				return err
			}
			runs, err := a.archive.Runs(cmd.Context(), filter)
			if err != nil {
				return err
			}
			slices.Reverse(runs)
			if filter != (model.RunFilter{}) {
				output.Empty = "No run matches."
			}
			return a.Runs(runs, output)
		},
	}
	cmd.Flags().StringVar(&set, "set", "", "only the runs of this set")
	cmd.Flags().StringVarP(&engine, "engine", "e", "", "only the runs of this NAME or NAME@VERSION")
	cmd.Flags().StringVar(&status, "status", "", "only the runs that are "+strings.Join(statuses, ", "))
	completeFlag(cmd, "set", a.completeSets())
	completeFlag(cmd, "engine", a.completeEngines())
	completeFlag(cmd, "status", fixed(statuses...))
	addListFlags(cmd, &output)
	return cmd
}

func (a *app) runFilter(ctx context.Context, setName, engine, status string) (model.RunFilter, error) {
	filter := model.RunFilter{Status: model.Status(status)}
	filter.EngineName, filter.Version, _ = strings.Cut(engine, "@")
	if status != "" && !slices.Contains(statuses, status) {
		return filter, model.Unknown("status", status, statuses)
	}
	archive, err := a.open(ctx, store.Options{})
	if _, builtin := registry.FindEngine(engine); err == nil && engine != "" && !builtin {
		_, err = runner.FindVersion(ctx, archive, engine)
	}
	if err != nil || setName == "" {
		return filter, err
	}
	set, err := archive.Set(ctx, setName)
	filter.SetID = set.SetID
	return filter, err
}
