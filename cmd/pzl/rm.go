package main

import (
	"context"
	"slices"

	"github.com/spf13/cobra"

	"pzl/internal/text/human"
	"pzl/store"
	"pzl/store/model"
)

func (a *app) rmCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "rm",
		Short: "Remove sets, runs or engine versions for good",
		Example: `  pzl rm run 7 8
  pzl rm set week3
  pzl rm engine sol@2`,
		RunE: needSubcommand,
	}
	cmd.AddCommand(&cobra.Command{
		Use:               "set SET...",
		Short:             "Remove sets with all their revisions and runs; engine versions stay",
		Example:           "  pzl rm set week3",
		Args:              wantArgs(1, -1),
		ValidArgsFunction: a.completeSets(),
		RunE:              a.removeSets,
	}, &cobra.Command{
		Use:               "run RUN...",
		Short:             "Remove runs and their results; their numbers are never used again",
		Example:           "  pzl rm run 7 8",
		Args:              wantArgs(1, -1),
		ValidArgsFunction: a.completeRuns(),
		RunE:              a.removeRuns,
	}, a.rmEngineCommand())
	return cmd
}

func (a *app) rmEngineCommand() *cobra.Command {
	var withRuns bool
	cmd := &cobra.Command{
		Use:   "engine ENGINE...",
		Short: "Remove engine versions; a bare name stands for all of its versions",
		Example: `  pzl rm engine sol@2
  pzl rm engine old --with-runs`,
		Args:              wantArgs(1, -1),
		ValidArgsFunction: a.completeEngines(),
		RunE:              func(cmd *cobra.Command, names []string) error { return a.removeEngines(cmd.Context(), names, withRuns) },
	}
	cmd.Flags().BoolVar(&withRuns, "with-runs", false, "remove their runs too")
	return cmd
}

func (a *app) removeEngines(ctx context.Context, names []string, withRuns bool) error {
	archive, err := a.open(ctx, store.Options{Write: true})
	if err != nil {
		return err
	}
	versions, err := archive.Engines(ctx)
	if err != nil {
		return err
	}
	runs, err := archive.Runs(ctx, model.RunFilter{})
	if err != nil {
		return err
	}
	var labels []string
	for _, version := range versions {
		labels = append(labels, version.Label())
	}
	for _, name := range names {
		if _, known := model.FindVersion(versions, name); !known {
			return model.Unknown("engine version in the archive", name, labels)
		}
	}
	versions = slices.DeleteFunc(versions, func(v model.EngineVersion) bool {
		return !slices.Contains(names, v.Name) && !slices.Contains(names, v.Label())
	})
	if err := archive.RemoveEngines(ctx, versions, withRuns); err != nil {
		return err
	}
	for _, version := range versions {
		own := slices.DeleteFunc(slices.Clone(runs), func(run model.Run) bool { return run.Engine.ID != version.ID })
		a.Say("Removed %s, with %s.", version.Label(), human.Plural(len(own), "run"))
	}
	return nil
}

func (a *app) removeSets(cmd *cobra.Command, names []string) (err error) {
	names = withoutRepeats(names)
	sets := make([]model.Revision, len(names))
	runs := make([][]model.Run, len(names))
	for i, name := range names {
		if sets[i], err = a.findSet(cmd.Context(), name, store.Options{Write: true}); err != nil {
			return err
		}
		if runs[i], err = a.archive.Runs(cmd.Context(), model.RunFilter{SetID: sets[i].SetID}); err != nil {
			return err
		}
	}
	if err := a.archive.RemoveSets(cmd.Context(), sets); err != nil {
		return err
	}
	for i, set := range sets {
		a.Say("Removed %s, with %s and %s.", set.SetName, human.Plural(set.Cases, "case"), human.Plural(len(runs[i]), "run"))
	}
	return nil
}

func (a *app) removeRuns(cmd *cobra.Command, numbers []string) (err error) {
	numbers = withoutRepeats(numbers)
	runs := make([]model.Run, len(numbers))
	ids := make([]int64, len(numbers))
	for i, number := range numbers {
		if runs[i], err = a.findRun(cmd.Context(), number, store.Options{Write: true}); err != nil {
			return err
		}
		ids[i] = runs[i].ID
	}
	if err := a.archive.RemoveRuns(cmd.Context(), ids); err != nil {
		return err
	}
	for _, run := range runs {
		a.Say("Removed run %d: %s on %s, with %s.", run.ID, run.Label(), run.Revision.SetName, human.Plural(run.Tally.Total(), "result"))
	}
	return nil
}

func withoutRepeats(words []string) (distinct []string) {
	for _, word := range words {
		if !slices.Contains(distinct, word) {
			distinct = append(distinct, word)
		}
	}
	return distinct
}
