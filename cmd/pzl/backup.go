package main

import (
	"github.com/spf13/cobra"

	"pzl/internal/text/safetext"
	"pzl/store"
)

func (a *app) backupCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "backup FILE",
		Short:   "Write a consistent copy of the archive, even during a run",
		Example: "  pzl backup friday.db",
		Args:    wantArgs(1, 1),
		RunE: func(cmd *cobra.Command, args []string) error {
			archive, err := a.open(cmd.Context(), store.Options{})
			if err == nil {
				err = archive.Backup(cmd.Context(), args[0])
			}
			if err == nil {
				a.Say("Copied %s to %s.", a.archivePath(), args[0])
				a.Tell("It is copied as it stands; to check it: pzl verify --db " + safetext.Shell(args[0]))
			}
			return err
		},
	}
}
