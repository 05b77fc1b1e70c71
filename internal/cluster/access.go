package cluster

import (
	"crypto/sha256"
	"crypto/tls"
	"crypto/x509"
	"encoding/hex"
	"errors"
	"net/url"
	"os"
	"slices"
	"strings"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nkeys"

	"pzl/internal/text/loopback"
	"pzl/store/model"
)

var errWrongPin = errors.New("its certificate is not the one that option Pin names")

// Access is how to reach a NATS server or cluster.
type Access struct {
	URLs  string // separated by commas; each may hold a token, or a user and password
	Token string
	Creds string // a NATS credentials file
	Pin   string // of the server's certificate
	CA    string // a file of certificates to trust in place of the system's
}

// Redacted is the URLs with a placeholder for each secret in them.
func (a Access) Redacted() string {
	servers, _ := a.servers() // malformed URLs are left out whole
	var all []string
	for _, server := range servers {
		if _, has := server.User.Password(); has {
			server.User = url.UserPassword("USER", "PASSWORD")
		} else if server.User != nil {
			server.User = url.User("TOKEN")
		}
		all = append(all, server.String())
	}
	return strings.Join(all, ",")
}

func (a Access) servers() (servers []*url.URL, err error) {
	for text := range strings.SplitSeq(a.URLs, ",") {
		text = strings.TrimSuffix(strings.TrimSpace(text), "/")
		if !strings.Contains(text, "://") {
			text = "nats://" + text
		}
		server, err := url.Parse(text)
		// The message leaves the URL out, since it may hold a password.
		if err != nil || server.Scheme != "nats" && server.Scheme != "tls" || server.Hostname() == "" ||
			server.Path+server.RawQuery+server.Fragment != "" {
			return nil, model.Inputf("option URLs: expected nats://HOST:PORT or tls://HOST:PORT, or several with commas between; " +
				"in a password, write any of /?#,%% as a %%-escape")
		}
		servers = append(servers, server)
	}
	return servers, nil
}

// secret proves who is connecting. One in a URL comes before the token.
func (a Access) secret(servers []*url.URL) (nats.Option, error) {
	if a.Creds != "" {
		content, err := os.ReadFile(a.Creds)
		if err == nil {
			_, err = nkeys.ParseDecoratedUserNKey(content)
		}
		if err != nil {
			return nil, model.Inputf("option Creds %s: %v", a.Creds, err)
		}
		return nats.UserCredentials(a.Creds), nil
	}
	if a.Token == "" && slices.ContainsFunc(servers, func(server *url.URL) bool { return server.User == nil }) {
		return nil, model.Inputf("nothing connects without a secret: set option Token to the server's token, or give option Creds")
	}
	return nats.Token(a.Token), nil
}

// transport insists on TLS unless every server is on this machine, so that no secret crosses a network in the clear.
func (a Access) transport(servers []*url.URL) (nats.Option, error) {
	config := &tls.Config{MinVersion: tls.VersionTLS12}
	switch {
	case a.Pin != "":
		pin := strings.ToLower(strings.TrimSpace(a.Pin))
		if decoded, err := hex.DecodeString(pin); err != nil || len(decoded) != sha256.Size {
			return nil, model.Inputf("option Pin %s: expected the 64 hexadecimal digits that the coordinator printed", a.Pin)
		}
		config.InsecureSkipVerify = true // the pin takes the place of a chain and a name
		config.VerifyConnection = func(state tls.ConnectionState) error {
			if pinOf(state.PeerCertificates[0]) != pin {
				return errWrongPin
			}
			return nil
		}
	case a.CA != "":
		certificates, err := os.ReadFile(a.CA)
		if err != nil {
			return nil, model.Inputf("option CA: %v", err)
		}
		config.RootCAs = x509.NewCertPool()
		if !config.RootCAs.AppendCertsFromPEM(certificates) {
			return nil, model.Inputf("option CA: %s holds no PEM certificate", a.CA)
		}
	case !slices.ContainsFunc(servers, func(server *url.URL) bool { return server.Scheme == "tls" || !loopback.Is(server.Hostname()) }):
		// The cluster's other servers may be anywhere.
		return nats.IgnoreDiscoveredServers(), nil
	}
	return nats.Secure(config), nil
}

// refusal explains a failure to connect that waiting will not cure, and is nil for any other.
func (a Access) refusal(err error) error {
	_, untrusted := errors.AsType[*tls.CertificateVerificationError](err)
	switch server := a.Redacted(); {
	case errors.Is(err, nats.ErrAuthorization), errors.Is(err, nats.ErrAuthExpired), errors.Is(err, nats.ErrAuthRevoked),
		errors.Is(err, nats.ErrAccountAuthExpired):
		return model.Inputf("%s refused the token or credentials; %s must be the server's own token", server, TokenVariable)
	case errors.Is(err, errWrongPin):
		return model.Inputf("%s was sent no secret: %v", server, errWrongPin)
	case untrusted:
		return model.Inputf("%s was sent no secret: %v; give the option Pin that the coordinator printed, or option CA", server, err)
	case errors.Is(err, nats.ErrSecureConnWanted):
		return model.Inputf("%s was sent no secret: it offers no TLS, which is needed beyond loopback and with tls://, option Pin or option CA", server)
	}
	return nil
}
