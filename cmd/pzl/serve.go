package main

import (
	"context"
	"errors"
	"fmt"
	"net"
	"strconv"
	"syscall"

	"github.com/spf13/cobra"

	"pzl/internal/web"
	"pzl/store"
	"pzl/store/model"
)

const defaultAddress = "127.0.0.1:7950"

func (a *app) serveCommand() *cobra.Command {
	var address string
	cmd := &cobra.Command{
		Use:   "serve",
		Short: "Show the archive in a browser",
		Long: `Show the archive in a browser: sets, runs, comparisons, drawn cases and kept
source. It only reads, and goes on until Ctrl-C. There is no login, so it listens
to this machine alone unless --addr says otherwise.`,
		Example: `  pzl serve
  pzl serve --addr 127.0.0.1:0`,
		Args: wantArgs(0, 0),
		RunE: func(cmd *cobra.Command, _ []string) error { return a.serve(cmd.Context(), address) },
	}
	cmd.Flags().StringVar(&address, "addr", defaultAddress, "the `HOST:PORT` to listen on; port 0 takes a free one")
	return cmd
}

func (a *app) serve(ctx context.Context, address string) error {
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
	return site.Serve(ctx, listener)
}
