//go:build unix

package cluster

import (
	"context"
	"errors"
	"os"
	"os/exec"
	"syscall"
	"testing"
	"time"
)

const benchmarkServer = "PZL_BENCHMARK_SERVER"

// The benchmark's workers are this binary again, so that their CPU time is not the coordinator's.
func TestMain(m *testing.M) {
	if urls := os.Getenv(benchmarkServer); urls != "" {
		ctx, stop := context.WithCancel(context.Background())
		go func() {
			_, _ = os.Stdin.Read(make([]byte, 1))
			stop()
		}()
		_ = Work(ctx, WorkerOptions{Access: Access{URLs: urls, Token: "secret"}, Jobs: 32, Tell: func(string) {}})
		return
	}
	m.Run()
}

// BenchmarkCoordinator sends batches that take no time to judge through a coordinator with its
// embedded server. Since the workers share its machine, it also reports the coordinator's own CPU time.
func BenchmarkCoordinator(b *testing.B) {
	s, c, _ := embedded(b, DefaultRedeliverAfter)
	for range 4 {
		worker := exec.Command(must(os.Executable()))
		worker.Env = append(os.Environ(), benchmarkServer+"="+s.Access.URLs)
		stdin := must(worker.StdinPipe())
		check(b, worker.Start())
		b.Cleanup(func() { check(b, errors.Join(stdin.Close(), worker.Wait())) })
	}
	eventually(b, "the workers", func() bool { return s.nats.NumClients() >= 5 })
	run := c.NewRun(queenTask)
	defer run.Close(b.Context())
	b.ResetTimer()
	before := cpuTime(b)
	execute(b, run, b.N, wantAccepted(b))
	b.ReportMetric(float64(b.N)/b.Elapsed().Seconds(), "batches/s")
	b.ReportMetric(float64(b.N)/(cpuTime(b)-before).Seconds(), "batches/coordinator-cpu-s")
}

func cpuTime(b *testing.B) time.Duration {
	var usage syscall.Rusage
	check(b, syscall.Getrusage(syscall.RUSAGE_SELF, &usage))
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}
