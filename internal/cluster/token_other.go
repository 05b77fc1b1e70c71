//go:build !linux

package cluster

func hideToken() {}
