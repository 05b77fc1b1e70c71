package cluster

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/nats-io/nats-server/v2/server"

	"pzl/internal/judge"
	"pzl/internal/program"
	"pzl/store/model"
)

// configured starts a server from the text of a configuration file, and returns that file's path too.
func configured(t *testing.T, config string) (s *server.Server, address, path string) {
	t.Helper()
	path = filepath.Join(t.TempDir(), "nats.conf")
	check(t, os.WriteFile(path, []byte(config), 0o600))
	options := must(server.ProcessConfigFile(path))
	options.AuthTimeout = dialTimeout.Seconds()
	s, address = existing(t, options)
	return s, address, path
}

// limited reaches a server with these settings, as the user of an account with these limits.
func limited(t *testing.T, settings, limits string) Access {
	t.Helper()
	if !strings.Contains(settings, "jetstream") {
		settings += "\njetstream {}"
	}
	_, address, _ := configured(t, fmt.Sprintf("%s\naccounts { A { jetstream { %s }, users: [{user: ann, password: secret}] } }", settings, limits))
	return Access{URLs: "ann:secret@" + address}
}

func connect(t *testing.T, access Access, wait time.Duration) (*Coordinator, *diary) {
	t.Helper()
	news := &diary{}
	c, err := Connect(t.Context(), access, wait, news.tell)
	check(t, err)
	t.Cleanup(c.Close)
	return c, news
}

func shellTask(t *testing.T, script string) judge.Task {
	if _, err := exec.LookPath("sh"); err != nil {
		t.Skip("sh is not installed")
	}
	task := judge.Task{Kind: "generic", Engine: "sol@1", Program: must(program.Command([]string{"sh", "-c", script}))}
	task.Settings.Limits.Time = time.Minute
	return task
}

// copyCases runs cases that have the same text of this size as input and answer, and counts those that came back whole.
func copyCases(t *testing.T, run *Run, count, size int, delivered func()) (accepted int, err error) {
	text := bytes.Repeat([]byte("0123456789abcd\n"), size/15)
	content := func() model.Content { return model.Content{Bytes: text} }
	if len(text) > model.MaxInMemory {
		path := filepath.Join(t.TempDir(), "case")
		check(t, os.WriteFile(path, text, 0o600))
		content = func() model.Content {
			return model.Content{Large: &model.Large{Digest: digestOf(text), Size: int64(len(text)), Path: path}}
		}
	}
	batches := make(chan judge.Batch, count)
	for no := range int64(count) {
		batches <- judge.Batch{File: model.File{Name: "big.in"}, Cases: []model.Case{{ID: no + 1, No: no + 1, Input: content(), Answer: content(), HasAnswer: true}}}
	}
	close(batches)
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	var whole atomic.Int32
	err = run.Execute(ctx, batches, func(j judge.Judged) {
		if r := j.Results[0]; r.Verdict == model.AC && r.Output.Size() == int64(len(text)) {
			whole.Add(1)
		}
		judge.DiscardOutputs(j.Results)
		j.Committed()
		delivered()
	})
	return int(whole.Load()), err
}

func wantCopied(t *testing.T, c *Coordinator, count, size int) {
	t.Helper()
	run := c.NewRun(shellTask(t, "cat"))
	defer run.Close(t.Context())
	if accepted, err := copyCases(t, run, count, size, func() {}); err != nil || accepted != count {
		t.Errorf("%d of %d cases of %d bytes came back: %v", accepted, count, size, err)
	}
}

func wantRefusal(t *testing.T, err error, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !model.IsInput(err) || !strings.Contains(err.Error(), part) {
			t.Errorf("got %v, want an input error with %q", err, part)
		}
	}
}

func TestARunAdaptsToTheServersLimits(t *testing.T) {
	t.Parallel()
	const required = "max_bytes_required: true, "
	for name, c := range map[string]struct {
		settings, limits string
		count, size      int
	}{
		"small messages":                {"max_payload: 64KB", "", 2, 1100 << 10},
		"the smallest messages":         {"max_payload: 4KB", "", 2, 100 << 10},
		"a size is required":            {"", required, 2, 1100 << 10},
		"a small server":                {"jetstream { max_file_store: 20MB }", required, 2, 1100 << 10},
		"more cases than the stream":    {"", required + "disk_max_stream_bytes: 2MB", 12, 200 << 10},
		"more cases than the account":   {"", "max_file: 2MB", 12, 200 << 10},
		"a case over half of the room":  {"", required + "max_file: 4MB", 2, 1100 << 10},
		"no disk":                       {"", required + "max_file: 0, max_mem: 16MB", 2, 1100 << 10},
		"one stream with two consumers": {"", "max_streams: 1, max_consumers: 2, max_ack_pending: 1", 3, 1100 << 10},
		"short pulls":                   {"jetstream { limits { max_request_batch: 2, max_ack_pending: 2 } }", "", 8, 15},
		"few subscriptions":             {"max_subscriptions: 8", "", 8, 1100 << 10},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			access := limited(t, c.settings, c.limits)
			startWorker(t, access, 3)
			coordinator, _ := connect(t, access, 5*time.Second)
			wantCopied(t, coordinator, c.count, c.size)
		})
	}
}

func TestARunLeavesRoomForAnother(t *testing.T) {
	t.Parallel()
	access := limited(t, "", "max_bytes_required: true, max_file: 16MB")
	c, _ := connect(t, access, time.Minute)
	check(t, c.NewRun(queenTask).prepare(t.Context()))
	startWorker(t, access, 1)
	wantCopied(t, c, 1, 15)
}

func TestLimitsThatCannotBeMetAreNamed(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		settings, limits, script string
		size                     int
		want                     string
	}{
		"no storage":           {"", "max_file: 0, max_mem: 0", "cat", 15, "max_file"},
		"one consumer":         {"", "max_consumers: 1", "cat", 15, "max_consumers"},
		"a case too large":     {"", "max_bytes_required: true, disk_max_stream_bytes: 2MB", "cat", 3 << 20, "big.in"},
		"an output too large":  {"", "max_file: 2MB", "head -c 3000000 /dev/zero", 15, "max_file"},
		"a server that's full": {"jetstream { max_file_store: 1MB }", "", "cat", 3 << 20, "max_file_store"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			access := limited(t, c.settings, c.limits)
			startWorker(t, access, 1)
			coordinator, _ := connect(t, access, time.Second)
			run := coordinator.NewRun(shellTask(t, c.script))
			_, err := copyCases(t, run, 1, c.size, func() { t.Error("the case got a verdict") })
			wantRefusal(t, err, c.want)
			run.Close(t.Context())
			if got := streams(t, coordinator); got != 0 {
				t.Errorf("%d streams are left", got)
			}
		})
	}
	t.Run("no stream left", func(t *testing.T) {
		c, _ := connect(t, limited(t, "", "max_streams: 1"), time.Minute)
		check(t, c.NewRun(queenTask).prepare(t.Context()))
		wantRefusal(t, c.NewRun(queenTask).prepare(t.Context()), "max_streams")
	})
	t.Run("tiny messages", func(t *testing.T) {
		_, err := Connect(t.Context(), limited(t, "max_payload: 1KB", ""), time.Minute, func(string) {})
		wantRefusal(t, err, "max_payload")
	})
}

func TestAWorkersLongReasonFitsASmallMessage(t *testing.T) {
	t.Parallel()
	access := limited(t, "max_payload: 4KB", "")
	startWorker(t, access, 1)
	c, news := connect(t, access, time.Minute)
	run := c.NewRun(judge.Task{Kind: "generic", Engine: "sol@1", Builtin: strings.Repeat("<", 5000)})
	check(t, run.prepare(t.Context()))
	inBackground(t, func(ctx context.Context) { _ = run.advertise(ctx) })
	news.await(t, "has no built-in <<<")
}
