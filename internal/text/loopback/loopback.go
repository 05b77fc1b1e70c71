// Package loopback tells from its spelling whether a host is this machine. It never asks the network.
package loopback

import (
	"net/netip"
	"strings"
)

// Is reports whether a name or address, without port or brackets, can only mean this machine.
// "localhost." does not count, since a resolver may send it to DNS.
func Is(host string) bool {
	address, err := netip.ParseAddr(host)
	return err == nil && address.IsLoopback() || strings.EqualFold(host, "localhost")
}
