package process

import (
	"errors"
	"os"
	"slices"
	"strings"

	"pzl/internal/text/naming"
	"pzl/store/model"
)

// cannotConfine names what is missing, and the way out.
func cannotConfine(lack string) error {
	return model.Inputf("option Sandbox cannot confine programs on this machine: %s; "+
		"use another machine or a worker, or else run only code that you trust", lack)
}

// CheckSandbox fails unless this machine can keep all of a sandbox's promises. It passes one that is off.
func CheckSandbox(sandbox model.Sandbox) error {
	if !sandbox.On {
		return nil
	}
	for _, folder := range sandbox.Read {
		if _, err := os.Stat(folder); err != nil {
			return model.Inputf("option Read names %s, which cannot be used: %v", folder, errors.Unwrap(err))
		}
	}
	return canConfine()
}

// Resolved spells a sandbox's folders in one way: absolute, without links and in order.
func Resolved(sandbox model.Sandbox) model.Sandbox {
	if !sandbox.On {
		return model.Sandbox{}
	}
	var folders []string
	for _, folder := range sandbox.Read {
		folders = append(folders, naming.Origin(folder))
	}
	slices.Sort(folders)
	return model.Sandbox{On: true, Read: slices.Compact(folders)}
}

// Tools are the commands whose installations a confined program may read, wherever PATH finds them.
var Tools = []string{
	"gcc", "clang", "cc", "g++", "clang++", "c++", "go", "rustc", "cargo", "javac", "java", "kotlinc", "scalac", "scala",
	"python3", "python", "python2", "python2.7", "pypy3", "pypy2", "pypy", "node", "nodejs", "mcs", "mono", "fpc", "ghc",
	"ocamlopt", "swipl", "sbcl", "ruby", "php", "perl", "sh", "bash", "make",
}

// denials are the ways in which runtimes report what the sandbox does.
var denials = []string{"permission denied", "permissiondenied", "operation not permitted", "accessdenied", "eacces", "eperm"}

// DenialNote ends the message of a program that LooksDenied.
const DenialNote = "; the sandbox seems to have denied it a file, the network or another process"

// LooksDenied reports whether what a confined program printed shows that it was refused something.
func LooksDenied(printed string) bool {
	printed = strings.ToLower(printed)
	return slices.ContainsFunc(denials, func(words string) bool { return strings.Contains(printed, words) })
}
