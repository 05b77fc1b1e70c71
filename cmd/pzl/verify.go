package main

import (
	"errors"

	"github.com/spf13/cobra"

	"pzl/internal/text/human"
	"pzl/store"
)

func (a *app) verifyCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "verify",
		Short:   "Check every row against its digest, without changing the archive",
		Example: "  pzl verify --db backup.db",
		Args:    wantArgs(0, 0),
		RunE: func(cmd *cobra.Command, _ []string) error {
			var problems []string
			archive, err := a.open(cmd.Context(), store.Options{Untouched: true})
			if err == nil {
				problems, err = archive.Verify(cmd.Context())
			} else if errors.Is(err, store.ErrDamaged) {
				problems, err = []string{err.Error()}, nil
			}
			if err != nil {
				return err
			}
			if len(problems) == 0 {
				a.Say("%s is ok: its structure, foreign keys and digests all hold.", a.archivePath())
				return nil
			}
			for _, problem := range problems {
				a.Say("%s", problem)
			}
			a.Say("%s is damaged: %s.", a.archivePath(), human.Plural(len(problems), "finding"))
			return exitStatus(exitFailed)
		},
	}
}
