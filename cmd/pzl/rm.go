package main

import (
	"slices"

	"github.com/spf13/cobra"

	"pzl/internal/text/human"
	"pzl/store"
	"pzl/store/model"
)

func (a *app) rmCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "rm",
		Short: "Remove sets or runs for good",
		Example: `  pzl rm run 7 8
  pzl rm set week3`,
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
	})
	return cmd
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
		a.Say("Removed run %d: %s on %s, with %s.", run.ID, run.Engine.Label(), run.Revision.SetName, human.Plural(run.Tally.Total(), "result"))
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
