package main

import (
	"cmp"
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"pzl/internal/cluster"
	"pzl/internal/text/safetext"
	"pzl/store/model"
)

const minRedeliverAfter = 100 * time.Millisecond

// clusterFlagNames may all go with --resume: where a run is judged is no part of it.
var clusterFlagNames = []string{"listen", "tls-cert", "tls-key", "server", "creds", "pin", "tls-ca", "redeliver-after"}

// clusterFlags say where a run's workers are, and hold the one connection that all its engines share.
type clusterFlags struct {
	listener       cluster.Listener
	access         cluster.Access
	redeliverAfter time.Duration

	server      *cluster.Server
	coordinator *cluster.Coordinator
}

func (c *clusterFlags) add(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.StringVar(&c.listener.Address, "listen", "", "leave the judging to workers, which connect to this `address`, such as :4222")
	flags.StringVar(&c.listener.CertFile, "tls-cert", "", "your own certificate `file` for --listen")
	flags.StringVar(&c.listener.KeyFile, "tls-key", "", "the key `file` of --tls-cert")
	addAccessFlags(cmd, &c.access, "leave the judging to the workers of the NATS server at this `URL`; commas separate a cluster's")
	flags.Var((*timeValue)(&c.redeliverAfter), "redeliver-after",
		fmt.Sprintf("give a silent worker's cases to others after this long (default %v)", cluster.DefaultRedeliverAfter))
}

func (c *clusterFlags) wanted() bool { return c.listener.Address != "" || c.access.URLs != "" }

// check refuses flags that do not go together, and takes the token before any child could inherit it.
func (c *clusterFlags) check(cmd *cobra.Command, warn func(string)) error {
	c.access.Token = cluster.TakeToken()
	c.listener.Token = c.access.Token
	given := cmd.Flags().Changed
	switch listens := c.listener.Address != ""; {
	case given("listen") && !listens, given("server") && c.access.URLs == "":
		return model.Inputf("--listen and --server cannot be empty; leave them out for a local run")
	case listens && given("server"):
		return model.Inputf("--listen starts a server and --server uses an existing one; give one of them")
	case given("tls-cert") != given("tls-key"), given("tls-cert") && !listens:
		return model.Inputf("--tls-cert and --tls-key go together, and with --listen")
	case (given("creds") || given("pin") || given("tls-ca")) && !given("server"):
		return model.Inputf("--creds, --pin and --tls-ca go with --server")
	case given("redeliver-after") && !c.wanted():
		return model.Inputf("--redeliver-after goes with --listen or --server")
	case given("redeliver-after") && c.redeliverAfter < minRedeliverAfter:
		return model.Inputf("--redeliver-after %v: expected at least %v", c.redeliverAfter, minRedeliverAfter)
	case given("jobs") && c.wanted():
		warn("--jobs has no effect here, since only workers judge; give it to pzl worker")
	}
	return nil
}

// connect starts or reaches the server, the first time that it is called.
func (c *clusterFlags) connect(ctx context.Context, tell func(string)) (err error) {
	if !c.wanted() || c.coordinator != nil {
		return nil
	}
	wait := cmp.Or(c.redeliverAfter, cluster.DefaultRedeliverAfter)
	if c.listener.Address == "" {
		c.coordinator, err = cluster.Connect(ctx, c.access, wait, tell)
		return err
	}
	if c.server, err = cluster.Listen(c.listener); err != nil {
		return err
	}
	// A token of the user's own is theirs to pass on, and stays out of logs.
	token, proviso := safetext.Shell(c.server.Access.Token), ""
	if c.listener.Token != "" {
		token, proviso = `"$`+cluster.TokenVariable+`"`, ", with "+cluster.TokenVariable+" set as it is here"
	}
	command := []string{cluster.TokenVariable + "=" + token, "pzl worker --server", safetext.Shell(c.server.Access.URLs)}
	if pin := c.server.Access.Pin; pin != "" {
		command = append(command, "--pin", pin)
	}
	tell(fmt.Sprintf("Listening on %s. Start each worker like this%s:\n  %s", c.server.Address, proviso, strings.Join(command, " ")))
	c.coordinator, err = c.server.Connect(wait, tell)
	return err
}

// resumeWords are the flags that bring a resumed run to the same workers. They hold no secret.
func (c *clusterFlags) resumeWords() (words []string) {
	add := func(flag, value string) {
		if value != "" {
			words = append(words, flag, value)
		}
	}
	if c.server != nil {
		add("--listen", c.server.Address)
	}
	add("--tls-cert", c.listener.CertFile)
	add("--tls-key", c.listener.KeyFile)
	add("--server", c.access.Redacted())
	add("--creds", c.access.Creds)
	add("--pin", c.access.Pin)
	add("--tls-ca", c.access.CA)
	add("--redeliver-after", (*timeValue)(&c.redeliverAfter).String())
	return words
}

func (c *clusterFlags) close(warn func(string)) {
	if c.coordinator != nil {
		c.coordinator.Close()
	}
	if c.server != nil {
		if err := c.server.Close(); err != nil {
			warn(err.Error())
		}
	}
}
