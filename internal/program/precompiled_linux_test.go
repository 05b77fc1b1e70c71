package program

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/gofrs/flock"

	"pzl/internal/process"
	"pzl/internal/process/sandboxtest"
	"pzl/store/model"
)

func TestOnlyCommentsMayComeBeforeTheLibrary(t *testing.T) {
	const include = "#include <bits/stdc++.h>\n"
	for source, want := range map[string]bool{
		include: true, "\ufeff\r\n # include\"bits/stdc++.h\"": true, "// a \\ b \xff\n/* c\n **/ " + include: true,
		"#define NDEBUG\n" + include: false, "#pragma GCC optimize(\"O3\")\n" + include: false, "#include <cstdio>\n" + include: false,
		"// " + include: false, "/*\n" + include + "*/": false, "/* */ int a; /* */\n" + include: false, "// a \\ \r\n" + include: false,
		"// a\r#define NDEBUG\n" + include: false, "/* *\\\n/\n#define NDEBUG\n/* */\n" + include: false, "// ??/\n" + include: false,
	} {
		if got := startsWithLibrary([]byte(source)); got != want {
			t.Errorf("%q: got %v", source, got)
		}
	}
}

// smallLibrary stands in for the system's, which takes seconds to precompile. Unlike that one, it notes
// which file was being compiled when it was read.
type smallLibrary struct {
	*testing.T
	dir, headers string
	sandbox      model.Sandbox
	edits        int
}

const (
	smallLibraryText = `#pragma once
#include <number.h>
enum { precompiled = sizeof __BASE_FILE__ != sizeof "s.cpp" };
extern "C" int printf(const char *, ...);
template <class T> T same(T x) { return x; }
#if __has_include(<optional.h>) || defined NDEBUG
#undef NUMBER
#define NUMBER 9
#endif
`
	printsNumber = headerText + `int main() { printf("%d %s", same(NUMBER), precompiled ? "with" : "without"); }`
)

func newSmallLibrary(t *testing.T) *smallLibrary {
	need(t, "g++")
	root := realPathIn(hostFS{}, t.TempDir())
	l := &smallLibrary{T: t, dir: filepath.Join(root, "gcc - new/include/c++"), headers: filepath.Join(root, "cache/headers")}
	if !hasRoom(root) {
		t.Skip("the disk is too full for a header")
	}
	tree{"first/other.h": "", "second/" + wholeLibrary: smallLibraryText, "second/number.h": "#define NUMBER 1"}.write(t, l.dir)
	t.Setenv("PZL_CACHE", filepath.Dir(l.headers))
	t.Setenv("CPLUS_INCLUDE_PATH", l.dir+"/missing:"+l.dir+"/first:"+l.dir+"/second")
	return l
}

// expect builds a new version of s.cpp, and runs it.
func (l *smallLibrary) expect(want string, files tree) {
	l.Helper()
	l.edits++
	files["s.cpp"] += fmt.Sprintln("\n//", l.edits)
	if got, err := outputIn(l.T, filepath.Join(files.write(l.T, l.TempDir()), "s.cpp"), Options{Sandbox: l.sandbox}); got != want {
		l.Fatalf("%v gave %q, %v; want %q", files, got, err, want)
	}
}

func (l *smallLibrary) find(pattern string) []string {
	found, err := filepath.Glob(filepath.Join(l.headers, pattern))
	must(l.T, err)
	return found
}

// makeDue stands for the builds that go without a header.
func (l *smallLibrary) makeDue() {
	for _, file := range l.find("*.misses") {
		must(l.T, os.WriteFile(file, fmt.Append(nil, missesBeforeHeader), 0o600))
	}
}

func (l *smallLibrary) warm(number string) {
	l.Helper()
	l.expect(number+" without", tree{"s.cpp": printsNumber})
	l.makeDue()
	l.expect(number+" with", tree{"s.cpp": printsNumber})
}

// compile builds a program past the cache of builds.
func (l *smallLibrary) compile(p *model.Program) (binary []byte, read reading, err error) {
	var runner process.Runner
	defer runner.Close()
	b, err := newBuilder(l.Context(), &runner, p, model.Limits{}.WithDefaults())
	must(l.T, err)
	b.root = l.TempDir()
	read, err = b.compile(l.Context())
	binary, _ = os.ReadFile(b.out())
	return binary, read, err
}

func TestHeaderChangesNoBuild(t *testing.T) {
	l := newSmallLibrary(t)
	good := tree{"s.cpp": headerText + "#include \"own.h\"\nint main() { return same(__COUNTER__ + __LINE__); }", "own.h": headerText}.load(t, "s.cpp", Options{})
	bad := tree{"s.cpp": headerText + "int main() { same(); }"}.load(t, "s.cpp", Options{})
	plain, plainRead, err := l.compile(good)
	must(t, err)
	_, _, plainErr := l.compile(bad)
	for range missesBeforeHeader - 1 {
		l.expect("1 without", tree{"s.cpp": printsNumber})
	}
	if made := l.find("*/files"); len(made) > 0 {
		t.Fatalf("the first builds paid for %v", made)
	}
	l.expect("1 with", tree{"s.cpp": printsNumber})
	if binary, read, err := l.compile(good); err != nil || !bytes.Equal(binary, plain) || !reflect.DeepEqual(read, plainRead) {
		t.Errorf("the binary or its list differs: %v; read %v, and before %v", err, read, plainRead)
	}
	if _, _, err := l.compile(bad); err == nil || !reflect.DeepEqual(err, plainErr) {
		t.Errorf("got %v, want %v", err, plainErr)
	}

	l.expect("9 without", tree{"s.cpp": "#define NDEBUG\n" + printsNumber})
	l.expect("9 without", tree{"s.cpp": printsNumber + "\n#include \"optional.h\"", "optional.h": ""})
	l.expect("5 without", tree{"s.cpp": strings.Replace(printsNumber, "<"+wholeLibrary+">", `"`+wholeLibrary+`"`, 1),
		wholeLibrary: strings.Replace(smallLibraryText, "#include <number.h>", "#define NUMBER 5", 1)})
	own := tree{"unrelated.h": ""}.write(t, t.TempDir())
	t.Setenv("CPATH", own)
	l.expect("1 with", tree{"s.cpp": printsNumber + "\n#include <unrelated.h>"})
	tree{"number.h": "#define NUMBER 6"}.write(t, own)
	l.expect("6 without", tree{"s.cpp": printsNumber})
	t.Setenv("CPATH", tree{wholeLibrary + ".gch/one of several": ""}.write(t, t.TempDir()))
	l.expect("1 without", tree{"s.cpp": printsNumber})
}

func TestHeaderIsUsedOnlyWhileCurrent(t *testing.T) {
	l := newSmallLibrary(t)
	l.warm("1")
	tree{"second/number.h": "#define NUMBER 2"}.write(t, l.dir)
	l.warm("2")
	tree{"first/number.h": "#define NUMBER 3"}.write(t, l.dir)
	l.warm("3")
	tree{"missing/number.h": "#define NUMBER 4"}.write(t, l.dir)
	l.warm("4")
	must(t, os.Truncate(l.find("*/files/*.gch")[0], 1000))
	l.makeDue()
	lock := flock.New(filepath.Join(l.headers, "lock"))
	must(t, lock.Lock())
	l.expect("4 without", tree{"s.cpp": printsNumber})
	must(t, lock.Close())

	tree{"a/left": "", "b/left": "", "c/left": "", "d/left": ""}.write(t, l.headers)
	l.expect("4 with", tree{"s.cpp": printsNumber})
	if others := l.find("*/left"); len(others) != headersKept-1 {
		t.Errorf("it kept %v", others)
	}
}

func TestConfinedBuildsHaveAHeaderOfTheirOwn(t *testing.T) {
	sandboxtest.Need(t)
	l := newSmallLibrary(t)
	l.warm("1")
	l.sandbox = model.Sandbox{On: true, Read: []string{l.dir}}
	l.warm("1")
	if made := l.find("*/files/*.gch"); len(made) != 2 {
		t.Errorf("got %v", made)
	}
}

func TestHeaderThatCannotBeMadeLeavesNothingAndIsPutOff(t *testing.T) {
	l := newSmallLibrary(t)
	tree{"second/number.h": "#define NUMBER 1\nstatic_assert(sizeof __BASE_FILE__ == sizeof \"s.cpp\");"}.write(t, l.dir)
	l.expect("1 without", tree{"s.cpp": printsNumber})
	l.makeDue()
	l.expect("1 without", tree{"s.cpp": printsNumber})
	misses, err := os.ReadFile(l.find("*.misses")[0])
	if left := l.find("*/files"); err != nil || len(left) > 0 || !bytes.HasPrefix(misses, []byte("-")) {
		t.Errorf("it left %v and counts %s misses: %v", left, misses, err)
	}
}
