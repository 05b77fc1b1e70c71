package cluster

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/sha256"
	"crypto/tls"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/hex"
	"encoding/pem"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"pzl/store/model"
)

// TokenVariable is the environment variable that holds the secret.
const TokenVariable = "PZL_TOKEN"

// TakeToken returns the secret, and removes it from the environment so that no child can find it.
func TakeToken() string {
	token := os.Getenv(TokenVariable)
	if token != "" {
		_ = os.Unsetenv(TokenVariable) // fails only for a malformed name
		hideToken()
	}
	return strings.TrimSpace(token)
}

func keptToken() (string, error) {
	path, content, err := kept("token", func() ([]byte, error) { return []byte(rand.Text() + "\n"), nil })
	token := strings.TrimSpace(string(content))
	if err == nil && token == "" {
		err = model.Inputf("%s is empty; remove it to get a new token", path)
	}
	return token, err
}

func keptCertificate() (tls.Certificate, error) {
	path, content, err := kept("server.pem", newCertificate)
	if err != nil {
		return tls.Certificate{}, err
	}
	certificate, err := tls.X509KeyPair(content, content)
	if err != nil {
		err = model.Inputf("%s: %v; remove it to get a new certificate", path, err)
	}
	return certificate, err
}

// kept reads a private file of the user's configuration, making it the first time.
// Workers stay up from one run to the next, so what they hold must stay good.
func kept(name string, generate func() ([]byte, error)) (path string, content []byte, err error) {
	dir := os.Getenv("PZL_CONFIG")
	if dir == "" {
		dir, err = os.UserConfigDir()
		if err != nil {
			return "", nil, model.Inputf("there is nowhere to keep the server's %s (%v); set PZL_CONFIG to a folder", name, err)
		}
		dir = filepath.Join(dir, "pzl")
	}
	path = filepath.Join(dir, name)
	content, err = os.ReadFile(path)
	if !errors.Is(err, fs.ErrNotExist) {
		return path, content, err
	}
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return path, nil, err
	}
	lock := flock.New(filepath.Join(dir, "lock"))
	if err := lock.Lock(); err != nil {
		return path, nil, err
	}
	defer lock.Close()
	content, err = os.ReadFile(path)
	if err == nil { // another coordinator was first
		return path, content, nil
	}
	content, err = generate()
	if err != nil {
		return path, nil, err
	}
	if err := os.WriteFile(path+".new", content, 0o600); err != nil {
		return path, nil, err
	}
	return path, content, os.Rename(path+".new", path)
}

// newCertificate is a self-signed certificate and its key. It names no host, since workers know it by its pin.
func newCertificate() ([]byte, error) {
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	if err != nil {
		return nil, err
	}
	template := &x509.Certificate{
		Subject: pkix.Name{CommonName: "pzl"}, NotBefore: time.Now(), NotAfter: time.Now().AddDate(100, 0, 0),
		KeyUsage: x509.KeyUsageDigitalSignature, ExtKeyUsage: []x509.ExtKeyUsage{x509.ExtKeyUsageServerAuth},
	}
	certificate, err := x509.CreateCertificate(rand.Reader, template, template, &key.PublicKey, key)
	if err != nil {
		return nil, fmt.Errorf("making a certificate: %w", err)
	}
	private, err := x509.MarshalPKCS8PrivateKey(key)
	return append(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: certificate}),
		pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: private})...), err
}

// pinOf is the SHA-256 of a certificate's public key, so it outlasts a renewal that keeps the key.
func pinOf(certificate *x509.Certificate) string {
	return digestOf(certificate.RawSubjectPublicKeyInfo)
}

func digestOf(data []byte) string {
	sum := sha256.Sum256(data)
	return hex.EncodeToString(sum[:])
}
