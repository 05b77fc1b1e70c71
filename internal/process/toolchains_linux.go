package process

import (
	"cmp"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"pzl/internal/text/naming"
)

// systemPatterns match what any language may need of the system. Most of /etc and /proc is not among it,
// and neither is /usr/src, where containers often keep a project.
var systemPatterns = []string{
	"/bin", "/sbin", "/lib", "/lib32", "/lib64", "/libx32", "/nix/store", "/gnu/store",
	"/usr/bin", "/usr/sbin", "/usr/lib*", "/usr/include", "/usr/share", "/usr/*-linux-*",
	"/usr/local/bin", "/usr/local/sbin", "/usr/local/lib*", "/usr/local/include", "/usr/local/share",
	"/etc/ld.so.*", "/etc/ld-musl-*", "/etc/localtime", "/etc/ssl/openssl.cnf", "/etc/pki/tls/openssl.cnf", "/etc/crypto-policies",
	"/etc/java*", "/etc/python*", "/etc/pypy*", "/etc/perl", "/etc/php*", "/etc/mono", "/etc/fpc*", "/etc/clang*", "/etc/ocaml*", "/etc/sbclrc",
	"/var/lib/ghc", "/var/lib/gems",
	"/dev/zero", "/dev/random", "/dev/urandom",
	"/proc/cpuinfo", "/proc/meminfo", "/proc/stat", "/sys/devices/system/cpu", "/sys/kernel/mm/transparent_hugepage",
}

// systemPaths has each just once, though /bin is often a link to /usr/bin: every one costs each process a rule.
var systemPaths = sync.OnceValue(func() []string { return outermost(matching("", systemPatterns), nil) })

// outermost resolves the links of some paths, and drops those that lie below another or below one that is known.
func outermost(paths, known []string) (kept []string) {
	for i, path := range paths {
		paths[i] = naming.Origin(path)
	}
	slices.Sort(paths)
	for _, path := range paths {
		holds := func(dir string) bool { return path == dir || strings.HasPrefix(path, dir+"/") }
		if !slices.ContainsFunc(known, holds) && !slices.ContainsFunc(kept, holds) {
			kept = append(kept, path)
		}
	}
	return kept
}

// matching lists what some patterns match below a folder, whose own name is no pattern.
func matching(dir string, patterns []string) (paths []string) {
	escaped := strings.NewReplacer(`\`, `\\`, "*", `\*`, "?", `\?`, "[", `\[`).Replace(dir)
	for _, pattern := range patterns {
		found, _ := filepath.Glob(filepath.Join(escaped, pattern)) // the patterns are sound
		paths = append(paths, found...)
	}
	return paths
}

// The parts of an installation that belong to its tools. Settings and secrets, such as cargo's, lie beside them.
var (
	libraryParts   = []string{"lib", "lib64", "libexec", "include", "*-linux-*"}
	toolchainParts = []string{"bin", "share", "conf", "jre", "release", "pyvenv.cfg", "lib_pypy", "lib-python"}
	goParts        = []string{"src", "pkg", "go.env", "VERSION"}
)

// toolchainVariables choose among the versions that are installed.
var toolchainVariables = []string{"RUSTUP_TOOLCHAIN", "PYENV_VERSION", "RBENV_VERSION", "JAVA_HOME"}

// toolchains are the compilers and interpreters on the user's PATH. Nothing that a program says or prints
// adds to them, or a #! line could open any folder.
type toolchains struct {
	paths      []string
	searchPath string
	variables  []string // for builds
}

func findToolchains() (t toolchains) {
	var holding []string
	for _, name := range Tools {
		if tool, err := exec.LookPath(name); err == nil {
			holding = append(holding, filepath.Dir(tool))
			t.add(tool)
		}
	}
	t.paths = outermost(slices.Compact(slices.Sorted(slices.Values(t.paths))), systemPaths())
	usual := []string{"/usr/local/bin", "/usr/bin", "/bin"}
	var searched []string
	for _, dir := range slices.Concat(filepath.SplitList(os.Getenv("PATH")), usual) {
		dir = filepath.Clean(dir)
		if (slices.Contains(holding, dir) || slices.Contains(usual, dir)) && !slices.Contains(searched, dir) {
			searched = append(searched, dir)
		}
	}
	t.searchPath = strings.Join(searched, ":")
	for _, name := range toolchainVariables {
		if value := os.Getenv(name); value != "" {
			t.variables = append(t.variables, name+"="+value)
		}
	}
	return t
}

func (t *toolchains) add(tool string) {
	home, _ := os.UserHomeDir() // without one, nothing is installed there
	home = naming.Origin(home)
	above := filepath.Dir(filepath.Dir(tool))
	switch {
	case filepath.Base(filepath.Dir(tool)) == "shims" && naming.Origin(above) != home: // a version manager, such as pyenv
		t.paths = append(t.paths, above)
	case exists(above, "pyvenv.cfg"):
		t.addInstallation(tool, home)
	case filepath.Base(tool) == "rustc" && exists(filepath.Dir(tool), "rustup"):
		rustup := cmp.Or(os.Getenv("RUSTUP_HOME"), filepath.Join(home, ".rustup"))
		t.paths = append(t.paths, matching(rustup, []string{"toolchains", "settings.toml"})...)
		t.variables = append(t.variables, "RUSTUP_HOME="+rustup)
	}
	t.addInstallation(naming.Origin(tool), home)
}

// addInstallation adds a tool, and what was installed with it if it lies in a bin folder.
func (t *toolchains) addInstallation(tool, home string) {
	t.paths = append(t.paths, tool)
	if brew, _, isBrewed := strings.Cut(tool, "/Cellar/"); isBrewed {
		t.paths = append(t.paths, brew+"/Cellar")
	}
	prefix := filepath.Dir(filepath.Dir(tool))
	switch {
	case filepath.Base(filepath.Dir(tool)) != "bin" || prefix == home:
	case prefix == filepath.Join(home, ".local"): // whose share holds the user's data
		t.paths = append(t.paths, matching(prefix, libraryParts)...)
	case filepath.Base(tool) == "go" && exists(prefix, "src/runtime"):
		t.paths = append(t.paths, matching(prefix, slices.Concat(libraryParts, toolchainParts, goParts))...)
	case prefix != "/" && prefix != "/usr" && prefix != "/usr/local":
		t.paths = append(t.paths, matching(prefix, slices.Concat(libraryParts, toolchainParts))...)
	}
}

func exists(dir, name string) bool {
	_, err := os.Stat(filepath.Join(dir, name))
	return err == nil
}
