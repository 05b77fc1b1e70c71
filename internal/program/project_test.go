package program

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"pzl/store/model"
)

func crate(name, more string) string {
	return fmt.Sprintf("[package]\nname = %q\nversion = \"0.1.0\"\nedition = \"2021\"\n%s\n", name, more)
}

func printing(expression string) string { return `fn main() { print!("{}", ` + expression + `) }` }

func (files tree) with(more tree) tree {
	all := maps.Clone(files)
	maps.Copy(all, more)
	return all
}

func loadIn(t *testing.T, dir, name string) *model.Program {
	t.Helper()
	p, err := Load(filepath.Join(dir, name), Options{})
	must(t, err)
	return p
}

func wantPrinted(t *testing.T, p *model.Program, want string) {
	t.Helper()
	if got, err := output(t, p); got != want || err != nil {
		t.Errorf("%s printed %q, %v; want %q", p.Main, got, err, want)
	}
}

func projectWarnings(t *testing.T, p *model.Program) string {
	t.Helper()
	var all []string
	must(t, Try(t.Context(), p, model.Sandbox{}, func(warning string) { all = append(all, warning) }))
	return strings.Join(all, "\n")
}

func runTool(t *testing.T, dir string, argv ...string) {
	t.Helper()
	cmd := exec.Command(argv[0], argv[1:]...)
	cmd.Dir = dir
	if said, err := cmd.CombinedOutput(); err != nil {
		t.Fatalf("%v: %v\n%s", argv, err, said)
	}
}

func commitAll(t *testing.T, dir string) {
	t.Helper()
	need(t, "git")
	runTool(t, dir, "git", "init", "-q")
	runTool(t, dir, "git", "add", ".")
	runTool(t, dir, "git", "-c", "user.name=a", "-c", "user.email=a@example.com", "-c", "commit.gpgsign=false", "commit", "-qm", "all")
}

func needCargo(t *testing.T) {
	need(t, "cargo")
	t.Setenv("PZL_CACHE", t.TempDir())
}

const (
	onLib     = "[dependencies]\nlib = { path = \"../lib\" }"
	goMain    = "package main\nfunc main() {}"
	pinnedOne = "[[package]]\nname = \"a\"\nversion = \"1.0.0\"\nsource = \"registry+x\""
)

func TestWhatAProjectKeeps(t *testing.T) {
	for title, c := range map[string]struct {
		name, want string // the main file comes first
		files      tree
	}{
		"ignored files": {"p", "src/main.rs Cargo.toml logs/keep.txt notes.txt src/b.txt", tree{
			"p/Cargo.toml": crate("p", ""), "p/src/main.rs": "", "p/notes.txt": "", "p/target/debug/x": "", "p/elsewhere/CACHEDIR.TAG": "",
			"p/.gitignore": "# note\r\n/out\r\n*.log\r\nlogs/**\r\n!logs/keep.txt\r\n", "p/out/1": "", "p/src/a.log": "", "p/logs/1": "", "p/logs/keep.txt": "",
			"p/src/.gitignore": "/a.txt", "p/src/a.txt": "", "p/src/b.txt": "", "p/tools/Cargo.toml": "", "p/built": "\x7fELF",
			".git/HEAD": "", ".gitignore": "*.tmp", "p/x.tmp": "", "p/Cargo.lock": "[[package]]\nname = \"p\""}},
		"an ignored project": {"p", "src/main.rs Cargo.toml notes.txt", tree{
			".git/HEAD": "", ".gitignore": "*", "p/Cargo.toml": crate("p", ""), "p/src/main.rs": "", "p/notes.txt": ""}},
		"ignored, but needed": {"p", "src/main.rs .cargo/config.toml Cargo.lock Cargo.toml data/a data/b src/x/y.rs", tree{
			"p/Cargo.toml": crate("p", ""), "p/.gitignore": "Cargo.lock\ndata\nx", "p/Cargo.lock": pinnedOne, "p/.cargo/config.toml": "",
			"p/src/main.rs": `mod x { mod y; } include_str!("../data/a"); include_bytes!(concat!(env!("CARGO_MANIFEST_DIR"), "/data/b"));`,
			"p/data/a":      "", "p/data/b": "", "p/data/c": "", "p/src/x/y.rs": ""}},
		"one binary": {"tools/src/bin/vis.rs", "src/bin/vis.rs Cargo.toml src/lib.rs", tree{
			"tools/Cargo.toml": crate("tools", ""), "tools/src/lib.rs": "", "tools/src/bin/vis.rs": "", "tools/src/bin/gen.rs": "", "tools/in/0000.txt": ""}},
		"a binary that needs no cargo": {"p/src/bin/a.rs", "a.rs", tree{"p/Cargo.toml": crate("p", "[dependencies]"), "p/src/bin/a.rs": ""}},
		"default-run": {"p", "src/bin/b.rs Cargo.toml src/main.rs", tree{
			"p/Cargo.toml": crate("p", `default-run = "b"`), "p/src/main.rs": "", "p/src/bin/b.rs": ""}},
		"a workspace's only binary": {"w", "c/sol/src/main.rs Cargo.toml c/sol/Cargo.toml", tree{
			"w/Cargo.toml": "[workspace]\nmembers = [\"c/*\"]", "w/c/sol/Cargo.toml": crate("sol", ""), "w/c/sol/src/main.rs": "",
			"w/c/lib/Cargo.toml": crate("lib", ""), "w/c/lib/src/lib.rs": ""}},
		"a Go module": {"m", "cmd/a/a.go cmd/a/local.go cmd/a/w/1.bin gen/g.go go.mod", tree{
			"m/go.mod": "module m", "m/.gitignore": "gen\nlocal.go\n*.bin\nscratch", "m/gen/g.go": "package gen", "m/scratch/s.go": goMain,
			"m/cmd/a/a.go": "package main\nimport \"m/gen\"\n//go:embed w/*.bin\nvar w embed.FS\nfunc main() {}", "m/cmd/a/local.go": "package main",
			"m/cmd/a/w/1.bin": "", "m/other.bin": "", "m/a": "\x7fELF"}},
		"one Go package": {"m/cmd/a", "cmd/a/a.go go.mod lib/l.go", tree{
			"m/go.mod": "module m", "m/cmd/a/a.go": "package main\nimport \"m/lib\"\nfunc main() {}", "m/cmd/b/b.go": goMain, "m/lib/l.go": "package lib"}},
		"Go that needs no module": {"m/a", "a.go", tree{"m/go.mod": "module m", "m/a/a.go": goMain}},
		"a stray manifest":        {"p", "main.py go.mod", tree{"p/go.mod": "module m", "p/main.py": ""}},
		"a build script":          {"p", "run Cargo.toml build run", tree{"p/Cargo.toml": crate("p", ""), "p/build": "", "p/run": "", "p/target/x": ""}},
	} {
		p := c.files.load(t, c.name, Options{})
		want := strings.Fields(c.want)
		if p.Main != want[0] || !slices.Equal(names(p), slices.Compact(slices.Sorted(slices.Values(want)))) {
			t.Errorf("%s: kept %s of %v", title, p.Main, names(p))
		}
	}
}

func TestProjectRefusals(t *testing.T) {
	for want, files := range map[string]tree{
		"several binaries; name one of them: src/bin/a.rs, src/bin/b/main.rs": {"Cargo.toml": crate("p", ""), "src/bin/a.rs": "", "src/bin/b/main.rs": ""},
		"several main packages; name one of them: a, b":                       {"go.mod": "module m", "a/a.go": goMain, "b/b.go": goMain},
		"has no binary":       {"Cargo.toml": crate("p", ""), "src/lib.rs": ""},
		"has no main package": {"go.mod": "module m", "lib.go": "package lib"},
		"Cargo.toml:2":        {"Cargo.toml": "[package]\nname = ", "src/main.rs": ""},
		"go.mod:2":            {"go.mod": "module m\nnonsense", "a.go": goMain},
		"names gone.rs":       {"Cargo.toml": crate("p", "[[bin]]\nname = \"a\"\npath = \"gone.rs\"")},
	} {
		if _, err := Load(files.write(t, t.TempDir()), Options{}); !model.IsInput(err) || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestCargoRebuildsWhatChangedAndNothingElse(t *testing.T) {
	needCargo(t)
	log := filepath.Join(t.TempDir(), "log")
	dir := tree{
		"p/Cargo.toml": crate("p", onLib+"\nslow = { path = \"../slow\" }"), "lib/Cargo.toml": crate("lib", ""),
		"slow/Cargo.toml": crate("slow", ""), "slow/src/lib.rs": "",
		"slow/build.rs": fmt.Sprintf(`fn main() { std::io::Write::write_all(&mut std::fs::OpenOptions::new().create(true).append(true)
			.open(%q).unwrap(), b"x").unwrap() }`, log),
	}.write(t, t.TempDir())
	version := func(own, lib int) *model.Program {
		tree{"p/src/main.rs": printing(fmt.Sprintf("%d + lib::N", own)), "lib/src/lib.rs": fmt.Sprintf("pub const N: i32 = %d;", lib)}.write(t, dir)
		return loadIn(t, dir, "p")
	}
	wantPrinted(t, version(10, 1), "11")
	wantPrinted(t, version(10, 2), "12")
	wantPrinted(t, version(20, 1), "21") // the library's edit is undone

	var builds sync.WaitGroup
	for n := 3; n < 7; n++ {
		p := version(30, n)
		builds.Go(func() { wantPrinted(t, p, fmt.Sprint(30+n)) })
	}
	builds.Wait()
	if runs, _ := os.ReadFile(log); string(runs) != "x" {
		t.Errorf("the unchanged dependency was built %d times", len(runs))
	}

	// The clock is set back.
	cache, _ := CacheDir()
	must(t, filepath.WalkDir(filepath.Join(cache, "projects"), func(file string, _ os.DirEntry, err error) error {
		return errors.Join(err, os.Chtimes(file, time.Time{}, time.Now().Add(time.Hour)))
	}))
	wantPrinted(t, version(40, 7), "47")
}

func TestABuildScriptSeesItsOwnVersion(t *testing.T) {
	needCargo(t)
	const script = `fn main() { println!("cargo:rerun-if-changed=build.rs");
			println!("cargo:rustc-env=N={}", std::fs::read_to_string("n.txt").unwrap_or("none".into())) }`
	dir := tree{"Cargo.toml": crate("p", ""), ".gitignore": "n.txt", "src/main.rs": printing(`env!("N")`), "build.rs": script}.write(t, t.TempDir())
	wantPrinted(t, loadIn(t, dir, "."), "none")
	for _, n := range []string{"1", "2"} {
		wantPrinted(t, loadIn(t, tree{"n.txt": n}.write(t, dir), "."), n)
	}
	tree{"build.rs": strings.Replace(script, "n.txt", "src/n.rs", 1)}.write(t, dir)
	for _, n := range []string{"3", "4"} {
		wantPrinted(t, loadIn(t, tree{"src/n.rs": n}.write(t, dir), "."), n)
	}
	if warnings := projectWarnings(t, loadIn(t, dir, ".")); warnings != "" {
		t.Errorf("warned that %s", warnings)
	}
	tree{"build.rs": `fn main() { let _ = std::fs::read(format!("{}.txt", 1)); println!("cargo:rustc-env=N=0") }`}.write(t, dir)
	if warnings := projectWarnings(t, loadIn(t, dir, ".")); !strings.Contains(warnings, "build.rs works out what to read") {
		t.Errorf("warned that %q", warnings)
	}
}

func TestABinaryFindsItsOwnFilesAsItRuns(t *testing.T) {
	needCargo(t)
	files := tree{"Cargo.toml": crate("p", ""), "src/main.rs": printing(`std::fs::read_to_string(concat!(env!("CARGO_MANIFEST_DIR"), "/n")).unwrap()`)}
	first, second := files.with(tree{"n": "1"}).load(t, ".", Options{}), files.with(tree{"n": "2"}).load(t, ".", Options{})
	wantPrinted(t, first, "1")
	wantPrinted(t, second, "2")
	wantPrinted(t, first, "1")
}

// A worker has the stored form of a program, and nothing else.
func TestAProjectBuildsFromItsKeptFilesAlone(t *testing.T) {
	rustLib := tree{"lib/Cargo.toml": crate("lib", ""), "lib/src/lib.rs": `pub const S: &str = "ok";`, "p/src/main.rs": printing("lib::S")}
	goLib := tree{"lib/go.mod": "module x.org/lib\ngo 1.20", "lib/l.go": "package lib\nconst S = \"ok\"",
		"p/main.go": "package main\nimport \"x.org/lib\"\nfunc main() { print(lib.S) }", "p/never.go": "//go:build never\npackage main\nfunc main() {}"}
	const requires = "module p\ngo 1.20\nrequire x.org/lib v0.0.0\n"
	for title, c := range map[string]struct {
		tool  string
		files tree
	}{
		"an absolute path":    {"cargo", rustLib.with(tree{"p/Cargo.toml": crate("p", "[dependencies.lib]\npath = 'ROOT/lib'")})},
		"an absolute include": {"cargo", tree{"p/Cargo.toml": crate("p", ""), "s.txt": "ok", "p/src/main.rs": printing(`include_str!("ROOT/s.txt")`)}},
		"a workspace": {"cargo", rustLib.with(tree{"p/Cargo.toml": crate("p", onLib+"\n[[bench]]\nname = \"b\""), "p/benches/b.rs": "",
			"Cargo.toml":  crate("top", "[dependencies]\nother = { path = \"other\" }\n[workspace]\nmembers = [\"p\", \"other\"]\ndefault-members = [\"other\"]"),
			"src/main.rs": "", "other/Cargo.toml": crate("other", ""), "other/src/lib.rs": ""})},
		"inherited dependencies": {"cargo", rustLib.with(tree{"p/Cargo.toml": crate("p", "[dependencies]\nlib.workspace = true"),
			"Cargo.toml": "[workspace]\nmembers = [\"p\"]\n[workspace.dependencies]\nlib = { path = \"lib\" }"})},
		"vendored crates": {"cargo", tree{"p/Cargo.toml": crate("p", "[dependencies]\nlib = \"0.1\""), "p/src/main.rs": printing("lib::S"), "p/.gitignore": "v",
			"p/.cargo/config.toml": "[source.crates-io]\nreplace-with = \"v\"\n[source.v]\ndirectory = \"v\"",
			"p/v/lib/Cargo.toml":   crate("lib", ""), "p/v/lib/src/lib.rs": rustLib["lib/src/lib.rs"], "p/v/lib/" + vendorMark: `{"files": {}}`}},
		"a replacement":           {"go", goLib.with(tree{"p/go.mod": requires + "replace x.org/lib => ../lib"})},
		"an absolute replacement": {"go", goLib.with(tree{"p/go.mod": requires + "replace x.org/lib => ROOT/lib"})},
		"go.work":                 {"go", goLib.with(tree{"p/go.mod": "module p\ngo 1.20", "go.work": "go 1.20\nuse ./p\nuse ./lib"})},
	} {
		t.Run(strings.ReplaceAll(title, " ", "_"), func(t *testing.T) {
			need(t, c.tool)
			t.Setenv("PZL_CACHE", t.TempDir())
			dir := t.TempDir()
			for name, text := range c.files {
				tree{name: strings.ReplaceAll(text, "ROOT", filepath.ToSlash(dir))}.write(t, dir)
			}
			p := loadIn(t, dir, "p")
			must(t, Settle(t.Context(), p, model.Sandbox{}))
			stored, err := json.Marshal(p)
			var kept model.Program
			must(t, errors.Join(err, json.Unmarshal(stored, &kept), os.RemoveAll(dir)))
			t.Setenv("PZL_CACHE", t.TempDir())
			wantPrinted(t, &kept, "ok")
		})
	}
}

func TestALockFilePinsDependenciesThoughItIsIgnored(t *testing.T) {
	needCargo(t)
	t.Setenv("CARGO_HOME", t.TempDir())
	lib := tree{"Cargo.toml": crate("lib", ""), "src/lib.rs": "pub const N: i32 = 1;"}.write(t, t.TempDir())
	commitAll(t, lib)
	dir := tree{"Cargo.toml": crate("p", fmt.Sprintf("[dependencies]\nlib = { git = %q }", "file://"+filepath.ToSlash(lib))),
		".gitignore": "Cargo.lock", "src/main.rs": printing("lib::N")}.write(t, t.TempDir())
	if warnings := projectWarnings(t, loadIn(t, dir, ".")); !strings.Contains(warnings, "no kept Cargo.lock pins its dependency lib") {
		t.Errorf("warned that %q", warnings)
	}
	runTool(t, dir, "cargo", "generate-lockfile")
	commitAll(t, tree{"src/lib.rs": "pub const N: i32 = 2;"}.write(t, lib))
	if warnings := projectWarnings(t, loadIn(t, dir, ".")); warnings != "" {
		t.Errorf("warned that %s", warnings)
	}
	wantPrinted(t, loadIn(t, dir, "."), "1")
	runTool(t, dir, "cargo", "update")
	wantPrinted(t, loadIn(t, dir, "."), "2")
}

func TestAProjectOfACommitIsTheSameVersion(t *testing.T) {
	dir := tree{".gitignore": "*.log", "p/a.log": "", "p/Cargo.toml": crate("p", onLib), "p/src/main.rs": "", "lib/Cargo.toml": crate("lib", ""),
		"lib/src/lib.rs": "", "m/go.mod": "module m", "m/a/a.go": "package main\nimport \"m/l\"\nfunc main() {}", "m/l/l.go": "package l"}.write(t, t.TempDir())
	commitAll(t, dir)
	before := map[string]string{}
	for _, name := range []string{"p", "p/src/main.rs", "m", "m/a"} {
		before[name] = loadIn(t, dir, name).Digest()
	}
	tree{"lib/src/lib.rs": "// edited", "m/l/l.go": "package l // edited"}.write(t, dir)
	for name, digest := range before {
		p, _, err := LoadCommit(t.Context(), "HEAD", filepath.Join(dir, name), Options{})
		must(t, err)
		if p.Digest() != digest || loadIn(t, dir, name).Digest() == digest {
			t.Errorf("%s: the commit's %v is not the version from before the edit", name, names(p))
		}
	}
}

func TestCargoErrorsAreTheCompilersOwn(t *testing.T) {
	needCargo(t)
	_, err := output(t, tree{"Cargo.toml": crate("p", ""), "src/main.rs": printing("nothing")}.load(t, ".", Options{}))
	if failure, ok := errors.AsType[*CompileError](err); !ok || !strings.Contains(failure.Output, "src/main.rs:1") || strings.Contains(failure.Output, `"reason"`) {
		t.Errorf("got %v", err)
	}
}

func TestOnlyTheLatestWorkshopsStay(t *testing.T) {
	t.Setenv("PZL_CACHE", t.TempDir())
	var dirs []string
	for i := range workshopsKept + 2 {
		shop, err := openWorkshop(t.Context(), sumOfData([]byte{byte(i)}))
		must(t, err)
		dirs, shop.laid = append(dirs, shop.dir), &model.Program{}
		must(t, os.Chtimes(shop.dir, time.Time{}, longAgo.AddDate(0, 0, i)))
		if i == 0 {
			defer shop.close() //nolint:errcheck // it only stays in use
		} else {
			must(t, shop.close())
		}
	}
	for i, dir := range dirs {
		if _, err := os.Stat(dir); (err != nil) != (i == 1) {
			t.Errorf("workshop %d: %v", i, err)
		}
	}
}

func TestAnExportedCargoProjectBuildsByItsScripts(t *testing.T) {
	needCargo(t)
	need(t, "sh")
	s, ok := AsScripts(tree{"Cargo.toml": crate("p", ""), "src/lib.rs": "", "src/bin/vis.rs": printing("7")}.load(t, "src/bin/vis.rs", Options{}))
	if !ok {
		t.Fatal("it has no scripts")
	}
	dir := t.TempDir()
	must(t, WriteFiles(&model.Program{Files: s.Files}, dir))
	runTool(t, dir, "sh", "-c", `dir=$PWD; `+s.Build+` && test "$(`+s.Run+`)" = 7`)
}

func TestGoSeesAHeaderOutsideItsPackage(t *testing.T) {
	need(t, "go")
	need(t, "gcc")
	t.Setenv("CGO_ENABLED", "1")
	t.Setenv("GOFLAGS", "-trimpath")
	files := tree{"go.mod": "module m\ngo 1.20", "main.go": "package main\n// #include \"inc/n.h\"\nimport \"C\"\nfunc main() { print(C.N) }"}
	for _, n := range []string{"1", "2"} {
		wantPrinted(t, files.with(tree{"inc/n.h": "#define N " + n}).load(t, ".", Options{}), n)
	}
}
