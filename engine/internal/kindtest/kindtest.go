// Package kindtest holds the checks that the kinds' tests have in common. Only tests may import it.
package kindtest

import (
	"bytes"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"strings"
	"testing"
	"testing/iotest"

	"golang.org/x/text/encoding/unicode"

	"pzl/engine"
	"pzl/internal/ui/terminal"
	"pzl/store/model"
)

// Main runs a package's tests with a fixed seed for their properties, unless a flag gives another.
func Main(m *testing.M) {
	if err := flag.Set("rapid.seed", "1"); err != nil {
		panic(err)
	}
	os.Exit(m.Run())
}

// Source is a file called "in" and, unless answers is empty, one called "ans". A slash stands for a line break.
func Source(input, answers string) engine.Source {
	src := engine.Source{Name: "in", Input: strings.NewReader(Lines(input))}
	if answers != "" {
		src.AnswerName, src.Answers = "ans", strings.NewReader(Lines(answers))
	}
	return src
}

// Lines turns slashes into line breaks.
func Lines(text string) string { return strings.ReplaceAll(text, "/", "\n") }

// Read lists what reading gives: "LINE: INPUT = ANSWER" for a case, and the text of each error.
func Read(t *testing.T, kind engine.Puzzle, src engine.Source) (events []string) {
	t.Helper()
	reader := kind.Read(src)
	for {
		var (
			c model.Case
			f *model.Fault
		)
		switch err := reader.Next(&c); {
		case err == nil:
			event := fmt.Sprintf("%d: %s", c.Line, bytes.ReplaceAll(c.Input.Bytes, []byte("\n"), []byte("/")))
			if c.HasAnswer {
				event += " = " + string(c.Answer.Bytes)
			}
			events = append(events, event)
		case errors.Is(err, io.EOF):
			return events
		case errors.As(err, &f):
			events = append(events, f.Error())
		case model.IsInput(err):
			return append(events, "final: "+err.Error())
		default:
			t.Fatal(err)
		}
	}
}

// Solve filters a valid file with each version, and returns the answers that they must agree on.
func Solve(t *testing.T, kind engine.Puzzle, input, order string) string {
	t.Helper()
	out, err := filter(t, kind, input, order)
	if err != nil {
		t.Fatalf("%.200q: %v", input, err)
	}
	return out
}

func filter(t *testing.T, kind engine.Puzzle, input, order string) (string, error) {
	t.Helper()
	var plain, fast strings.Builder
	plainErr := kind.Filter(t.Context(), 1, engine.Source{Input: iotest.OneByteReader(strings.NewReader(input)), Order: order}, &plain)
	err := kind.Filter(t.Context(), 2, engine.Source{Input: strings.NewReader(input), Order: order}, &fast)
	if plain.String() != fast.String() || fmt.Sprint(plainErr) != fmt.Sprint(err) {
		t.Fatalf("%.200q: @1 gives %q, %v; @2 gives %q, %v", input, &plain, plainErr, &fast, err)
	}
	return fast.String(), err
}

// Generate returns a generated file.
func Generate(t testing.TB, kind engine.Puzzle, options engine.GenOptions) string {
	t.Helper()
	var file strings.Builder
	if err := kind.Generate(&file, options); err != nil {
		t.Fatal(err)
	}
	return file.String()
}

// Spellings is a clean file as people save it, by name.
func Spellings(clean string) map[string]string {
	crlf := strings.ReplaceAll(clean, "\n", "\r\n")
	utf16 := func(order unicode.Endianness) string {
		text, _ := unicode.UTF16(order, unicode.UseBOM).NewEncoder().String(crlf) // ASCII always encodes
		return text
	}
	return map[string]string{
		"clean":            clean,
		"CRLF":             crlf,
		"CR":               strings.ReplaceAll(clean, "\n", "\r"),
		"BOM":              "\ufeff" + crlf,
		"UTF-16 LE":        utf16(unicode.LittleEndian),
		"UTF-16 BE":        utf16(unicode.BigEndian),
		"tabs":             strings.ReplaceAll(clean, " ", "\t"),
		"no-break spaces":  strings.ReplaceAll(clean, " ", "\u00a0"),
		"Latin-1 spaces":   strings.ReplaceAll(clean, " ", "\xa0"),
		"trailing blanks":  strings.ReplaceAll(clean, "\n", " \n"),
		"indented":         strings.ReplaceAll(clean, "\n", "\n  "),
		"blank lines":      "\n" + strings.ReplaceAll(clean, "\n", "\n\n"),
		"no final newline": strings.TrimSuffix(clean, "\n"),
		"Ctrl-Z":           crlf + "\x1a",
		"one line":         strings.ReplaceAll(clean, "\n", " "),
		"a number a line":  strings.ReplaceAll(clean, " ", "\n"),
	}
}

// Fuzz checks that any bytes are read to an end without a panic, that the versions
// agree on them, and that tabs, which no fast path takes, change nothing.
func Fuzz(t *testing.T, kind engine.Puzzle, input, answers []byte) {
	t.Helper()
	out, err := filter(t, kind, string(input), "")
	if !bytes.HasPrefix(input, []byte("\xff\xfe")) && !bytes.HasPrefix(input, []byte("\xfe\xff")) {
		tabbed, tabbedErr := filter(t, kind, strings.ReplaceAll(string(input), " ", "\t"), "")
		if out != tabbed || fmt.Sprint(err) != fmt.Sprint(tabbedErr) {
			t.Fatalf("with spaces %q, %v; with tabs %q, %v", out, err, tabbed, tabbedErr)
		}
	}
	Read(t, kind, engine.Source{Input: bytes.NewReader(input), Answers: bytes.NewReader(answers)})
	kind.Recognize([]engine.Sample{{Input: input, Answer: answers}})
	kind.Check(input, input, answers)
	for version := 1; version <= 2; version++ {
		if _, err := kind.NewSolver(version).Solve(t.Context(), nil, input); err != nil && !model.IsInput(err) {
			t.Fatal(err)
		}
	}
	Render(t, kind, engine.Scene{Input: input, Output: answers, HasOutput: true}, -1)
}

// Render is a step as an 80-column terminal shows it without colour.
func Render(t *testing.T, kind engine.Kind, scene engine.Scene, step int) string {
	t.Helper()
	var out strings.Builder
	if err := terminal.Draw(&out, kind.Draw(scene, step), 80, false); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

// HotPath returns a function that reads, solves and checks the next of count generated cases.
func HotPath(t testing.TB, kind engine.Puzzle, version int, count int64) func() {
	t.Helper()
	input := Generate(t, kind, engine.GenOptions{Count: count})
	var answers strings.Builder
	ctx := t.Context()
	if err := kind.Filter(ctx, 2, Source(input, ""), &answers); err != nil {
		t.Fatal(err)
	}
	reader, solver := kind.Read(Source(input, answers.String())), kind.NewSolver(version)
	var (
		c   model.Case
		out []byte
	)
	return func() {
		err := reader.Next(&c)
		if err == nil {
			out, err = solver.Solve(ctx, out[:0], c.Input.Bytes)
		}
		if err != nil || kind.Check(c.Input.Bytes, c.Answer.Bytes, out).Verdict != model.AC {
			t.Fatalf("%q gave %q, %v", c.Input.Bytes, out, err)
		}
	}
}
