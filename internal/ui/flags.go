package ui

import "regexp"

// The library's messages speak of "option InputGlob", which is a field of its options. These are the flags that set each.
var flagOf = map[string]string{
	"AnswerGlob": "--answer-glob",
	"Answers":    "--answers",
	"Build":      "--build",
	"CA":         "--tls-ca",
	"CertFile":   "--tls-cert",
	"Checker":    "--checker",
	"Count":      "--count",
	"Creds":      "--creds",
	"Engines":    "--engine",
	"Exec":       "--exec",
	"Folder":     "--engines",
	"Height":     "--height",
	"Host":       "--name",
	"InputGlob":  "--input-glob",
	"KeyFile":    "--tls-key",
	"Kind":       "--kind",
	"Listen":     "--listen",
	"Objective":  "--objective",
	"Order":      "--order",
	"Pieces":     "--pieces",
	"Pin":        "--pin",
	"Recursive":  "--recursive",
	"Rows":       "--size",
	"Seed":       "--seed",
	"Set":        "--set",
	"SkipBad":    "--skip-bad",
	"Solutions":  "--solutions",
	"URLs":       "--server",
}

var optionName = regexp.MustCompile(`\boption [A-Z]\w*`)

// WithFlags rewords one of the library's messages for the command line.
func WithFlags(message string) string {
	return optionName.ReplaceAllStringFunc(message, func(option string) string {
		if flag, ok := flagOf[option[len("option "):]]; ok {
			return flag
		}
		return option
	})
}
