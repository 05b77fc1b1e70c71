package main

import (
	"errors"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"pzl/store/model"
)

var sandboxFlagNames = []string{"sandbox", "sandbox-read"}

// addSandboxFlags is for every command that builds or runs a program.
func addSandboxFlags(cmd *cobra.Command, sandbox *model.Sandbox) {
	// A value such as "yes" must not leave programs free.
	asked := !slices.Contains([]string{"", "0", "false", "no", "off"}, strings.ToLower(os.Getenv("PZL_SANDBOX")))
	cmd.Flags().BoolVar(&sandbox.On, "sandbox", asked, "confine programs and their builds to their own files, with no network (or set PZL_SANDBOX=1)")
	cmd.Flags().Func("sandbox-read", "confine them, but let them read this `folder` too; may be repeated", func(folder string) error {
		if folder == "" {
			return errors.New("expected a folder")
		}
		sandbox.On, sandbox.Read = true, append(sandbox.Read, folder)
		return nil
	})
}
