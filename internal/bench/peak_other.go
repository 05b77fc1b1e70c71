//go:build !linux

package main

import "os"

// peakKB is measured only on Linux.
func peakKB(*os.ProcessState) int64 { return 0 }
