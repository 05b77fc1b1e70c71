package runner

import (
	"cmp"
	"context"
	"time"

	"pzl/internal/cluster"
	"pzl/store/model"
)

// Access is how to reach a NATS server or cluster.
type Access struct {
	URLs  string // separated by commas; each may hold a token, or a user and password
	Token string
	Creds string // a NATS credentials file
	Pin   string // of the server's certificate
	CA    string // a file of certificates to trust in place of the system's
}

// Cluster leaves the judging to workers: those of an existing server, or of one that is started to Listen.
type Cluster struct {
	Access
	// Listen is HOST:PORT. Without a Token, and beyond loopback without a CertFile, the user's kept ones serve.
	Listen            string
	CertFile, KeyFile string
	// RedeliverAfter is how long a worker may be silent before its cases go to another; 0 for the default.
	RedeliverAfter time.Duration
	// Replicas is how many servers of an existing cluster keep each run; 0 for three where that is allowed, and otherwise one.
	Replicas int
	// Listening, unless nil, is told the address that Listen got, and what a worker needs to connect.
	Listening func(address string, worker Access)
}

// WorkOptions describe a worker.
type WorkOptions struct {
	Access
	Host   string               // as results record it; empty for the machine's name
	Jobs   int                  // 0 for all cores
	Notify func(message string) // gets the worker's news, from any goroutine; may be nil
	// Sandbox, if it is on, confines every run's programs. A confined run with other folders is declined.
	Sandbox model.Sandbox
}

// Work judges cases for every run on a server, until ctx ends or the server refuses it. It needs no archive.
func Work(ctx context.Context, options WorkOptions) error {
	control := Control{Jobs: options.Jobs, Sandbox: options.Sandbox, Events: Events{Notify: options.Notify}}.withDefaults()
	return cluster.Work(ctx, cluster.WorkerOptions{Access: cluster.Access(options.Access), Host: options.Host, Jobs: control.Jobs,
		Sandbox: control.Sandbox, Tell: control.Notify})
}

// workers holds the one connection that all of a session's runs share.
type workers struct {
	Control
	server      *cluster.Server
	coordinator *cluster.Coordinator
}

// connect starts or reaches the server, the first time that it is called.
func (w *workers) connect(ctx context.Context) (err error) {
	c := w.Cluster
	if c == nil || w.coordinator != nil {
		return nil
	}
	switch {
	case c.Replicas < 0 || c.Replicas > cluster.MaxReplicas:
		return model.Inputf("option Replicas %d: expected 1 to %d", c.Replicas, cluster.MaxReplicas)
	case c.Replicas > 1 && c.Listen != "":
		return model.Inputf("option Listen starts one server, which keeps no replicas; option Replicas needs a cluster, named by option URLs")
	}
	wait := cmp.Or(c.RedeliverAfter, cluster.DefaultRedeliverAfter)
	if c.Listen == "" {
		w.coordinator, err = cluster.Connect(ctx, cluster.Access(c.Access), wait, w.Notify)
		if err == nil {
			w.coordinator.Replicas = c.Replicas
		}
		return err
	}
	if w.server, err = cluster.Listen(cluster.Listener{Address: c.Listen, Token: c.Token, CertFile: c.CertFile, KeyFile: c.KeyFile}); err != nil {
		return err
	}
	if c.Listening != nil {
		c.Listening(w.server.Address, Access(w.server.Access))
	}
	w.coordinator, err = w.server.Connect(wait, w.Notify)
	return err
}

func (w *workers) close() {
	if w.coordinator != nil {
		w.coordinator.Close()
	}
	if w.server != nil {
		if err := w.server.Close(); err != nil {
			w.Warn(err.Error())
		}
	}
}
