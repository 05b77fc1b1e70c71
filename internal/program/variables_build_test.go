package program

import (
	"runtime"
	"slices"
	"strings"
	"testing"
)

func setAll(t *testing.T, settings string) {
	for setting := range strings.SplitSeq(settings, ";") {
		name, value, _ := strings.Cut(setting, "=")
		t.Setenv(name, value)
	}
}

func TestASessionsVariableIsToldByItsValue(t *testing.T) {
	p := tree{"a.c": `getenv("TEMP"); getenv("TMP"); getenv("VISUAL"); getenv("SECONDS"); getenv("LINES"); getenv("HOME");`}.load(t, "a.c", Options{})
	for settings, want := range map[string]string{
		"TEMP=100;TMP=hot;VISUAL=1":                                  "LINES SECONDS TEMP TMP VISUAL",
		"TEMP=" + t.TempDir() + ";TMP=" + t.TempDir() + ";VISUAL=vi": "LINES SECONDS",
	} {
		setAll(t, settings)
		if got := strings.Join(VariablesRead(p), " "); got != want {
			t.Errorf("%s: got %q, want %q", settings, got, want)
		}
	}
}

func TestSetForBuild(t *testing.T) {
	module, cargoPackage := tree{"go.mod": "module m", "a.go": goMain}, tree{"Cargo.toml": crate("p", ""), "src/main.rs": ""}
	for title, c := range map[string]struct {
		files          tree
		settings, want string
	}{
		"macros":          {tree{"a.rs": `fn main() { env!("A"); option_env!("B"); env::var("C"); }`}, "A=1;B=1;C=1;RUSTFLAGS=-O", "A B"},
		"a macro's macro": {tree{"a.rs": `macro_rules! p { ($n:literal) => { option_env!($n) } } fn main() { p!("A") }`}, "A=1", "A"},
		"build.rs":        {cargoPackage.with(tree{"build.rs": `env::var("A"); env::var("OUT_DIR")`}), "A=1;OUT_DIR=x", "A"},
		"Cargo's flags":   {cargoPackage, "RUSTFLAGS=-O;CARGO_PROFILE_RELEASE_LTO=true;CARGO_HOME=x;CARGO_BUILD_JOBS=1;GOFLAGS=-race", "CARGO_PROFILE_RELEASE_LTO RUSTFLAGS"},
		"Go's flags":      {module, "GOFLAGS=-mod=mod -ldflags=-X=main.N=1", "GOFLAGS"},
		"one Go file":     {tree{"a.go": goMain}, "GOFLAGS=-tags=x", "GOFLAGS"},
		"everyday Go":     {module, "GOFLAGS=-mod=mod -buildvcs=false;GOPATH=x;GOPROXY=off;CGO_ENABLED=0;CC=cc;GOOS=" + runtime.GOOS, ""},
		"cgo":             {module.with(tree{"c.go": "package main\nimport \"C\""}), "CGO_CFLAGS=-DN=1", "CGO_CFLAGS"},
		"a script":        {tree{"build": "cc -DN=$A a.c", "run": "echo $B"}, "A=1;B=1;CFLAGS=-g", "A"},
		"a makefile":      {tree{"build": "make", "run": "", "Makefile": "A ?= 1\nB := 2\na:\n\tcc $(A) $(B)"}, "A=1;B=1;CFLAGS=-g", "A CFLAGS"},
		"plain C":         {tree{"a.c": "int main() {}"}, "CFLAGS=-g", ""},
	} {
		t.Run(title, func(t *testing.T) {
			p := c.files.load(t, ".", Options{})
			setAll(t, c.settings)
			// This machine may have settings of its own.
			got := slices.DeleteFunc(SetForBuild(p), func(name string) bool { return !strings.Contains(";"+c.settings, ";"+name+"=") })
			if strings.Join(got, " ") != c.want {
				t.Errorf("got %q, want %q", got, c.want)
			}
		})
	}
}

func TestOnlyBuildReads(t *testing.T) {
	p := tree{"Cargo.toml": crate("p", ""), "build.rs": `env::var("SCRIPT")`,
		"src/main.rs": `env!("MACRO"); env!("BOTH"); env::var("BOTH"); env::var("RUN"); env!("ARG")`}.load(t, ".", Options{Args: []string{"{ARG}"}})
	for name, want := range map[string]bool{"SCRIPT": true, "MACRO": true, "RUSTFLAGS": true, "BOTH": false, "RUN": false, "ARG": false, "OTHER": false} {
		if got := OnlyBuildReads(p, name); got != want {
			t.Errorf("%s: got %v", name, got)
		}
	}
}

func TestABuildWithAVariableServesNoOtherValue(t *testing.T) {
	const passOn = `fn main() { println!("cargo:rerun-if-changed=build.rs"); println!("cargo:rustc-env=N={}", std::env::var("ITERS").unwrap()) }`
	cargoPackage := tree{"Cargo.toml": crate("p", ""), "src/main.rs": printing(`env!("N")`)}
	for title, c := range map[string]struct {
		tool  string
		files tree
	}{
		"rustc":    {"rustc", tree{"a.rs": printing(`option_env!("ITERS").unwrap()`)}},
		"cargo":    {"cargo", cargoPackage.with(tree{"src/main.rs": printing(`env!("ITERS")`)})},
		"build.rs": {"cargo", cargoPackage.with(tree{"build.rs": passOn})},
		"module":   {"cargo", cargoPackage.with(tree{"build.rs": "mod m; fn main() { m::main() }", "m.rs": "pub " + passOn})},
		"script":   {"sh", tree{"build": "#!/bin/sh\necho \"echo $ITERS\" >> run", "run": "#!/bin/sh\n"}},
	} {
		t.Run(title, func(t *testing.T) {
			need(t, c.tool)
			t.Setenv("PZL_CACHE", t.TempDir())
			p := c.files.load(t, ".", Options{})
			for _, value := range []string{"100", "2"} {
				t.Setenv("ITERS", value)
				wantPrinted(t, p, value)
			}
		})
	}
}
