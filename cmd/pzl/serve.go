package main

import (
	"context"
	"errors"
	"fmt"
	"net"
	"strconv"
	"syscall"

	"github.com/spf13/cobra"

	"pzl/engine/runner"
	"pzl/internal/web"
	"pzl/store"
	"pzl/store/model"
)

const defaultAddress = "127.0.0.1:7950"

type serveFlags struct {
	address  string
	pictures bool
	sandbox  model.Sandbox
}

func (a *app) serveCommand() *cobra.Command {
	var f serveFlags
	cmd := &cobra.Command{
		Use:   "serve",
		Short: "Show the archive in a browser",
		Long: `Show the archive in a browser: sets, runs, comparisons, drawn cases and kept
source. It only reads, and goes on until Ctrl-C. There is no login, so it listens
to this machine alone unless --addr says otherwise. It runs no program, unless
--pictures lets a case's page run the set's scorer.`,
		Example: `  pzl serve
  pzl serve --addr 127.0.0.1:0
  pzl serve --pictures --sandbox`,
		Args: wantArgs(0, 0),
		RunE: func(cmd *cobra.Command, _ []string) error { return a.serve(cmd.Context(), f) },
	}
	cmd.Flags().StringVar(&f.address, "addr", defaultAddress, "the `HOST:PORT` to listen on; port 0 takes a free one")
	cmd.Flags().BoolVar(&f.pictures, "pictures", false, "run a set's scorer when a case is viewed, and show the picture that it draws")
	addSandboxFlags(cmd, &f.sandbox)
	return cmd
}

func (a *app) serve(ctx context.Context, f serveFlags) error {
	address := f.address
	_, port, splitErr := net.SplitHostPort(address)
	if _, err := strconv.ParseUint(port, 10, 16); splitErr != nil || err != nil {
		return model.Inputf("--addr is %q; write it as HOST:PORT, such as %s", address, defaultAddress)
	}
	// A file that is no archive is refused now, not on the first page.
	if _, err := a.openIfThere(ctx, store.Options{}); err != nil {
		return err
	}
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", address)
	if errors.Is(err, syscall.EADDRINUSE) {
		return fmt.Errorf("%s is in use, perhaps by another `pzl serve`; `%s` takes a free port", address, a.Command("serve", "--addr", "127.0.0.1:0"))
	} else if err != nil {
		return err
	}
	reachable := *listener.Addr().(*net.TCPAddr)
	if !reachable.IP.IsLoopback() {
		a.Warn("there is no login: anyone who can reach " + address + " can read the whole archive, kept source included")
		if f.pictures {
			a.Warn("with --pictures they can also make this machine run the archive's scorers")
		}
	}
	if reachable.IP.IsUnspecified() {
		reachable.IP = net.IPv4(127, 0, 0, 1)
	}
	a.Say("http://%s/", &reachable)
	a.Tell("Serving " + a.archivePath() + "; Ctrl-C stops it.")
	site := &web.Site{
		Open:    func(ctx context.Context) (*store.Store, error) { return a.open(ctx, store.Options{}) },
		Command: a.Command, Warn: a.Warn,
	}
	if f.pictures {
		site.Picture = func(ctx context.Context, archive *store.Store, set model.Revision, c model.StoredCase, output model.Content, confined bool) (string, []byte, error) {
			sandbox := model.Sandbox{On: f.sandbox.On || confined, Read: f.sandbox.Read}
			return runner.Picture(ctx, archive, set, c, output, ".svg", sandbox) // a page's own script would not run
		}
	}
	return site.Serve(ctx, listener)
}
