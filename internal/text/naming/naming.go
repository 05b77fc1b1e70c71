// Package naming names sets and engines after their paths, and tells a name from a path.
// It looks nothing up in an archive, and imports nothing of pzl.
package naming

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// Origin is the one spelling of a path, by which a set or engine remembers it.
func Origin(path string) string {
	absolute, err := filepath.Abs(path)
	if err != nil {
		return path
	}
	if resolved, err := filepath.EvalSymlinks(absolute); err == nil {
		return resolved
	}
	return absolute
}

// Holds reports whether a path is a folder or lies below it, by their spelling alone.
func Holds(dir, path string) bool {
	way, err := filepath.Rel(dir, path)
	return err == nil && filepath.IsLocal(way)
}

// Candidates lists the names for a file or folder, from the shortest: "tests", "B/tests", "2015/B/tests".
// A file's names WithExtension come last, so that one that it got in a folder is still known as its own.
func Candidates(path string) []string {
	path = absolute(path)
	if info, err := os.Stat(path); err == nil && info.IsDir() {
		return Under(filepath.Dir(path), filepath.Base(path))
	}
	return append(Under(filepath.Dir(path), Stem(filepath.Base(path))), WithExtension(path)...)
}

// WithExtension lists the names that tell a file from others of its stem: "sol-py", "ana/sol-py". It is empty if there
// is no extension. With a dot, the name would be the file's too, and would go on meaning the kept version after an edit.
func WithExtension(path string) []string {
	name := filepath.Base(path)
	extension, ok := strings.CutPrefix(name, Stem(name)+".")
	if !ok {
		return nil
	}
	return Under(filepath.Dir(absolute(path)), Stem(name)+"-"+extension)
}

func absolute(path string) string {
	if absolute, err := filepath.Abs(path); err == nil {
		return absolute
	}
	return path
}

// Under lists a name alone, and then with more and more of the folders above it.
func Under(dir, name string) []string {
	names := []string{name}
	for _, folder := range slices.Backward(strings.Split(filepath.ToSlash(dir), "/")) {
		if folder != "" {
			name = folder + "/" + name
			names = append(names, name)
		}
	}
	return names
}

// Stem is a file's name without its extension.
func Stem(name string) string {
	if stem := strings.TrimSuffix(strings.TrimSuffix(name, filepath.Ext(name)), ".tar"); stem != "" {
		return stem
	}
	return name
}

// AlwaysPath reports whether an argument cannot be a name, such as "./x" or "-".
func AlwaysPath(argument string) bool {
	first, _, _ := strings.Cut(filepath.ToSlash(argument), "/")
	return first == "." || first == ".." || argument == "-" || filepath.IsAbs(argument)
}

// Exists reports whether there is anything at a path.
func Exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

// MeantAsPath reports whether an argument that is not a known name should be opened as a path.
func MeantAsPath(argument string) bool {
	return AlwaysPath(argument) || Exists(argument) || strings.HasSuffix(filepath.ToSlash(argument), "/")
}

// IsVariable reports whether a text can name a parameter or a feature: letters, digits and _, with no digit first.
func IsVariable(text string) bool {
	const digits, letters = "0123456789", "_abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"
	return text != "" && strings.Trim(text, letters+digits) == "" && !strings.Contains(digits, text[:1])
}
