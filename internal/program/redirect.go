package program

import (
	"bytes"
	"fmt"
	"path"
	"slices"
	"strings"

	"pzl/internal/text/lazyregexp"
	"pzl/store/model"
)

// The ways in which a project's manifests spell a path.
var (
	quotedPath = lazyregexp.New(`["']([^"'\n]+)["']`)
	barePath   = lazyregexp.New(`(\S+)`)
)

// wayTo leads from a kept file's folder to what stands in for a path. It is empty if nothing does.
func (b *builder) wayTo(spelled, from string) string {
	i := slices.IndexFunc(b.Moved, func(m model.MovedPath) bool { return m.From == spelled })
	if i < 0 {
		return ""
	}
	return "./" + between(path.Dir(from), b.Moved[i].To)
}

// redirectCommand is the build command with kept files in place of this machine's.
func (b *builder) redirectCommand() []string {
	words := slices.Clone(b.build)
	for i := 1; i < len(words); i++ {
		_, value := operand(b.build, i)
		if way := b.wayTo(value, b.Main); way != "" {
			words[i] = strings.TrimSuffix(words[i], value) + way
		}
	}
	return words
}

// redirectSources does the same to the paths in the build's copy of the sources. Lines keep their numbers.
func (b *builder) redirectSources() {
	if len(b.Moved) == 0 {
		return
	}
	b.Files = slices.Clone(b.Files)
	for i, f := range b.Files {
		b.Files[i].Data = b.redirect(f)
	}
}

func (b *builder) redirect(f model.ProgramFile) []byte {
	// replace rewrites the end of each match, from the path that is its last group.
	replace := func(pattern *lazyregexp.Regexp, spell func(before, way, after []byte) []byte) []byte {
		return pattern.ReplaceAllFunc(f.Data, func(match []byte) []byte {
			groups := pattern.FindSubmatchIndex(match)
			start, end := groups[len(groups)-2], groups[len(groups)-1]
			way := b.wayTo(string(match[start:end]), f.Name)
			if way == "" || !isAbs(string(match[start:end])) {
				return match
			}
			return spell(match[:start], []byte(way), match[end:])
		})
	}
	inPlace := func(before, way, after []byte) []byte { return slices.Concat(before, way, after) }
	switch language := languageOfFile(f.Name, f.Data); {
	case b.Language == cargo && (path.Base(f.Name) == cargoManifest || path.Base(path.Dir(f.Name)) == ".cargo"):
		return replace(quotedPath, inPlace)
	case b.Language == goModule && (path.Base(f.Name) == goManifest || path.Base(f.Name) == goWorkspace):
		f.Data = replace(quotedPath, inPlace)
		return replace(barePath, inPlace)
	case language == "python":
		return b.redirectPython(f)
	case language == "javascript":
		return replace(jsAnyImport, inPlace)
	case language == "rust":
		return replace(rustInclude, inPlace)
	case bytes.IndexByte(f.Data, 0) >= 0:
		return f.Data
	}
	return replace(cInclude, func(before, way, _ []byte) []byte {
		return fmt.Appendf(nil, `%s"%s"`, before[:len(before)-1], way)
	})
}

func (b *builder) redirectPython(f model.ProgramFile) []byte {
	const paths = `__import__("os").path`
	entries, _ := pythonPathEntries(f.Data)
	source := f.Data
	for _, entry := range slices.Backward(entries) {
		spelled := string(f.Data[entry.start:entry.end])
		if way := b.wayTo(spelled, f.Name); way != "" {
			lines := strings.Repeat("\n", strings.Count(spelled, "\n"))
			source = fmt.Appendf(nil, "%s%s.join(%[2]s.dirname(__file__), %q%s)%s", source[:entry.start], paths, way, lines, source[entry.end:])
		}
	}
	return source
}
