package program

import (
	"bytes"
	"cmp"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"

	"pzl/internal/text/lazyregexp"
	"pzl/store/model"
)

var (
	// javaNoise matches comments, text blocks, strings and characters.
	javaNoise = lazyregexp.New(`(?s)//[^\n]*|/\*.*?\*/|"""(?:\\.|.)*?"""|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'`)
	javaToken = lazyregexp.New(`[\pL\pN_$.]+|[{};]`)
)

// arrangeJava gives each source the name and encoding that javac insists on, and finds the main class.
func (b *builder) arrangeJava() {
	b.Files = slices.Clone(b.Files)
	for i, f := range b.Files {
		if languageOf(f.Name) != "java" || f.Library {
			continue
		}
		f.Data = bytes.TrimPrefix(f.Data, []byte("\ufeff"))
		if !utf8.Valid(f.Data) {
			f.Data, _ = charmap.Windows1252.NewDecoder().Bytes(f.Data) // every byte decodes
		}
		public, start := scanJava(f.Data)
		stem := strings.TrimSuffix(path.Base(f.Name), path.Ext(f.Name))
		name := path.Join(path.Dir(f.Name), cmp.Or(public, stem)+".java")
		if slices.ContainsFunc(b.Files, func(other model.ProgramFile) bool { return other.Name == name }) {
			name = f.Name
		}
		if f.Name == b.Main {
			b.Main, b.class = name, cmp.Or(start, stem)
		}
		f.Name = name
		b.Files[i], b.sources = f, append(b.sources, name)
	}
}

// scanJava finds a source's public class, and the full name of the class to start:
// the public one or Main if it has a main method, and otherwise the first that has.
func scanJava(source []byte) (public, start string) {
	var (
		prefix    string
		enclosing []string // for each open brace, its class or ""
		declared  string   // the class whose brace comes next
		isPublic  bool
	)
	tokens := javaToken.FindAllString(javaNoise.ReplaceAllString(string(source), " "), -1)
	for i, token := range tokens[:max(len(tokens)-1, 0)] {
		next := tokens[i+1]
		switch token {
		case "package":
			prefix = next + "."
		case "public":
			isPublic = true
		case "class", "interface", "enum", "record":
			declared = next
			if isPublic && len(enclosing) == 0 {
				public = next
			}
		case "{":
			enclosing = append(enclosing, declared)
			declared, isPublic = "", false
		case "}":
			enclosing = enclosing[:max(len(enclosing)-1, 0)]
		case ";":
			declared, isPublic = "", false
		case "void":
			class := strings.Join(enclosing, "$")
			if next == "main" && class != "" && (start == "" || class == cmp.Or(public, "Main")) {
				start = prefix + class
			}
		}
	}
	return public, start
}

// javaBeside is the java that belongs to a javac, and so can run its classes.
func javaBeside(javac string) string {
	if target, err := filepath.EvalSymlinks(javac); err == nil && strings.HasPrefix(filepath.Base(target), "javac") {
		return filepath.Join(filepath.Dir(target), "java"+filepath.Ext(target))
	}
	return "java"
}
