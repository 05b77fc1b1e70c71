package cluster

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/x509"
	"encoding/pem"
	"net"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/nats-io/jwt/v2"
	"github.com/nats-io/nats-server/v2/server"
	"github.com/nats-io/nats.go"
	"github.com/nats-io/nkeys"

	"pzl/internal/judge"
	"pzl/store/model"
)

func TestARunOutlivesARestartOfAnExistingServer(t *testing.T) {
	t.Parallel()
	options := &server.Options{JetStream: true, Users: []*server.User{{Username: "ann", Password: "p@ss"}}}
	first, address := existing(t, options)
	access := Access{URLs: "nats://ann:p%40ss@" + address + ", ann:p%40ss@" + address}
	startWorker(t, access, 2)
	c := must(Connect(t.Context(), access, time.Second, func(string) {}))
	defer c.Close()
	execute(t, c.NewRun(queenTask), 300, func(j judge.Judged) {
		wantAccepted(t)(j)
		if j.Results[0].CaseNo == 100 {
			port := first.Addr().(*net.TCPAddr).Port
			first.Shutdown()
			existing(t, &server.Options{JetStream: true, Users: options.Users, Port: port, StoreDir: options.StoreDir})
		}
	})
}

func TestACredentialsFile(t *testing.T) {
	t.Parallel()
	operator, user := must(nkeys.CreateOperator()), must(nkeys.CreateUser())
	system, account := must(nkeys.CreateAccount()), must(nkeys.CreateAccount())
	resolver := &server.MemAccResolver{}
	claims := jwt.NewAccountClaims(must(account.PublicKey()))
	claims.Limits.DiskStorage = jwt.NoLimit
	for _, claims := range []*jwt.AccountClaims{claims, jwt.NewAccountClaims(must(system.PublicKey()))} {
		check(t, resolver.Store(claims.Subject, must(claims.Encode(operator))))
	}
	s, address := existing(t, &server.Options{
		JetStream: true, TrustedKeys: []string{must(operator.PublicKey())}, AccountResolver: resolver, SystemAccount: must(system.PublicKey()),
	})
	must(s.LookupAccount(claims.Subject)) // of two first logins at once, the server may give one a half-built account
	access := Access{URLs: address, Creds: filepath.Join(t.TempDir(), "user.creds")}
	check(t, os.WriteFile(access.Creds, []byte("not credentials"), 0o600))
	if _, err := Connect(t.Context(), access, time.Minute, func(string) {}); !model.IsInput(err) {
		t.Errorf("got %v", err)
	}
	signed := must(jwt.NewUserClaims(must(user.PublicKey())).Encode(account))
	check(t, os.WriteFile(access.Creds, must(jwt.FormatUserConfig(signed, must(user.Seed()))), 0o600))
	startWorker(t, access, 1)
	c := must(Connect(t.Context(), access, time.Minute, func(string) {}))
	defer c.Close()
	execute(t, c.NewRun(queenTask), 3, wantAccepted(t))
}

func TestUnsafeOrUselessServersAreRefused(t *testing.T) {
	t.Parallel()
	users := []*server.User{{Username: "ann", Password: "secret"}, {Username: "guest"}}
	for _, c := range []struct {
		options *server.Options
		prefix  string
		want    string
	}{
		{&server.Options{JetStream: true}, "", "lets anyone in"},
		{&server.Options{JetStream: true, Users: users, NoAuthUser: "guest"}, "ann:secret@", "lets anyone in"},
		{&server.Options{Authorization: "secret"}, "", "no JetStream"},
		{&server.Options{JetStream: true, Authorization: "other"}, "secret@", "refused the token"},
		{&server.Options{JetStream: true, Authorization: "secret"}, "tls://", "offers no TLS"},
	} {
		_, address := existing(t, c.options)
		err := Work(t.Context(), WorkerOptions{Access: Access{URLs: c.prefix + address, Token: "secret"}, Jobs: 1, Tell: func(string) {}})
		if !model.IsInput(err) || !strings.Contains(err.Error(), c.want) || strings.Contains(err.Error(), "secret@") {
			t.Errorf("got %v, want %q", err, c.want)
		}
	}
}

func TestOnlyLoopbackGoesWithoutTLS(t *testing.T) {
	for urls, want := range map[string]bool{
		"127.0.0.1:1": false, "nats://localhost,nats://[::1]:2": false,
		"tls://127.0.0.1": true, "nats://192.0.2.1": true, "127.0.0.1,nats.invalid": true,
	} {
		access, options := Access{URLs: urls}, nats.Options{}
		check(t, must(access.transport(must(access.servers())))(&options))
		if options.Secure != want || !want && !options.IgnoreDiscoveredServers {
			t.Errorf("%s: TLS is %t, want %t", urls, options.Secure, want)
		}
	}
}

func TestTheUsersOwnCertificate(t *testing.T) {
	t.Parallel()
	key := must(ecdsa.GenerateKey(elliptic.P256(), rand.Reader))
	template := &x509.Certificate{IPAddresses: []net.IP{net.IPv4(127, 0, 0, 1)}, NotAfter: time.Now().Add(time.Hour)}
	write := func(kind string, content []byte) string {
		path := filepath.Join(t.TempDir(), "file.pem")
		check(t, os.WriteFile(path, pem.EncodeToMemory(&pem.Block{Type: kind, Bytes: content}), 0o600))
		return path
	}
	certificate := write("CERTIFICATE", must(x509.CreateCertificate(rand.Reader, template, template, &key.PublicKey, key)))
	s := must(Listen(Listener{Address: "127.0.0.1:0", Token: "secret", CertFile: certificate, KeyFile: write("PRIVATE KEY", must(x509.MarshalPKCS8PrivateKey(key)))}))
	defer s.Close()
	for _, access := range []Access{s.Access, {URLs: s.Access.URLs, Token: "secret", CA: certificate}} {
		l := must(dial(t.Context(), access, func(string) {}))
		if _, err := l.conn.TLSConnectionState(); err != nil {
			t.Error(err)
		}
		l.close()
	}
	if s.nats.MonitorAddr() != nil || s.nats.ClusterAddr() != nil || s.nats.ProfilerAddr() != nil {
		t.Error("the server has opened another port")
	}
}
