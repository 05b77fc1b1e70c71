package main

import (
	"strings"

	"github.com/spf13/cobra"

	"pzl/store"
)

func (a *app) noteCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "note RUN TEXT",
		Short: "Replace a run's note",
		Example: `  pzl note 17 'beam width 40'
  pzl note 17 ''`,
		Args:              wantArgs(2, -1),
		ValidArgsFunction: firstArgument(a.completeRuns()),
		RunE: func(cmd *cobra.Command, args []string) error {
			run, err := a.findRun(cmd.Context(), args[0], store.Options{Write: true})
			if err != nil {
				return err
			}
			note := strings.Join(args[1:], " ")
			if err := a.archive.SetNote(cmd.Context(), run, note); err != nil {
				return err
			}
			if note == "" {
				a.Say("Run %d has no note now.", run.ID)
			} else {
				a.Say("Noted on run %d: %s", run.ID, note)
			}
			if run.Note != "" && run.Note != note {
				a.Say("It was: %s", run.Note)
			}
			return nil
		},
	}
}
