package program

import (
	"path"
	"slices"
	"strings"
	"sync"

	"pzl/internal/text/lazyregexp"
)

// What model.Program.Language holds for programs that are not in one of the languages below.
const (
	executable = "executable" // a native executable or a script
	scripts    = "scripts"    // a folder with a build or run script
	custom     = "custom"     // only the user's own commands say how to build and run it
	command    = "command"    // a bare command, whose files are not kept
)

// The languages of projects, which their own tools build. A Cargo project's Entry is the name of its binary.
const (
	cargo    = "cargo"
	goModule = "go-module"
)

// language is how pzl builds and runs one kind of source. Its commands start
// with {tool}, and may use placeholders that are not offered to users.
type language struct {
	title      string
	extensions []string
	entry      *lazyregexp.Regexp // matches the source where a program starts
	tools      []string           // the first of these that is installed is {tool}
	// version are arguments that make the tool name itself, where it is often a version manager's shim.
	version     []string
	build, exec []string
	// interpreted says that the build only checks syntax.
	interpreted bool
	// outOfMemory is what the runtime prints when it gives up at the heap size that exec sets.
	outOfMemory string
	// searches are the variables that list folders of libraries.
	searches []string
	// standard fills in {standard}, unless the program has its own.
	standard string
	// class finds the name that fills in {class}.
	class *lazyregexp.Regexp
	// jvm says that the runtime makes its own stacks, of 1 GiB at most.
	jvm bool
	// yields says that a #! line, the user's own commands, or another language in the same folder come first.
	yields bool
	// judges matches what packages call it, if that is not just its name.
	judges *lazyregexp.Regexp
}

var cEntry = lazyregexp.New(`\bmain\s*\(`)

// cppCompiler has the flags that a C++ build shares with its precompiled header.
var cppCompiler = []string{"{tool}", "-O2", "-std={standard}", "-DONLINE_JUDGE"}

// pythonStart runs a file as the interpreter would, without the default limit of 1,000 nested calls.
const pythonStart = `import os, sys; sys.setrecursionlimit(1 << 30); del sys.argv[0]; __file__ = sys.argv[0]; ` +
	`sys.path[:1] = [os.path.dirname(__file__)] + [p for p in sys.path[:1] if p]; del os, sys; ` +
	`exec(compile(open(__file__, "rb").read(), __file__, "exec"))`

// pythonCheck checks the main file's syntax, and compiles the modules now so that no case has to.
// The variable makes Python check them by content, which a copy preserves, and not by time.
const pythonCheck = `import compileall, os, runpy, sys; os.environ["SOURCE_DATE_EPOCH"] = "0"; ` +
	`compileall.compile_dir(sys.argv.pop(), quiet=2); runpy.run_module("py_compile", run_name="__main__")`

// nodeStart makes Node wait for a full pipe. It would otherwise queue the output in memory, and drop it at process.exit.
const (
	nodeStart     = `for (const s of [process.stdout, process.stderr]) if (s._handle && s._handle.setBlocking) s._handle.setBlocking(true)`
	nodeStartFile = "pzl-start.cjs"
)

const jvmOutOfMemory = "java.lang.OutOfMemoryError"

func onJVM(start ...string) []string {
	return append([]string{"{java}", "-XX:+UseSerialGC", "-XX:-UsePerfData", "-Dfile.encoding=UTF-8", "-DONLINE_JUDGE=true",
		"-Xms8m", "-Xmx{heap}m", "-XX:MaxNewSize={nursery}m", "-Xss{stack}k"}, start...)
}

var languages = map[string]language{
	"c": {
		title: "C", extensions: []string{".c"}, entry: cEntry, searches: []string{"CPATH", "C_INCLUDE_PATH"},
		tools:  []string{"gcc", "clang", "cc"},
		build:  []string{"{tool}", "-O2", "-std=gnu17", "-DONLINE_JUDGE", "-idirafter", "{dir}", "-o", "{out}", "{sources}", "-lm"},
		judges: lazyregexp.New(`^(cgmp|c\.)`),
		exec:   []string{"{out}"},
	},
	"cpp": {
		title: "C++", extensions: []string{".cpp", ".cc", ".cxx", ".c++"}, entry: cEntry, searches: []string{"CPATH", "CPLUS_INCLUDE_PATH"},
		tools:    []string{"g++", "clang++", "c++"},
		build:    slices.Concat(cppCompiler, []string{"-idirafter", "{dir}", "-o", "{out}", "{sources}"}),
		standard: "gnu++20", judges: lazyregexp.New(`^cpp`),
		exec: []string{"{out}"},
	},
	"go": {
		title: "Go", extensions: []string{".go"}, entry: lazyregexp.New(`\bfunc main\(`),
		tools: []string{"go"}, version: []string{"version"},
		build: []string{"{tool}", "build", "-buildvcs=false", "-o", "{out}", "{sources}"},
		exec:  []string{"{out}"},
	},
	"rust": {
		title: "Rust", extensions: []string{".rs"}, entry: lazyregexp.New(`\bfn main\(`),
		tools: []string{"rustc"}, version: []string{"-V"},
		build: []string{"{tool}", "-O", "--edition=2021", "--crate-name=main", "--emit=link,dep-info=" + rustReadList, "-o", "{out}", "{src}"},
		exec:  []string{"{out}"},
	},
	goModule: {
		title: "a Go module", tools: []string{"go"}, version: []string{"version"},
		build: []string{"{tool}", "build", "-buildvcs=false", "-o", "{out}", "."},
		exec:  []string{"{out}"},
	},
	cargo: {
		title: "a Cargo project", tools: []string{"cargo"}, version: []string{"-V"},
		build: []string{"{tool}", "build", "--release", "--bin={class}"},
		exec:  []string{"{out}"},
	},
	"java": {
		title: "Java", extensions: []string{".java"}, entry: lazyregexp.New(`\bvoid\s+main\s*\(`),
		tools: []string{"javac"}, searches: []string{"CLASSPATH"},
		build: []string{"{tool}", "-encoding", "UTF-8", "-d", "{dir}", "{sources}"},
		exec:  onJVM("-cp", "{dir}", "{class}"),
		jvm:   true, outOfMemory: jvmOutOfMemory, judges: lazyregexp.New(`^java(\d|\.|algs|$)`),
	},
	"python": {
		title: "Python", extensions: []string{".py", ".py3"}, entry: lazyregexp.New(`__name__\s*==`),
		tools: []string{"python3", "python"}, version: pythonVersion,
		build:       []string{"{tool}", "-I", "-c", pythonCheck, "{src}", "{files}"},
		exec:        []string{"{tool}", "-c", pythonStart, "{src}"},
		interpreted: true, outOfMemory: "\nMemoryError", searches: []string{"PYTHONPATH"}, judges: lazyregexp.New(`^python(3|\.(3|pypy3|\*))`),
	},
	"javascript": {
		title: "JavaScript", extensions: []string{".js", ".mjs", ".cjs"}, entry: lazyregexp.New(`stdin|readFileSync\(0`),
		tools:       []string{"node", "nodejs"},
		build:       []string{"{tool}", "--check", "{src}"},
		exec:        []string{"{tool}", "--stack-size={stack}", "--max-old-space-size={heap}", "--require", "{dir}/" + nodeStartFile, "{src}"},
		interpreted: true, outOfMemory: "JavaScript heap out of memory", searches: []string{"NODE_PATH"},
	},
	"python2": {
		title: "Python 2", extensions: []string{".py2"}, entry: lazyregexp.New(`__name__\s*==`), tools: []string{"python2", "python2.7", "pypy2", "pypy"},
		version: pythonVersion, build: []string{"{tool}", "-m", "py_compile", "{src}"}, exec: []string{"{tool}", "{src}"},
		interpreted: true, yields: true, outOfMemory: "\nMemoryError", judges: lazyregexp.New(`^python\.(pypy)?2`),
	},
	"kotlin": {
		title: "Kotlin", extensions: []string{".kt"}, entry: lazyregexp.New(`\bfun\s+main\s*\(`), tools: []string{"kotlinc"},
		build: []string{"{tool}", "-nowarn", "-include-runtime", "-d", "{out}.jar", "{sources}"}, exec: onJVM("-jar", "{out}.jar"),
		jvm: true, yields: true, outOfMemory: jvmOutOfMemory, judges: lazyregexp.New(`^kotlin`),
	},
	"scala": {
		title: "Scala", extensions: []string{".scala"}, entry: lazyregexp.New(`\bdef\s+main\b|\bextends\s+App\b`), tools: []string{"scalac"},
		build: []string{"{tool}", "-encoding", "UTF-8", "-d", "{dir}", "{sources}"},
		exec:  []string{"scala", "-J-Xmx{heap}m", "-J-Xss{stack}k", "-cp", "{dir}", "{class}"},
		class: lazyregexp.New(`(?s)^.*\bobject\s+(\w+)(?:\s+extends\s+App\b|.*?\bdef\s+main\b)`), jvm: true, yields: true, outOfMemory: jvmOutOfMemory,
	},
	"csharp": {
		title: "C#", extensions: []string{".cs"}, entry: lazyregexp.New(`\bMain\s*\(`), tools: []string{"mcs"},
		build: []string{"{tool}", "-optimize+", "-define:ONLINE_JUDGE", "-r:System.Numerics", "-out:{out}.exe", "{sources}"}, exec: []string{"mono", "{out}.exe"},
		yields: true, outOfMemory: "OutOfMemoryException",
	},
	"pascal": {
		title: "Pascal", extensions: []string{".pas", ".dpr"}, entry: lazyregexp.New(`(?im)^\s*program\b`), tools: []string{"fpc"},
		build: []string{"{tool}", "-O2", "-M{standard}", "-dONLINE_JUDGE", "-v0ew", "-o{out}", "{src}"}, exec: []string{"{out}"},
		standard: "fpc", yields: true, judges: lazyregexp.New(`^pas\.`),
	},
	"haskell": {
		title: "Haskell", extensions: []string{".hs"}, entry: lazyregexp.New(`(?m)^main\b`), tools: []string{"ghc"},
		build: []string{"{tool}", "-O2", "-v0", "-o", "{out}", "{src}"}, exec: []string{"{out}"}, yields: true,
	},
	"ocaml": {
		title: "OCaml", extensions: []string{".ml"}, entry: lazyregexp.New(`(?m)^let \(\)`), tools: []string{"ocamlopt"},
		build: []string{"{tool}", "-w", "-a", "-o", "{out}", "unix.cmxa", "str.cmxa", "{src}"}, exec: []string{"{out}"}, yields: true,
	},
	"prolog": {
		title: "Prolog", extensions: []string{".pl"}, entry: lazyregexp.New(`(?m)^main\s*:-`), tools: []string{"swipl"},
		build: []string{"{tool}", "-O", "-q", "-g", "main", "-t", "halt", "-o", "{out}", "-c", "{sources}"}, exec: []string{"{out}"}, yields: true,
	},
	"lisp": {
		title: "Common Lisp", extensions: []string{".lisp", ".cl"}, entry: lazyregexp.New(`(?m)^\(main\)`), tools: []string{"sbcl"},
		exec: []string{"{tool}", "--script", "{src}"}, interpreted: true, yields: true,
	},
	"ruby": {
		title: "Ruby", extensions: []string{".rb"}, entry: lazyregexp.New(`\bgets\b|STDIN`), tools: []string{"ruby"}, version: []string{"-v"},
		build: []string{"{tool}", "-c", "{src}"}, exec: []string{"{tool}", "{src}"}, interpreted: true, yields: true, outOfMemory: "NoMemoryError",
	},
	"php": {
		title: "PHP", extensions: []string{".php"}, entry: lazyregexp.New(`STDIN|php://stdin`), tools: []string{"php"},
		build: []string{"{tool}", "-l", "{src}"}, exec: []string{"{tool}", "-d", "display_errors=stderr", "-d", "memory_limit=-1", "{src}"},
		interpreted: true, yields: true,
	},
}

var pythonVersion = []string{"-c", "import sys; print(sys.executable); print(sys.version)"}

// languageOf names a file's language by its extension; it is empty if there is none.
func languageOf(file string) string {
	extension := path.Ext(file)
	if extension == ".C" {
		return "cpp"
	}
	return languageByExtension()[strings.ToLower(extension)]
}

var languageByExtension = sync.OnceValue(func() map[string]string {
	names := map[string]string{}
	for name, l := range languages {
		for _, extension := range l.extensions {
			names[extension] = name
		}
	}
	return names
})
