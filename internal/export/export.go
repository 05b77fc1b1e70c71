// Package export writes a set's cases as files that other tools, and pzl's importer, read back.
// It only reads the archive, and runs nothing.
package export

import (
	"bufio"
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strconv"

	"pzl/engine"
	"pzl/store/model"
)

// Layout is how the exported folder is arranged.
type Layout string

// The layouts.
const (
	OJ           Layout = "oj"            // NAME.in beside NAME.out
	Kattis       Layout = "kattis"        // a 2025-09 problem package
	KattisLegacy Layout = "kattis-legacy" // one that problemtools and DOMjudge read
)

// Layouts are the names of all.
var Layouts = []string{string(OJ), string(Kattis), string(KattisLegacy)}

// ParseLayout reads a layout's name. The empty name is OJ.
func ParseLayout(name string) (Layout, error) {
	if name != "" && !slices.Contains(Layouts, name) {
		return "", model.Unknown("layout", name, Layouts)
	}
	return cmp.Or(Layout(name), OJ), nil
}

// Writer is a model.CaseSink that fills a folder. End it with Close, or with Abort to leave nothing.
type Writer struct {
	Solutions []Solution // to be set before Close

	*staged
	layout   Layout
	kind     engine.Kind
	puzzle   engine.Puzzle
	traits   engine.Traits
	name     string
	settings model.Settings
	warnings []string

	// Names depend on all the files, so the pairs wait under their numbers until Close.
	pairs         []pair
	file          model.File
	input, answer *output // of the judge file being written
	scratch       []byte
	done          bool
	returns       returnFinder // in the inputs
}

// pair is an exported input and, if answered, its answer.
type pair struct {
	model.File
	answered bool
}

// New starts an export into dir, which must be absent or empty. The name is the set's.
func New(dir string, layout Layout, kind engine.Kind, name string, settings model.Settings) (*Writer, error) {
	place, err := stage(dir)
	if err != nil {
		return nil, err
	}
	w := &Writer{staged: place, layout: layout, kind: kind, name: name, settings: settings, puzzle: engine.RulesOf(kind)}
	w.traits = w.puzzle.Traits()
	return w, nil
}

// File implements model.CaseSink.
func (w *Writer) File(file model.File) error {
	err := w.endPair()
	w.file = file
	w.file.CheckerArgs = slices.Clone(file.CheckerArgs)
	return err
}

// Case implements model.CaseSink. An answer file covers all of its input, so a
// file in which only some cases have answers is cut wherever that changes.
func (w *Writer) Case(c *model.Case) error {
	if w.traits.Opaque {
		return fmt.Errorf("a %s case is a whole file", w.kind.Name())
	}
	first := w.input == nil || c.HasAnswer != (w.answer != nil)
	if first {
		if w.input != nil {
			w.warn("only some cases of %s have answers, so it is written in parts", w.file.Name)
		}
		if err := w.startPair(c.HasAnswer); err != nil {
			return err
		}
	}
	input, err := whole(c.Input)
	if err != nil {
		return err
	}
	w.scratch = w.puzzle.AppendCase(w.scratch[:0], input, w.file.Order)
	if _, err := w.input.Write(w.scratch); err != nil || !c.HasAnswer {
		return err
	}
	answer, err := whole(c.Answer)
	if err != nil {
		return err
	}
	w.scratch = w.scratch[:0]
	if !first {
		w.scratch = append(w.scratch, w.traits.AnswerSeparator...)
	}
	w.scratch = append(append(w.scratch, answer...), '\n')
	_, err = w.answer.Write(w.scratch)
	return err
}

func whole(c model.Content) ([]byte, error) {
	if c.Large == nil {
		return c.Bytes, nil
	}
	return os.ReadFile(c.Large.Path)
}

// WholeFile implements model.CaseSink.
func (w *Writer) WholeFile(input, answer io.Reader) error {
	if err := w.startPair(answer != nil); err != nil {
		return err
	}
	if _, err := io.Copy(w.input, io.TeeReader(input, &w.returns)); err != nil || answer == nil {
		return err
	}
	_, err := io.Copy(w.answer, answer)
	return err
}

// returnFinder notes whether it has been given a carriage return.
type returnFinder struct{ found bool }

func (f *returnFinder) Write(data []byte) (int, error) {
	f.found = f.found || bytes.IndexByte(data, '\r') >= 0
	return len(data), nil
}

func (w *Writer) waiting(index int, ending string) string {
	return filepath.Join(w.dir, ".waiting-"+strconv.Itoa(index)+ending)
}

func (w *Writer) startPair(answered bool) (err error) {
	if err := w.endPair(); err != nil {
		return err
	}
	index := len(w.pairs)
	w.pairs = append(w.pairs, pair{w.file, answered})
	w.input, err = create(w.waiting(index, ".in"))
	if err == nil && answered {
		w.answer, err = create(w.waiting(index, ".out"))
	}
	return err
}

func (w *Writer) endPair() error {
	if w.input == nil {
		return nil
	}
	_, err := w.input.WriteString(w.traits.Terminator)
	err = errors.Join(err, w.input.close())
	if w.answer != nil {
		err = errors.Join(err, w.answer.close())
	}
	w.input, w.answer = nil, nil
	return err
}

type output struct {
	*bufio.Writer
	file *os.File
}

func create(name string) (*output, error) {
	file, err := os.Create(name)
	if err != nil {
		return nil, err
	}
	return &output{bufio.NewWriterSize(file, 32<<10), file}, nil
}

func (o *output) close() error { return errors.Join(o.Flush(), o.file.Close()) }

// Close names the files and writes the layout's metadata. If it fails, it leaves nothing.
func (w *Writer) Close() error {
	if w.done {
		return nil
	}
	err := w.finish()
	if err != nil {
		w.Abort()
	}
	w.done = true
	return err
}

func (w *Writer) finish() error {
	if err := w.endPair(); err != nil {
		return err
	}
	if len(w.pairs) == 0 {
		return model.Inputf("%s has no cases to export", w.name)
	}
	if w.settings.Unsupported != "" {
		w.warn("the export does not record why the set cannot be run: %s", w.settings.Unsupported)
	}
	write := w.writeOJ
	if w.layout != OJ {
		write = w.writeKattis
	}
	if err := write(); err != nil {
		return err
	}
	if err := w.stateKind(); err != nil {
		return err
	}
	return w.publish()
}

// Abort removes what the Writer has made. After a Close that succeeded it does nothing, so it may be deferred.
func (w *Writer) Abort() {
	if w.done {
		return
	}
	w.done = true
	// The failure that led here is the one to report, so these go unchecked.
	_ = w.endPair()
	_ = os.RemoveAll(w.dir)
}

// Warnings lists what the layout could not carry. It is complete after Close.
func (w *Writer) Warnings() []string { return w.warnings }

func (w *Writer) warn(format string, args ...any) {
	if message := fmt.Sprintf(format, args...); !slices.Contains(w.warnings, message) {
		w.warnings = append(w.warnings, message)
	}
}
