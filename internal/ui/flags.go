package ui

import (
	"errors"
	"fmt"
	"strings"

	"pzl/internal/text/lazyregexp"
	"pzl/store"
)

// The library's messages speak of "option InputGlob", which is a field of its options. These are the flags that set each.
var flagOf = map[string]string{
	"Against":    "--against",
	"Features":   "--features",
	"Params":     "--param",
	"RankBy":     "--rank-by",
	"Repeat":     "--repeat",
	"StopEarly":  "--stop-early",
	"AnswerGlob": "--answer-glob",
	"Answers":    "--answers",
	"Bag":        "--bag",
	"Build":      "--build",
	"Cases":      "--cases",
	"DryRun":     "--dry-run",
	"Path":       "--db",
	"CA":         "--tls-ca",
	"CertFile":   "--tls-cert",
	"Checker":    "--checker",
	"Count":      "--count",
	"Creds":      "--creds",
	"Engines":    "--engine",
	"Engine":     "--engine",
	"For":        "--for",
	"Generator":  "--generator",
	"Exec":       "--exec",
	"Folder":     "--engines",
	"Generate":   "--generate",
	"Height":     "--height",
	"Host":       "--name",
	"Interactor": "--interactor",
	"InputFile":  "--input-file",
	"OutputFile": "--output-file",
	"InputGlob":  "--input-glob",
	"KeyFile":    "--tls-key",
	"Kind":       "--kind",
	"Listen":     "--listen",
	"Objective":  "--objective",
	"Order":      "--order",
	"Pieces":     "--pieces",
	"Pin":        "--pin",
	"Recursive":  "--recursive",
	"Replicas":   "--replicas",
	"Rows":       "--size",
	"Sandbox":    "--sandbox",
	"Read":       "--sandbox-read",
	"Seed":       "--seed",
	"Set":        "--set",
	"SkipBad":    "--skip-bad",
	"Solutions":  "--solutions",
	"Validators": "--validator",
	"WithRuns":   "--with-runs",
	"Token":      "PZL_TOKEN",
	"URLs":       "--server",
}

// optionName also matches text in quotes, which is the user's and so is passed over.
var optionName = lazyregexp.New(`"(\\.|[^"\\\n])*"|\boption [A-Z]\w*`)

// WithFlags rewords one of the library's messages for the command line.
func WithFlags(message string) string {
	return optionName.ReplaceAllStringFunc(message, func(option string) string {
		if flag, ok := flagOf[strings.TrimPrefix(option, "option ")]; ok {
			return flag
		}
		return option
	})
}

// WithArchiveAdvice adds what to type to the error of an archive that is not there.
func WithArchiveAdvice(err error) error {
	if errors.Is(err, store.ErrNoArchive) {
		return fmt.Errorf("%w; start one with `pzl demo` or `pzl import PATH`, or name another with --db", err)
	}
	return err
}
