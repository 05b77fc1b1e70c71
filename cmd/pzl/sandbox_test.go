//go:build linux

package main

import (
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"pzl/internal/process/sandboxtest"
)

// These scripts have interactors, passes and testers, and must come out the same confined.
func TestScriptsConfined(t *testing.T) {
	sandboxtest.Need(t)
	params := scripts()
	setUp := params.Setup
	params.Dir, params.Files = "", []string{"testdata/interactive.txtar", "testdata/tester.txtar"}
	params.Setup = func(env *testscript.Env) error {
		env.Setenv("PZL_SANDBOX", "1")
		return setUp(env)
	}
	testscript.Run(t, params)
}
