package program

import (
	"strings"
	"testing"

	"pzl/store/model"
)

func TestVariablesRead(t *testing.T) {
	for _, c := range []struct{ file, source, want string }{
		{"a.c", `int main() { int N = atoi(getenv("ITERS")); secure_getenv ( "beam" ); }`, "ITERS beam"},
		{"a.c", `int main() { getenv("HOME"); getenv("LC_ALL"); getenv("PZL_SEED"); }`, "PZL_SEED"},
		{"a.c", "// getenv(\"OLD\")\nint main() { int ITERS, environment; }", ""},
		{"a.cpp", `int main() { if (auto s = std::getenv("T0")) MAX = 1; }`, "T0"},
		{"a.cpp", `int param(char *s, int x) { return getenv(s) ? 1 : x; } int n = param("ITERS", 100);`, "ITERS"},
		{"a.cpp", "#define P(name) int name = atoi(getenv(#name))\nP(BEAM);", "BEAM P"},
		{"a.cpp", "#define p(name) getenv(\"AHC_\" #name)\np(K);", "AHC_ AHC_AHC_ AHC_K K"},
		{"a.py", `N = os.environ["A"] + os.environ.get('B', 1) + os.getenv("C")`, "A B C"},
		{"a.py", "from os import environ, getenv\nN = environ['A'] == getenv('B')\n# getenv('C')", "A B"},
		{"a.py", "from os import getenv as g\nn = g('A')", "A"},
		{"a.py", `os.environ["OWN"] = "1"`, ""},
		{"a.py", `if "FAST" in os.environ: pass`, "FAST"},
		{"a.py", "def p(name): return os.environ[name]\np('ITERS')", "ITERS"},
		{"a.py", `os.getenv("A" + suffix); b = "B"`, "A B"},
		{"a.py2", `print os.environ.get("A"), N`, "A"},
		{"A.java", `int N = System.getenv("A") + System.getenv().getOrDefault("B", "1");`, "A B"},
		{"a.kt", `val N = System.getenv("A") ?: System.getenv()["B"]`, "A B"},
		{"a.scala", `val N = sys.env("A") + sys.env.getOrElse("B", "") + Properties.envOrElse("C", "")`, "A B C"},
		{"a.go", "var N = os.Getenv(\"A\"); var _, _ = os.LookupEnv(`B`)", "A B"},
		{"a.rs", `const N: u8 = 1; std::env::var("A"); env::var_os("B"); option_env!("C"); env::args();`, "A B"},
		{"a.rs", `use std::env::{args, var}; var("A")`, "A"},
		{"a.rs", `macro_rules! p { ($n:ident) => { env::var(stringify!($n)) } } p!(BEAM);`, "BEAM"},
		{"a.js", `const N = +process.env.A + process.env["B"] + process.env.getter; process.env.OWN = 1`, "A B getter"},
		{"a.js", `const { A, B } = process.env;`, "A B"},
		{"a.js", `const p = name => process.env[name]; p("A")`, "A"},
		{"a.cs", `var N = Environment.GetEnvironmentVariable("A");`, "A"},
		{"a.pas", `N := getenvironmentvariable('A') + GetEnv('B');`, "A B"},
		{"a.hs", "import System.Environment (lookupEnv)\nmain = do\n  a <- lookupEnv \"A\"\n  getEnv \"B\" >>= f N", "A B"},
		{"a.ml", `let a = Sys.getenv "A" in Sys.getenv_opt "B"`, "A B"},
		{"a.pl", `main :- getenv('A', X), write(X).`, "A"},
		{"a.lisp", `(print (sb-ext:posix-getenv "A") N)`, "A"},
		{"a.rb", `N = ENV["A"] + ENV.fetch('B', 1)`, "A B"},
		{"a.rb", `def p(name) = ENV[name]; p("A")`, "A ENV"},
		{"a.php", `<?php $N = getenv('A') . $_ENV["B"];`, "A B"},
		{"perl", "#!/usr/bin/perl\nprint $ENV{A}, $ENV{'B'}, $N;", "A B"},
		{"awk", "#!/usr/bin/awk -f\n{ print ENVIRON[\"A\"], $NF }", "A"},
		{"a.sh", "read -r n m; echo $n $m $A \"${B:-5}\" $1 $HOME $((C + n))\n# $D", "A B C"},
		{"a.sh", "A=${A:-5}; B=1; export C=2\nfor D in 1 2; do echo $A $B $C $D; done", "A"},
		{"a.sh", `[ -z "$A" ] && A=1; python3 -c 'print(os.getenv("B"))'`, "A B"},
		{"a.sh", `p() { printenv "$1"; }; p ITERS`, "ITERS"},
		{"tool", "#!/usr/bin/env bash\necho $A", "A"},
		{"a.out", "\x7fELF\x00getenv\x00ITERS\x00Some text\x00PATH\x00", "ITERS"},
		{"a.out", "\x7fELF\x00puts\x00YES\x00", ""},
	} {
		p := tree{c.file: c.source}.load(t, c.file, Options{})
		if got := strings.Join(VariablesRead(p), " "); got != c.want {
			t.Errorf("%s: %s\n got %q, want %q", c.file, c.source, got, c.want)
		}
	}
}

func TestVariablesReadBySeveralFiles(t *testing.T) {
	for _, c := range []struct {
		files   tree
		options Options
		want    string
	}{
		{tree{"p/a.c": "#include \"param.h\"\nint main() { param(\"ITERS\"); }", "p/param.h": "#define param(s) getenv(s)", "p/README.md": "Set $CI."}, Options{}, "ITERS"},
		{tree{"p/run": "echo $A", "p/build": "$CC a.c"}, Options{}, "A"},
		{tree{"p/a.lua": `os.getenv("A")`}, Options{Exec: []string{"sh", "-c", "lua a.lua $B"}}, "A B"},
	} {
		if got := strings.Join(VariablesRead(c.files.load(t, "p", c.options)), " "); got != c.want {
			t.Errorf("%v: got %q, want %q", c.files, got, c.want)
		}
	}
}

func TestMentions(t *testing.T) {
	with := func(name, source string, args ...string) *model.Program {
		return tree{name: source}.load(t, name, Options{Args: args})
	}
	for _, c := range []struct {
		what, name string
		program    *model.Program
		want       bool
	}{
		{"a word", "T", with("a.c", `getenv("T")`), true},
		{"part of a word", "T", with("a.c", `getenv("TEMP_T")`), false},
		{"another letter case", "iters", with("a.c", `getenv("ITERS")`), false},
		{"a wrapper that may change the case", "ITERS", with("a.py", `os.getenv(name.upper()); p("iters")`), true},
		{"a wrapper's prefix", "AHC_K", with("a.py", `os.getenv(f"AHC_{name}"); p("K")`), true},
		{"a placeholder", "T", with("a.c", "", "--heat={T}"), true},
		{"a plain argument", "T", with("a.c", "", "T"), false},
		{"a runtime's variable", "GOGC", with("a.go", ""), true},
		{"an executable with the name", "ITERS", with("a.out", "\x7fELFBEAMITERSsrc"), true},
		{"an executable without it", "ITERS", with("a.out", "\x7fELFBEAMsrc"), false},
		{"a bare command", "T", &model.Program{Language: command, Exec: []string{"/bin/cat"}}, true},
		{"a file that is not kept", "T", &model.Program{Files: []model.ProgramFile{{Name: "a.sh"}}, Unkept: []model.UnkeptFile{{Path: "/x"}}}, true},
		{"a built-in", "T", nil, false},
	} {
		if got := Mentions(c.program, c.name); got != c.want {
			t.Errorf("%s: got %v", c.what, got)
		}
	}
}
