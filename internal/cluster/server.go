package cluster

import (
	"cmp"
	"crypto/tls"
	"errors"
	"fmt"
	"net"
	"os"
	"strconv"
	"sync/atomic"
	"time"

	"github.com/nats-io/nats-server/v2/server"

	"pzl/internal/scratch"
	"pzl/internal/text/loopback"
	"pzl/store/model"
)

// Listener says how to start the embedded server.
type Listener struct {
	Address           string // HOST:PORT; without a host, every interface; port 0 is any free one
	Token             string // empty for the one kept in the user's configuration
	CertFile, KeyFile string // empty for the kept certificate, which loopback does without
}

// Server is a NATS server inside this process.
type Server struct {
	// Address is the listener's, with the port that it got.
	Address string
	// Access is what a worker needs to reach it.
	Access Access

	nats    *server.Server
	storage string
}

// Listen starts a server that opens that one port, and lets nobody in without the token.
func Listen(l Listener) (_ *Server, err error) {
	host, portText, err := net.SplitHostPort(l.Address)
	port, portErr := strconv.ParseUint(portText, 10, 16)
	if err != nil || portErr != nil {
		return nil, model.Inputf("option Listen %s: expected HOST:PORT, such as :4222 for every interface or 127.0.0.1:4222 for this machine alone", l.Address)
	}
	s := &Server{Access: Access{Token: l.Token}}
	if l.Token == "" {
		s.Access.Token, err = keptToken()
		if err != nil {
			return nil, err
		}
	}
	options := &server.Options{
		Host: cmp.Or(host, "0.0.0.0"), Port: cmp.Or(int(port), server.RANDOM_PORT), Authorization: s.Access.Token,
		JetStream: true, NoSigs: true,
		// The defaults, of two seconds, drop a worker whose cores are all busy.
		TLSTimeout: dialTimeout.Seconds(), AuthTimeout: dialTimeout.Seconds(),
	}
	scheme := "nats://"
	if !loopback.Is(host) || l.CertFile != "" {
		certificate, err := l.certificate()
		if err != nil {
			return nil, err
		}
		options.TLSConfig = &tls.Config{Certificates: []tls.Certificate{certificate}, MinVersion: tls.VersionTLS13}
		scheme, s.Access.Pin = "tls://", pinOf(certificate.Leaf)
	}
	s.storage, err = scratch.Dir("cluster")
	if err != nil {
		return nil, err
	}
	options.StoreDir = s.storage
	if err := s.start(options); err != nil {
		return nil, errors.Join(fmt.Errorf("option Listen %s: %w", l.Address, err), s.Close())
	}
	_, portText, err = net.SplitHostPort(s.nats.Addr().String())
	s.Address = net.JoinHostPort(host, portText)
	s.Access.URLs = scheme + net.JoinHostPort(reachable(host), portText)
	return s, err
}

func (l Listener) certificate() (tls.Certificate, error) {
	if l.CertFile == "" {
		return keptCertificate()
	}
	certificate, err := tls.LoadX509KeyPair(l.CertFile, l.KeyFile)
	if err != nil {
		err = model.Inputf("option CertFile %s with option KeyFile %s: %v", l.CertFile, l.KeyFile, err)
	}
	return certificate, err
}

func (s *Server) start(options *server.Options) (err error) {
	s.nats, err = server.NewServer(options)
	if err != nil {
		return err
	}
	log := &fatalLog{}
	s.nats.SetLogger(log, false, false)
	s.nats.Start()
	if reason := log.reason.Load(); reason != nil {
		return errors.New(*reason)
	}
	if !s.nats.ReadyForConnections(10 * time.Second) {
		return errors.New("the server did not start")
	}
	return nil
}

// Close stops the server and removes all that it stored.
func (s *Server) Close() error {
	if s.nats != nil {
		s.nats.Shutdown()
	}
	return os.RemoveAll(s.storage)
}

// reachable turns "every interface" into an address that other machines can use.
func reachable(host string) string {
	if host != "" && !net.ParseIP(host).IsUnspecified() {
		return host
	}
	addresses, _ := net.InterfaceAddrs() // the machine's name will do instead
	for _, address := range addresses {
		if network, ok := address.(*net.IPNet); ok && network.IP.To4() != nil && network.IP.IsGlobalUnicast() {
			return network.IP.String()
		}
	}
	name, _ := os.Hostname()
	return cmp.Or(name, "localhost")
}

// fatalLog keeps the reason why the server could not start, which it tells only to its log.
type fatalLog struct{ reason atomic.Pointer[string] }

func (l *fatalLog) Fatalf(format string, args ...any) {
	l.reason.CompareAndSwap(nil, new(fmt.Sprintf(format, args...)))
}
func (*fatalLog) Errorf(string, ...any)  {}
func (*fatalLog) Warnf(string, ...any)   {}
func (*fatalLog) Noticef(string, ...any) {}
func (*fatalLog) Debugf(string, ...any)  {}
func (*fatalLog) Tracef(string, ...any)  {}
