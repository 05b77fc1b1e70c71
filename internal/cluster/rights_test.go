package cluster

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/nats-io/nats-server/v2/server"
)

// documentedServer is the configuration that the manual gives, with the same password for each user.
func documentedServer(t *testing.T) string {
	found := regexp.MustCompile("(?s)```conf\n(.*?)```").FindSubmatch(must(os.ReadFile("../../docs/cluster.md")))
	if found == nil {
		t.Fatal("the manual has no configuration")
	}
	return strings.ReplaceAll(string(found[1]), "…", "secret")
}

func serverWithRights(rights string) string {
	return fmt.Sprintf("jetstream {}\nauthorization { users: [{user: ann, password: secret, permissions: {%s}}] }", rights)
}

func workUntilRefused(t *testing.T, access Access, news *diary) error {
	ctx, cancel := context.WithTimeout(t.Context(), 3*time.Minute)
	defer cancel()
	return Work(ctx, WorkerOptions{Access: access, Jobs: 1, Tell: news.tell})
}

func TestTheDocumentedRightsAreEnough(t *testing.T) {
	t.Parallel()
	_, address, _ := configured(t, documentedServer(t))
	for _, user := range []string{"coordinator", "worker"} {
		t.Run("a worker as "+user, func(t *testing.T) {
			startWorker(t, Access{URLs: user + ":secret@" + address}, 1)
			c, _ := connect(t, Access{URLs: "coordinator:secret@" + address}, 5*time.Second)
			wantCopied(t, c, 2, 1100<<10)
			if got := streams(t, c); got != 0 || c.link.conn.LastError() != nil {
				t.Errorf("%d streams are left: %v", got, c.link.conn.LastError())
			}
		})
	}
}

func TestAMissingRightIsNamedAtOnce(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		rights              string
		worker, coordinator string // the subject that each is to name, if it needs it
	}{
		{`publish: "pzl.>", subscribe: "pzl.>"`, "_INBOX.", "_INBOX."},
		{`publish: "pzl.>"`, "$JS.API.", "$JS.API."},
		{`publish: ["pzl.>", "$JS.API.>"]`, "$JS.ACK.", "$JS.ACK."},
		{`publish: "$JS.>"`, "pzl.", "pzl."},
		{`subscribe: "_INBOX.>"`, "pzl.*.notice", "pzl.hello"},
		{`publish: {deny: "$JS.API.CONSUMER.MSG.NEXT.>"}`, "$JS.API.CONSUMER.MSG.NEXT.", "$JS.API.CONSUMER.MSG.NEXT."},
		{`publish: {deny: "$JS.API.STREAM.CREATE.*"}`, "", "$JS.API.STREAM.CREATE."},
		{`publish: {deny: "pzl.*.results"}`, "pzl.TRIAL.results", ""},
	} {
		_, address, _ := configured(t, serverWithRights(c.rights))
		access, news := Access{URLs: "ann:secret@" + address}, &diary{}
		if c.worker != "" {
			err := workUntilRefused(t, access, news)
			wantRefusal(t, err, `to "`+c.worker, "let it publish to")
			if strings.Contains(news.text, "ready") || strings.Contains(fmt.Sprint(err), "secret") {
				t.Errorf("with %s, the worker said %q and %v", c.rights, news.text, err)
			}
		}
		if c.coordinator != "" {
			_, err := Connect(t.Context(), access, time.Minute, news.tell)
			wantRefusal(t, err, `to "`+c.coordinator)
		}
	}
}

func TestARightThatIsWithdrawnEndsBothSides(t *testing.T) {
	t.Parallel()
	s, address, path := configured(t, serverWithRights(`publish: ">"`))
	access := Access{URLs: "ann:secret@" + address}
	c, news := connect(t, access, time.Minute)
	run := c.NewRun(shellTask(t, "sleep 60"))
	ran, worked := make(chan error, 1), make(chan error, 1)
	go func() { worked <- workUntilRefused(t, access, &diary{}) }()
	go func() {
		_, err := copyCases(t, run, 1, 15, func() {})
		ran <- err
	}()
	news.await(t, "joined")
	options := must(server.ProcessConfigFile(path))
	options.Host, options.Port, options.NoSigs = "127.0.0.1", server.RANDOM_PORT, true
	options.StoreDir, options.AuthTimeout = filepath.Dir(s.StoreDir()), dialTimeout.Seconds()
	options.Users[0].Permissions.Publish.Deny = []string{"pzl.*.notice", "$JS.ACK.>"}
	check(t, s.ReloadOptions(options))
	wantRefusal(t, <-ran, ".notice")
	wantRefusal(t, <-worked, "$JS.ACK.")
}

func TestAWorkerDoesWithoutTidying(t *testing.T) {
	t.Parallel()
	_, address, _ := configured(t, documentedServer(t))
	l := must(dial(t.Context(), Access{URLs: "worker:secret@" + address}, func(string) {}))
	defer l.close()
	for _, subject := range []string{apiListStreams, apiDeleteStream + trialStream, "elsewhere"} {
		check(t, l.conn.Publish(subject, nil))
	}
	wantRefusal(t, <-l.refused, "elsewhere")
}

// What a worker asks while its server is away is denied just before it greets that again.
func TestAWorkerThatWasDeniedTidyingIsStillReady(t *testing.T) {
	t.Parallel()
	_, address, _ := configured(t, documentedServer(t))
	news := &diary{}
	w := &worker{link: must(dial(t.Context(), Access{URLs: "worker:secret@" + address}, news.tell)), tell: news.tell}
	defer w.close()
	check(t, w.conn.Publish(apiListStreams, nil))
	check(t, w.greet())
	news.await(t, "ready")
}

func TestTooFewSubscriptionsAreNamed(t *testing.T) {
	t.Parallel()
	access := limited(t, "max_subscriptions: 2", "")
	c, _ := connect(t, access, time.Minute)
	_, err := copyCases(t, c.NewRun(queenTask), 1, 15, func() {})
	wantRefusal(t, err, "max_subscriptions")
}
