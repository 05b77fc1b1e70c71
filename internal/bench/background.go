package main

import (
	"bufio"
	"fmt"
	"os"
	"os/exec"
	"regexp"
)

// background is a process that runs beside the benchmark, with its stdout and stderr in one stream.
type background struct {
	cmd    *exec.Cmd
	output *os.File
	lines  *bufio.Scanner
}

func (b *bench) start(argv ...string) *background {
	output, into, err := os.Pipe()
	must(err)
	defer into.Close()
	cmd := exec.Command(argv[0], argv[1:]...)
	cmd.Dir, cmd.Stdout, cmd.Stderr = b.dir, into, into
	must(cmd.Start())
	return &background{cmd, output, bufio.NewScanner(output)}
}

// await reads up to a line that has the pattern, and returns what matched.
func (p *background) await(pattern *regexp.Regexp) string {
	var passed string
	for p.lines.Scan() {
		if found := pattern.FindString(p.lines.Text()); found != "" {
			return found
		}
		passed += p.lines.Text() + "\n"
	}
	panic(failure{fmt.Errorf("%v ended without printing %s:\n%s", p.cmd.Args[1:], pattern, passed)})
}

// stop ends the process. How it ends no longer matters.
func (p *background) stop() {
	if p.cmd.Process.Signal(os.Interrupt) != nil {
		_ = p.cmd.Process.Kill()
	}
	_ = p.cmd.Wait()
	_ = p.output.Close()
}
