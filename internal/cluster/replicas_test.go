package cluster

import (
	"fmt"
	"net"
	"net/url"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/nats-io/nats-server/v2/server"
	"github.com/nats-io/nats.go/jetstream"
)

// clusterOf starts so many servers, and returns once they have a leader that knows them all.
func clusterOf(t *testing.T, count int) (servers []*server.Server, addresses []string) {
	t.Helper()
	var routes []*url.URL
	var ports []int
	for range count {
		free := must(net.Listen("tcp", "127.0.0.1:0"))
		routes, ports = append(routes, &url.URL{Scheme: "nats", Host: free.Addr().String()}), append(ports, free.Addr().(*net.TCPAddr).Port)
		check(t, free.Close())
	}
	for i, port := range ports {
		s, address := existing(t, &server.Options{
			JetStream: true, Authorization: "secret", ServerName: fmt.Sprint("n", i), Routes: routes,
			Cluster: server.ClusterOpts{Name: "lab", Host: "127.0.0.1", Port: port},
		})
		servers, addresses = append(servers, s), append(addresses, address)
	}
	eventually(t, "a leader", func() bool {
		return slices.ContainsFunc(servers, func(s *server.Server) bool { return len(s.JetStreamClusterPeers()) == count })
	})
	return servers, addresses
}

func accessTo(addresses ...string) Access {
	return Access{URLs: strings.Join(addresses, ","), Token: "secret"}
}

func TestAClusterOfServers(t *testing.T) {
	t.Parallel()
	_, addresses := clusterOf(t, 3)
	for _, address := range addresses {
		startWorker(t, accessTo(address), 1)
	}
	c, _ := connect(t, accessTo(addresses...), 5*time.Second)
	for asked, want := range []int{3, 1} {
		c.Replicas = asked
		run := c.NewRun(queenTask)
		execute(t, run, 100, wantAccepted(t))
		if got := run.queue.stream.CachedInfo().Config.Replicas; got != want {
			t.Errorf("asking for %d replicas gave %d, want %d", asked, got, want)
		}
		run.Close(t.Context())
		eventually(t, "the stream to go", func() bool { return streams(t, c) == 0 })
	}
	c.Replicas = 5
	wantRefusal(t, c.NewRun(queenTask).prepare(t.Context()), "lower option Replicas")
}

func TestARunOutlivesTheServerThatLeadsItsStream(t *testing.T) {
	t.Parallel()
	servers, addresses := clusterOf(t, 3)
	startWorker(t, accessTo(addresses...), 2)
	c, _ := connect(t, accessTo(addresses...), 8*time.Second)
	run := c.NewRun(shellTask(t, "cat"))
	stopLeader := sync.OnceFunc(func() {
		eventually(t, "the stream's leader", func() bool {
			leader := slices.IndexFunc(servers, func(s *server.Server) bool {
				return s.JetStreamIsStreamLeader(server.DEFAULT_GLOBAL_ACCOUNT, streamPrefix+run.queue.run)
			})
			if leader >= 0 {
				servers[leader].Shutdown()
			}
			return leader >= 0
		})
	})
	const count = 12
	if accepted, err := copyCases(t, run, count, 1100<<10, stopLeader); err != nil || accepted != count {
		t.Errorf("%d of %d cases came back: %v", accepted, count, err)
	}
}

func TestTooFewServersKeepOneReplica(t *testing.T) {
	t.Parallel()
	_, addresses := clusterOf(t, 2)
	c, news := connect(t, accessTo(addresses...), time.Minute)
	check(t, c.NewRun(queenTask).prepare(t.Context()))
	news.await(t, "the run has one")

	alone, _ := connect(t, limited(t, "", ""), time.Minute)
	alone.Replicas = 3
	wantRefusal(t, alone.NewRun(queenTask).prepare(t.Context()), "lower option Replicas")
}

func TestReplicasShareAnAccountsStorageButNotATiers(t *testing.T) {
	tier := jetstream.Tier{Store: 300, Limits: jetstream.AccountLimits{MaxStore: 900}}
	plain, tiered := &jetstream.AccountInfo{Tier: tier}, &jetstream.AccountInfo{Tiers: map[string]jetstream.Tier{"R3": tier}}
	if a, b := must(allowanceFor(plain, 3)).bytes, must(allowanceFor(tiered, 3)).bytes; a != 200 || b != 800 {
		t.Errorf("got %d and %d bytes", a, b)
	}
	_, err := allowanceFor(tiered, 1)
	wantRefusal(t, err, "no tier R1")
}
