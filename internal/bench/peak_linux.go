package main

import (
	"os"
	"syscall"
)

// peakKB never reads below the benchmark's own size, which is why the benchmark streams its files.
func peakKB(state *os.ProcessState) int64 { return int64(state.SysUsage().(*syscall.Rusage).Maxrss) } //nolint:unconvert // 32 bits wide on some architectures
