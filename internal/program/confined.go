package program

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"pzl/internal/process"
)

func (b *builder) isConfined() bool { return b.runner.Sandbox.On }

// sandboxKey parts confined builds from free ones in the cache, and from those that could read other folders.
func (b *builder) sandboxKey() string {
	if !b.isConfined() {
		return ""
	}
	return fmt.Sprintf(" confined %q", process.Resolved(b.runner.Sandbox).Read)
}

// inherited is the value that the program's processes get unless pzl sets another.
func (b *builder) inherited(variable string) string {
	if b.isConfined() {
		return ""
	}
	return os.Getenv(variable)
}

// execTemplate sends a confined JVM's temporary files to its working folder, since it ignores TMPDIR and may not write to /tmp.
func (b *builder) execTemplate() []string {
	template := b.language.exec
	if b.isConfined() && slices.Index(template, "{java}") == 0 {
		return slices.Insert(slices.Clone(template), 1, "-Djava.io.tmpdir=.")
	}
	return template
}

// confineCargo gives a confined build a cargo home of its own in dir, through which it reads the crates that the user has fetched.
func confineCargo(spec *process.Spec, dir string) error {
	home, _ := os.UserHomeDir() // without one, there are no crates
	users := absolute(cmp.Or(os.Getenv("CARGO_HOME"), filepath.Join(home, ".cargo")))
	spec.Env = append(spec.Env, "CARGO_HOME="+dir, "CARGO_NET_OFFLINE=true")
	for _, part := range []string{"registry/index", "registry/cache", "git/db"} {
		fetched, link := filepath.Join(users, part), filepath.Join(dir, part)
		if _, err := os.Stat(fetched); err != nil {
			continue
		}
		if err := errors.Join(os.MkdirAll(filepath.Dir(link), 0o700), os.Symlink(fetched, link)); err != nil {
			return err
		}
		spec.Readable = append(spec.Readable, fetched)
	}
	return nil
}

// sandboxHint says what the sandbox may have to do with a failed build's output. It is empty if nothing shows.
func (b *builder) sandboxHint(output string) string {
	switch {
	case !b.isConfined():
		return ""
	case b.Language == goModule && strings.Contains(output, "GOPROXY=off"):
		return "A confined build has no network; run go mod download in the module first, or vendor its dependencies."
	case b.Language == cargo && strings.Contains(output, "offline"):
		return "A confined build has no network; run cargo fetch in the project first, or vendor its dependencies."
	case process.LooksDenied(output):
		return "The sandbox may have denied the build something; option Read lets it read one more folder."
	}
	return ""
}

// commandFiles are those that a bare command's fingerprint covers. Whoever registered it had them to read.
func commandFiles(argv []string) (files []string) {
	for _, word := range argv {
		_, value := splitOption(word)
		files = append(files, codeAt(value)...)
	}
	return files
}
