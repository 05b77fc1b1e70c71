package cluster

import (
	"bytes"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/nats-io/nats-server/v2/server"

	"pzl/engine"
	"pzl/engine/registry"
	"pzl/internal/judge"
	"pzl/store/model"
)

var queenTask = judge.Task{Kind: "queen", Engine: "queen@1", Builtin: "queen@1"}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// diary gathers what a coordinator or a worker tells its user.
type diary struct {
	mutex sync.Mutex
	text  string
}

func (d *diary) tell(line string) {
	d.mutex.Lock()
	defer d.mutex.Unlock()
	d.text += line + "\n"
}

func (d *diary) await(t testing.TB, part string) {
	t.Helper()
	eventually(t, part, func() bool {
		d.mutex.Lock()
		defer d.mutex.Unlock()
		return strings.Contains(d.text, part)
	})
}

func eventually(t testing.TB, what string, done func() bool) {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); !done(); time.Sleep(5 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatal("gave up waiting for " + what)
		}
	}
}

func embedded(t testing.TB, wait time.Duration) (*Server, *Coordinator, *diary) {
	t.Helper()
	s, err := Listen(Listener{Address: "127.0.0.1:0", Token: "secret"})
	check(t, err)
	news := &diary{}
	c, err := s.Connect(wait, news.tell)
	check(t, err)
	t.Cleanup(func() {
		c.Close()
		check(t, s.Close())
	})
	return s, c, news
}

// existing starts a server as its administrator might, and returns its address.
func existing(t *testing.T, options *server.Options) (*server.Server, string) {
	t.Helper()
	options.Host, options.NoSigs = "127.0.0.1", true
	if options.Port == 0 {
		options.Port, options.StoreDir = server.RANDOM_PORT, t.TempDir()
	}
	s := &Server{}
	check(t, s.start(options))
	t.Cleanup(s.nats.Shutdown)
	return s.nats, s.nats.Addr().String()
}

func inBackground(t testing.TB, work func(context.Context)) {
	var running sync.WaitGroup
	ctx, stop := context.WithCancel(context.Background())
	running.Go(func() { work(ctx) })
	t.Cleanup(func() {
		stop()
		running.Wait()
	})
}

func startWorker(t testing.TB, access Access, jobs int) *diary {
	news := &diary{}
	inBackground(t, func(ctx context.Context) {
		if err := Work(ctx, WorkerOptions{Access: access, Jobs: jobs, Tell: news.tell}); !errors.Is(err, context.Canceled) {
			t.Error(err)
		}
	})
	return news
}

func queenBatch(no int64) judge.Batch {
	return judge.Batch{Cases: []model.Case{{
		ID: no, No: no, Input: model.Content{Bytes: []byte("4 4 6 2")}, Answer: model.Content{Bytes: []byte("1")}, HasAnswer: true,
	}}}
}

// execute runs so many one-case batches, and checks that each is delivered once.
func execute(t testing.TB, run *Run, count int, each func(judge.Judged)) {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), 2*time.Minute)
	defer cancel()
	batches := make(chan judge.Batch)
	go func() {
		defer close(batches)
		for no := 1; no <= count && ctx.Err() == nil; no++ {
			select {
			case batches <- queenBatch(int64(no)):
			case <-ctx.Done():
			}
		}
	}()
	var mutex sync.Mutex
	deliveries, delivered := 0, map[int64]bool{}
	check(t, run.Execute(ctx, batches, func(j judge.Judged) {
		mutex.Lock()
		defer mutex.Unlock()
		deliveries, delivered[j.Results[0].CaseNo] = deliveries+1, true
		each(j)
	}))
	if deliveries != count || len(delivered) != count {
		t.Errorf("%d deliveries of %d batches, want %d", deliveries, len(delivered), count)
	}
}

// prepare puts a run on the server, and does no more.
func (r *Run) prepare(ctx context.Context) error {
	if _, err := r.makeQueue(ctx); err != nil {
		return err
	}
	return r.sendOrder(ctx)
}

func wantAccepted(t testing.TB) func(judge.Judged) {
	return func(j judge.Judged) {
		if r := j.Results[0]; r.Verdict != model.AC || !strings.Contains(r.Worker, ":") {
			t.Errorf("got %+v", r)
		}
		j.Committed()
	}
}

type echo struct{}

func (echo) Solve(_ context.Context, dst, input []byte) ([]byte, error) {
	return append(dst, input...), nil
}

func TestGoEngineOnLargeOpaqueCase(t *testing.T) {
	e := registry.Engine{Name: "echo", Version: len(registry.Engines()), Kind: "generic", NewSolver: func() engine.Solver { return echo{} }}
	check(t, registry.RegisterEngine(e))
	text, file := bytes.Repeat([]byte("a\n"), model.MaxInMemory), filepath.Join(t.TempDir(), "input")
	check(t, os.WriteFile(file, text, 0o600))
	content := model.Content{Large: &model.Large{Digest: fmt.Sprintf("%x", sha256.Sum256(text)), Size: int64(len(text)), Path: file}}
	batches := make(chan judge.Batch, 1)
	batches <- judge.Batch{Cases: []model.Case{{ID: 1, No: 1, Input: content, Answer: content, HasAnswer: true}}}
	close(batches)
	s, c, _ := embedded(t, time.Minute)
	startWorker(t, s.Access, 1)
	var results []model.Result
	run := c.NewRun(judge.Task{Kind: "generic", Engine: e.Label(), Builtin: e.Label()})
	check(t, run.Execute(t.Context(), batches, func(j judge.Judged) { results = j.Results }))
	defer judge.DiscardOutputs(results)
	if r := results[0]; r.Verdict != model.AC || r.Output.Large == nil || !bytes.Equal(must(os.ReadFile(r.Output.Large.Path)), text) {
		t.Errorf("got %v %q with %d bytes", r.Verdict, r.Message, r.Output.Size())
	}
}

func streams(t *testing.T, c *Coordinator) (count int) {
	for range c.link.js.StreamNames(t.Context()).Name() {
		count++
	}
	return count
}
