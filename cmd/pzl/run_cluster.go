package main

import (
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"pzl/engine/runner"
	"pzl/internal/cluster"
	"pzl/internal/text/safetext"
	"pzl/store/model"
)

const minRedeliverAfter = 100 * time.Millisecond

// clusterFlagNames may all go with --resume: where a run is judged is no part of it.
var clusterFlagNames = []string{"listen", "tls-cert", "tls-key", "server", "creds", "pin", "tls-ca", "replicas", "redeliver-after"}

// clusterFlags say where a run's workers are.
type clusterFlags struct{ runner.Cluster }

func (c *clusterFlags) add(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.StringVar(&c.Listen, "listen", "", "leave the judging to workers, which connect to this `address`, such as :4222")
	flags.StringVar(&c.CertFile, "tls-cert", "", "your own certificate `file` for --listen")
	flags.StringVar(&c.KeyFile, "tls-key", "", "the key `file` of --tls-cert")
	addAccessFlags(cmd, &c.Access, "leave the judging to the workers of the NATS server at this `URL`; commas separate a cluster's")
	flags.IntVar(&c.Replicas, "replicas", 0, "keep the run on this `number` of servers in --server's cluster (default 3 where it allows, or else 1)")
	flags.Var((*timeValue)(&c.RedeliverAfter), "redeliver-after",
		fmt.Sprintf("give a silent worker's cases to others after this long (default %v)", cluster.DefaultRedeliverAfter))
}

func (c *clusterFlags) wanted() bool { return c.Listen != "" || c.URLs != "" }

// check refuses flags that do not go together, and takes the token before any child could inherit it.
func (c *clusterFlags) check(cmd *cobra.Command, warn func(string)) error {
	c.Token = cluster.TakeToken()
	given := cmd.Flags().Changed
	switch listens := c.Listen != ""; {
	case given("listen") && !listens, given("server") && c.URLs == "":
		return model.Inputf("--listen and --server cannot be empty; leave them out for a local run")
	case listens && given("server"):
		return model.Inputf("--listen starts a server and --server uses an existing one; give one of them")
	case given("tls-cert") != given("tls-key"), given("tls-cert") && !listens:
		return model.Inputf("--tls-cert and --tls-key go together, and with --listen")
	case (given("creds") || given("pin") || given("tls-ca")) && !given("server"):
		return model.Inputf("--creds, --pin and --tls-ca go with --server")
	case given("replicas") && !given("server"):
		return model.Inputf("--replicas goes with --server")
	case given("replicas") && (c.Replicas < 1 || c.Replicas > cluster.MaxReplicas):
		return model.Inputf("--replicas %d: expected 1 to %d", c.Replicas, cluster.MaxReplicas)
	case given("redeliver-after") && !c.wanted():
		return model.Inputf("--redeliver-after goes with --listen or --server")
	case given("redeliver-after") && c.RedeliverAfter < minRedeliverAfter:
		return model.Inputf("--redeliver-after %v: expected at least %v", c.RedeliverAfter, minRedeliverAfter)
	case given("jobs") && c.wanted():
		warn("--jobs has no effect here, since only workers judge; give it to pzl worker")
	}
	if c.Listen != "" {
		go keepMemoryLow(cmd.Context())
	}
	return nil
}

// cluster is nil for a local run.
func (c *clusterFlags) cluster(tell func(string)) *runner.Cluster {
	if !c.wanted() {
		return nil
	}
	asked := c.Cluster
	asked.Listening = func(address string, worker runner.Access) {
		c.Listen = address // with the port that it got
		// A token of the user's own is theirs to pass on, and stays out of logs.
		token, proviso := safetext.Shell(worker.Token), ""
		if c.Token != "" {
			token, proviso = `"$`+cluster.TokenVariable+`"`, ", with "+cluster.TokenVariable+" set as it is here"
		}
		command := []string{cluster.TokenVariable + "=" + token, "pzl worker --server", safetext.Shell(worker.URLs)}
		if worker.Pin != "" {
			command = append(command, "--pin", worker.Pin)
		}
		tell(fmt.Sprintf("Listening on %s. Start each worker like this%s:\n  %s", address, proviso, strings.Join(command, " ")))
	}
	return &asked
}

// resumeWords are the flags that bring a resumed run to the same workers. They hold no secret.
func (c *clusterFlags) resumeWords() (words []string) {
	add := func(flag, value string) {
		if value != "" {
			words = append(words, flag, value)
		}
	}
	add("--listen", c.Listen)
	add("--tls-cert", c.CertFile)
	add("--tls-key", c.KeyFile)
	add("--server", cluster.Access(c.Access).Redacted())
	add("--creds", c.Creds)
	add("--pin", c.Pin)
	add("--tls-ca", c.CA)
	if c.Replicas > 0 {
		add("--replicas", strconv.Itoa(c.Replicas))
	}
	add("--redeliver-after", (*timeValue)(&c.RedeliverAfter).String())
	return words
}
