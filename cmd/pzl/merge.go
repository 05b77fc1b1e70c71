package main

import (
	"context"
	"errors"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"pzl/internal/scratch"
	"pzl/store"
)

func (a *app) mergeCommand() *cobra.Command {
	var options store.MergeOptions
	cmd := &cobra.Command{
		Use:   "merge OTHER.db",
		Short: "Bring in another archive's sets, versions and runs",
		Long: `Bring in another archive's sets, versions and runs, in one transaction. Nothing
here is renumbered, and each set keeps its current revision. A name that means
something else here gets another. Merging again adds only what is new. The other
file is not changed, and none of its programs is run.`,
		Example: `  pzl merge ci.db --dry-run
  pzl merge ci.db`,
		Args: wantArgs(1, 1),
		RunE: func(cmd *cobra.Command, args []string) error {
			other, err := store.Open(cmd.Context(), args[0], store.Options{Untouched: true})
			if err != nil {
				return err
			}
			defer other.Close()
			options.Progress = a.MergeProgress
			merged, err := a.merge(cmd.Context(), other, options)
			a.StopProgress()
			if err == nil {
				a.Merged(args[0], merged, options.DryRun)
			}
			return err
		},
	}
	cmd.Flags().BoolVar(&options.DryRun, "dry-run", false, "say what would be added, but write nothing")
	return cmd
}

func (a *app) merge(ctx context.Context, other *store.Store, options store.MergeOptions) (store.Merged, error) {
	archive, err := a.open(ctx, store.Options{Write: true, Create: !options.DryRun})
	if errors.Is(err, store.ErrNoArchive) { // a dry run makes none
		var dir string
		if dir, err = scratch.Dir("merge"); err != nil {
			return store.Merged{}, err
		}
		defer os.RemoveAll(dir)
		archive, err = store.Open(ctx, filepath.Join(dir, "empty.db"), store.Options{Create: true})
		if err == nil {
			defer archive.Close()
		}
	}
	if err != nil {
		return store.Merged{}, err
	}
	return archive.Merge(ctx, other, options)
}
