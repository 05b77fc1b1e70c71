package program

import (
	"path"
	"strings"

	"pzl/internal/text/lazyregexp"
)

var (
	computedInclude = lazyregexp.New(`(?m)^[ \t]*#[ \t]*include[ \t]+[A-Za-z_]`)
	jsAnyImport     = lazyregexp.New(`\b(?:require|import|from)\s*\(?\s*['"]([^'"\n]+)['"]`)
	javaScope       = lazyregexp.New(`\bpackage\s+([\w.]+)|\bimport\s+([\w.]+)\.\*`)
)

// libraryReferences is references, with those that only a search path or an absolute path can satisfy.
func libraryReferences(language, name string, source []byte) (refs []reference) {
	switch language {
	case "python", "rust", "go":
		return references(language, name, source)
	case "javascript":
		for _, m := range jsAnyImport.FindAllSubmatch(source, -1) {
			module := string(m[1])
			for _, ending := range []string{"", ".js", ".json", "/index.js"} {
				refs = append(refs, reference{path: module + ending, spelled: module, beside: module[0] == '.', searched: module[0] != '.'})
			}
		}
	case "java":
		return javaReferences(source)
	default:
		for _, m := range cInclude.FindAllSubmatch(source, -1) {
			quoted, header := m[1][0] == '"', string(m[2])
			if quoted || strings.ContainsAny(header, "./") || !standardHeader.MatchString(header) {
				refs = append(refs, reference{path: header, beside: quoted, searched: true})
			}
		}
	}
	return refs
}

// standardHeader matches the headers after which people also name their executables.
var standardHeader = lazyregexp.New(`^(array|bitset|deque|list|map|queue|random|set|stack|string|vector)$`)

// javaReferences takes every name for a class that may be on the class path.
func javaReferences(source []byte) (refs []reference) {
	text := javaNoise.ReplaceAllString(string(source), " ")
	packages := []string{""}
	for _, m := range javaScope.FindAllStringSubmatch(text, -1) {
		packages = append(packages, strings.ReplaceAll(m[1]+m[2], ".", "/"))
	}
	seen := map[string]bool{}
	for _, token := range javaToken.FindAllString(text, -1) {
		class := ""
		for part := range strings.SplitSeq(token, ".") {
			class = path.Join(class, part)
			if seen[class] {
				continue
			}
			seen[class] = true
			for _, dir := range packages {
				refs = append(refs, reference{path: path.Join(dir, class) + ".java", searched: true})
			}
		}
	}
	return refs
}
