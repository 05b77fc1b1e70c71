package main

import (
	"github.com/spf13/cobra"

	"pzl/engine/runner"
	"pzl/internal/cluster"
	"pzl/store/model"
)

func (a *app) workerCommand() *cobra.Command {
	var options runner.WorkOptions
	cmd := &cobra.Command{
		Use:   "worker --server URL",
		Short: "Judge cases for runs on other machines",
		Long: `Judge cases for every run on a server, until stopped. ` + "`pzl run --listen`" + ` prints
the command to paste. The server's token goes in PZL_TOKEN.

A worker executes whatever the holders of that token send it, with your own
rights, unless it or the run has --sandbox.`,
		Example: `  PZL_TOKEN=... pzl worker --server tls://192.0.2.7:4222 --pin 5be1...
  pzl worker --server tls://nats.example.org --creds team.creds -j 16`,
		Args: wantArgs(0, 0),
		RunE: func(cmd *cobra.Command, _ []string) error {
			if options.URLs == "" {
				return model.Inputf("a worker needs --server URL; `pzl run SET --listen :4222` prints the whole command")
			}
			options.Token, options.Notify = cluster.TakeToken(), a.Tell
			return runner.Work(cmd.Context(), options)
		},
	}
	addAccessFlags(cmd, &options.Access, "take work from the NATS server at this `URL`; commas separate a cluster's")
	addJobsFlag(cmd, &options.Jobs)
	addSandboxFlags(cmd, &options.Sandbox)
	cmd.Flags().StringVar(&options.Host, "name", "", "the `host` that results record (default: this machine's name)")
	return cmd
}

func addAccessFlags(cmd *cobra.Command, access *runner.Access, serverUsage string) {
	flags := cmd.Flags()
	flags.StringVar(&access.URLs, "server", "", serverUsage)
	flags.StringVar(&access.Creds, "creds", "", "a NATS credentials `file` for --server, in place of PZL_TOKEN")
	flags.StringVar(&access.Pin, "pin", "", "trust the server whose public key has this SHA-256 `digest`")
	flags.StringVar(&access.CA, "tls-ca", "", "trust a server certified by an authority in this PEM `file`")
	cmd.MarkFlagsMutuallyExclusive("pin", "tls-ca")
}
