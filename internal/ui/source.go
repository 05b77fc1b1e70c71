package ui

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"

	udiff "github.com/aymanbagabas/go-udiff"

	"pzl/internal/text/human"
	"pzl/internal/text/safetext"
	"pzl/store/model"
)

// ProgramFacts says how a program is built and run.
func ProgramFacts(p *model.Program) []Fact {
	facts := []Fact{{"Language", p.Language}}
	for _, command := range []struct {
		topic string
		words []string
	}{{"Build", p.Build}, {"Command", p.Exec}, {"Arguments", p.Args}} {
		quoted := make([]string, len(command.words))
		for i, word := range command.words {
			quoted[i] = safetext.Shell(word)
		}
		if len(quoted) > 0 {
			facts = append(facts, Fact{command.topic, strings.Join(quoted, " ")})
		}
	}
	for _, file := range p.Unkept {
		facts = append(facts, Fact{"Not kept", fmt.Sprintf("%s (SHA-256 %.12s)", file.Path, file.SHA256)})
	}
	if !p.Kept() {
		facts = append(facts, Fact{"Not kept", fmt.Sprintf("only a fingerprint of its files is on record (%.12s)", p.Fingerprint)})
	}
	return facts
}

// FileText is a kept file as text to read, or a line that stands for it if it is binary. It is not yet escaped.
func FileText(file model.ProgramFile) string {
	if bytes.IndexByte(file.Data, 0) >= 0 {
		return fmt.Sprintf("(binary, %s, SHA-256 %x)\n", human.Bytes(int64(len(file.Data))), sha256.Sum256(file.Data))
	}
	return strings.ReplaceAll(string(file.Data), "\r\n", "\n")
}

// ProgramDiff is a unified diff from one program to another, or empty if they read the same.
// The two main files are set against each other whatever they are called.
func ProgramDiff(oldLabel string, old *model.Program, newLabel string, next *model.Program) string {
	describe := func(p *model.Program) (text string) {
		for _, fact := range ProgramFacts(p) {
			text += fact.Topic + ": " + fact.Text + "\n"
		}
		return text
	}
	text := func(p *model.Program, name string) string {
		if at := slices.IndexFunc(p.Files, func(f model.ProgramFile) bool { return f.Name == name }); at >= 0 {
			return FileText(p.Files[at])
		}
		return ""
	}
	diff := udiff.Unified(oldLabel, newLabel, describe(old), describe(next))
	pairs := [][2]string{{old.Main, next.Main}}
	for _, p := range []*model.Program{old, next} {
		for _, file := range p.Files {
			if pair := [2]string{file.Name, file.Name}; file.Name != p.Main && !slices.Contains(pairs, pair) {
				pairs = append(pairs, pair)
			}
		}
	}
	for _, pair := range pairs {
		diff += udiff.Unified(oldLabel+"/"+pair[0], newLabel+"/"+pair[1], text(old, pair[0]), text(next, pair[1]))
	}
	return diff
}
