package main

import (
	"errors"

	"github.com/spf13/cobra"

	"pzl/store"
)

func (a *app) restoreCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "restore BACKUP",
		Short: "Replace the archive with a backup, and keep the old one aside",
		Long: `Replace the archive with a copy of a backup, in one step. The backup is verified
first, and is not changed. The old archive is kept under a new name. It refuses
while another process has the archive open.`,
		Example: "  pzl restore friday.db",
		Args:    wantArgs(1, 1),
		RunE: func(cmd *cobra.Command, args []string) error {
			aside, err := store.Restore(cmd.Context(), args[0], a.archivePath())
			if errors.Is(err, store.ErrDamaged) {
				a.Error(err)
				return exitStatus(exitFailed)
			} else if err != nil {
				return err
			}
			a.Say("Restored %s from %s.", a.archivePath(), args[0])
			if aside != "" {
				a.Say("What was there is now %s.", aside)
			}
			return nil
		},
	}
}
