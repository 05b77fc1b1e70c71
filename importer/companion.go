package importer

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"
	"unicode/utf8"

	"pzl/store/model"
)

type companionProblem struct {
	Name        string      `json:"name"`
	Interactive bool        `json:"interactive"`
	TimeLimit   json.Number `json:"timeLimit"`
	MemoryLimit json.Number `json:"memoryLimit"`
	Tests       []struct {
		Input  *string `json:"input"`
		Output *string `json:"output"`
	} `json:"tests"`
	Input  companionStream `json:"input"`
	Output companionStream `json:"output"`
}

type companionStream struct {
	Type     string `json:"type"`
	FileName string `json:"fileName"`
	Pattern  string `json:"pattern"`
}

func (s companionStream) file() string {
	if s.Type != "file" {
		return ""
	}
	return s.FileName
}

func isCompanion(n *node) bool { return hasSuffix(n.name, ".json", ".prob") && hasCompanionKeys(n) }

// hasCompanionKeys does not parse, so that a damaged file is refused and not taken for one generic input.
func hasCompanionKeys(n *node) bool {
	text, err := n.text(maxCompanionSize)
	return err == nil && bytes.Contains(text, []byte(`"tests"`)) && bytes.Contains(text, []byte(`"timeLimit"`))
}

// readCompanion reads a Competitive Companion object. The folder's root is the file itself.
func readCompanion(_ context.Context, f folder) (*contents, error) {
	p, err := parseCompanion(f.root)
	if err != nil {
		return nil, err
	}
	time, timeOK := amount(p.TimeLimit.String(), 1e-3)
	memory, memoryOK := amount(p.MemoryLimit.String(), 1)
	if !timeOK || !memoryOK {
		return nil, model.Inputf("%s: found the limits %q and %q, expected milliseconds and MB", f.root.shown, p.TimeLimit, p.MemoryLimit)
	}
	c := &contents{settings: model.Settings{
		Format: "companion", Title: p.Name, Limits: model.Limits{Time: seconds(time), MemoryMB: mebibytes(memory)},
	}}
	if time == 0 {
		c.note(noTimeLimit)
	}
	if p.Interactive {
		c.settings.Interactor = missingChecker("Competitive Companion does not send the interactor")
	}
	c.useFiles(p.Input.file(), p.Output.file())
	if p.Input.Type == "regex" {
		c.unsupported("its programs read a file that is known only by the pattern %.60s", p.Input.Pattern)
	}
	for i, given := range p.Tests {
		if given.Input == nil {
			return nil, model.Inputf("%s: test %d has no \"input\"", f.root.shown, i+1)
		}
		var t test
		t.Name = fmt.Sprintf("sample-%d.in", i+1)
		t.input = inMemory(fmt.Sprintf("%s (input of test %d)", f.root.shown, i+1), *given.Input)
		if given.Output != nil {
			t.AnswerName = fmt.Sprintf("sample-%d.out", i+1)
			t.answer = inMemory(fmt.Sprintf("%s (output of test %d)", f.root.shown, i+1), *given.Output)
		}
		c.tests = append(c.tests, t)
	}
	if len(c.tests) == 0 {
		return nil, model.Inputf("%s is a Competitive Companion file without tests", f.root.shown)
	}
	return c, nil
}

func parseCompanion(n *node) (p companionProblem, err error) {
	text, err := n.text(maxCompanionSize)
	if err != nil {
		return p, err
	}
	if len(text) > maxXMLSize && !utf8.Valid(text) {
		return p, model.Inputf("%s is not UTF-8, and is over the limit of %d MiB for such a file", n.shown, maxXMLSize>>20)
	}
	text = fromLatin1(text)
	if !jsonFits(text) {
		return p, tooIntricate(n.shown)
	}
	lineAt := func(offset int64) int { return 1 + bytes.Count(text[:min(int(offset), len(text))], []byte("\n")) }
	err = json.Unmarshal(text, &p)
	if bad, ok := errors.AsType[*json.SyntaxError](err); ok {
		return p, model.Inputf("%s:%d: %w", n.shown, lineAt(bad.Offset), err)
	}
	if bad, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return p, model.Inputf("%s:%d: found a JSON %s as %s, expected what Competitive Companion sends for one problem",
			n.shown, lineAt(bad.Offset), bad.Value, cmp.Or(bad.Field, "the whole file"))
	}
	if err != nil {
		return p, model.Inputf("%s: %w", n.shown, err)
	}
	return p, nil
}

func inMemory(shown, text string) *node {
	content := func() (io.ReadCloser, error) { return io.NopCloser(strings.NewReader(text)), nil }
	return &node{shown: shown, size: int64(len(text)), content: content}
}
