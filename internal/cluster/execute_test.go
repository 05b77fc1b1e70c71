package cluster

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/nats-io/nats.go/jetstream"

	"pzl/internal/judge"
	"pzl/store/model"
)

// impersonate answers a run's batches with whatever reports it is given.
func impersonate(t *testing.T, run *Run, answer func(judge.Batch) []report) {
	inBackground(t, func(ctx context.Context) {
		q := &queue{link: run.queue.link, timing: run.queue.timing, run: run.queue.run}
		for q.open(ctx) != nil {
			if sleep(ctx, time.Millisecond) != nil {
				return
			}
		}
		consuming := must(q.incoming.Consume(func(msg jetstream.Msg) {
			for _, r := range answer(must(receive[judge.Batch](ctx, q, msg))) {
				_, _ = send(ctx, q, topicResults, msg.Headers().Get(headerBatch), "results", r) // the run may be over
			}
			_ = msg.Ack()
		}))
		<-ctx.Done()
		consuming.Stop()
	})
}

func TestDuplicatesAreDroppedAndWrongReportsRetried(t *testing.T) {
	t.Parallel()
	_, c, _ := embedded(t, time.Minute)
	run := c.NewRun(queenTask)
	tries := map[int64]int{}
	impersonate(t, run, func(batch judge.Batch) []report {
		no := batch.Cases[0].No
		good := newReport("w:1", []model.Result{{CaseID: no, CaseNo: no, Verdict: model.AC}})
		tries[no]++
		switch {
		case no == 1:
			return []report{newReport("w:1", []model.Result{{CaseID: 2, CaseNo: 2, Verdict: model.AC}})}
		case no == 2 && tries[no] == 1:
			return []report{newReport("w:1", nil)}
		case no == 2 && tries[no] == 2:
			return []report{newReport("w:1", []model.Result{{CaseID: no, CaseNo: no, Verdict: 99}})}
		}
		return []report{good, good, good}
	})
	execute(t, run, 200, func(j judge.Judged) {
		if r := j.Results[0]; r.CaseNo != 1 {
			wantAccepted(t)(j)
		} else if r.Verdict != model.JE || !strings.Contains(r.Message, "another case") {
			t.Errorf("got %+v", r)
		}
	})
}

func TestReportsAreAcknowledgedOnlyAfterTheirCommit(t *testing.T) {
	t.Parallel()
	s, c, _ := embedded(t, time.Minute)
	startWorker(t, s.Access, 2)
	run := c.NewRun(queenTask)
	var commits []func()
	const count = 3 * extraBatches // more than a window
	execute(t, run, count, func(j judge.Judged) { commits = append(commits, j.Committed) })
	pending := func() int { return must(run.queue.incoming.Info(t.Context())).NumAckPending }
	if got := pending(); got != count {
		t.Errorf("%d reports await their commit, want %d", got, count)
	}
	for _, commit := range commits {
		commit()
	}
	eventually(t, "the acknowledgements", func() bool { return pending() == 0 })
}

func TestStreamsOfFinishedAndDeadRunsAreRemoved(t *testing.T) {
	t.Parallel()
	s, c, _ := embedded(t, time.Minute)
	dead := must(s.Connect(time.Millisecond, func(string) {}))
	check(t, dead.NewRun(queenTask).prepare(t.Context()))
	dead.Close()
	check(t, c.NewRun(queenTask).prepare(t.Context()))
	must(c.link.js.CreateStream(t.Context(), jetstream.StreamConfig{Name: "PZL_NOT_OURS"}))
	time.Sleep(2 * dead.timing.lease())

	startWorker(t, s.Access, 1)
	run := c.NewRun(queenTask)
	execute(t, run, 3, wantAccepted(t))
	run.Close(t.Context())
	if got := streams(t, c); got != 2 {
		t.Errorf("%d streams are left, want the live run's and the stranger's", got)
	}
}

func TestWorkersDeclineWhatTheyWouldJudgeDifferently(t *testing.T) {
	t.Parallel()
	for reason, alter := range map[string]func(*setup, *notice){
		"messages are of version":  func(_ *setup, n *notice) { n.Protocol++ },
		"has no built-in queen@99": func(o *setup, _ *notice) { o.Task.Builtin = "queen@99" },
		"gives other answers":      func(o *setup, _ *notice) { o.Probe.Answers[0]++ },
	} {
		t.Run(reason, func(t *testing.T) {
			s, c, news := embedded(t, time.Minute)
			run := c.NewRun(queenTask)
			check(t, run.prepare(t.Context()))
			o := setup{Task: queenTask, Probe: must(newProbe(t.Context(), queenTask))}
			alter(&o, &run.notice)
			body := must(encode(o))
			run.notice.Order, run.notice.OrderSize = digestOf(body), int64(len(body))
			check(t, run.queue.upload(t.Context(), run.notice.Order, "the order", model.Content{Bytes: body}))
			inBackground(t, func(ctx context.Context) { _ = run.advertise(ctx) })
			startWorker(t, s.Access, 1).await(t, reason)
			news.await(t, reason)
			if got := run.Workers(); got != "waiting for workers" {
				t.Errorf("the progress line says %q", got)
			}
		})
	}
}

func TestTheWindowFeedsEverySlotAndIsBounded(t *testing.T) {
	for _, c := range []struct {
		slots, want int
		size        int64
	}{{0, 64, 10}, {1000, 4064, 10}, {1000, 1002, 8 << 20}, {1, 8, 8 << 20}} {
		w := newWindow()
		for w.hasRoom(c.slots) {
			w.add(judge.Batch{Cases: []model.Case{{Input: model.Content{Large: &model.Large{Size: c.size}}}}})
		}
		if len(w.pending) != c.want {
			t.Errorf("%+v: the window holds %d", c, len(w.pending))
		}
	}
}

func TestTheCacheKeepsWhatIsInUseOrRecent(t *testing.T) {
	c, dir, downloads := cache{limit: 25, files: map[string]*cachedFile{}}, t.TempDir(), ""
	use := func(digest string) (release func()) {
		_, release, err := c.use(model.Large{Digest: digest, Size: 10}, func() (string, error) {
			downloads += digest
			return filepath.Join(dir, digest), os.WriteFile(filepath.Join(dir, digest), nil, 0o600)
		})
		check(t, err)
		return release
	}
	use("a") // and never released
	for _, digest := range "bbcbab" {
		use(string(digest))()
	}
	if files := must(os.ReadDir(dir)); downloads != "abcb" || len(files) != 2 {
		t.Errorf("downloaded %s and kept %v", downloads, files)
	}
}

func TestFilesOfAnySizeArriveWholeAndAreDiscarded(t *testing.T) {
	t.Parallel()
	_, c, _ := embedded(t, time.Minute)
	run := c.NewRun(queenTask)
	check(t, run.prepare(t.Context()))
	for _, size := range []int{0, 1, maxChunk, maxChunk + 1, partSize - 1, partSize, partSize + 1, partSize + maxChunk, 4<<20 + 1} {
		name, sent := fmt.Sprint(size), bytes.Repeat([]byte("abc"), size)[:size]
		var got bytes.Buffer
		check(t, run.queue.upload(t.Context(), name, name, model.Content{Bytes: sent}))
		check(t, run.queue.download(t.Context(), name, &got))
		run.queue.discard(t.Context(), name)
		if left := must(run.queue.stream.Info(t.Context())).State.Msgs; !bytes.Equal(got.Bytes(), sent) || left != 1 {
			t.Errorf("got %d of %d bytes, and left %d chunks beside the order", got.Len(), size, left-1)
		}
	}
}

func TestADamagedFileIsRefused(t *testing.T) {
	t.Parallel()
	_, c, _ := embedded(t, time.Minute)
	run, dir := c.NewRun(queenTask), t.TempDir()
	check(t, run.prepare(t.Context()))
	check(t, run.queue.upload(t.Context(), "file", "a file", model.Content{Bytes: []byte("abd")}))
	_, err := run.queue.downloadFile(t.Context(), "file", dir, model.Large{Size: 3, Digest: digestOf([]byte("abc"))})
	if !strings.Contains(fmt.Sprint(err), "damaged") || len(must(os.ReadDir(dir))) > 0 {
		t.Errorf("got %v", err)
	}
}
