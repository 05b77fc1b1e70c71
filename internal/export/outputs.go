package export

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"iter"
	"os"
	"path/filepath"

	"pzl/engine"
	"pzl/engine/registry"
	"pzl/store"
	"pzl/store/model"
)

// noAnswer holds the place of a case that has no output, so that the answers after it stay with their cases.
const noAnswer = "?"

// Written is what Outputs has made.
type Written struct {
	Outputs, Files int64
	Warnings       []string
}

// Outputs writes what a run printed into a new or empty folder, in a file for each input file.
func Outputs(ctx context.Context, archive *store.Store, run model.Run, dir string) (Written, error) {
	if run.Revision.Settings.Interactor.Method == model.CheckKattis {
		return Written{}, model.Inputf("run %d has no outputs: its program only talked to the interactor of %s", run.ID, run.Revision.SetName)
	}
	puzzle, err := registry.Rules(run.Revision.Kind)
	if err != nil {
		return Written{}, err
	}
	files, err := archive.Files(ctx, run.Revision)
	if err != nil {
		return Written{}, err
	}
	place, err := stage(dir)
	if err != nil {
		return Written{}, err
	}
	defer os.RemoveAll(place.dir)
	w := &outputWriter{archive: archive, run: run, dir: place.dir, puzzle: puzzle, traits: puzzle.Traits(), files: files}
	names, clashed := outputNames(files)
	if err := w.writeAll(ctx, names); err != nil {
		return Written{}, err
	}
	if w.Outputs == 0 {
		return Written{}, model.Inputf("run %d has no output to write: %s", run.ID, w.gaps[0].describe(files))
	}
	if clashed {
		w.Warnings = append(w.Warnings, "some inputs would give their outputs the same name, so each has a number in front")
	}
	w.Warnings = append(w.Warnings, w.remarks()...)
	return w.Written, place.publish()
}

type outputWriter struct {
	Written
	archive *store.Store
	run     model.Run
	dir     string
	puzzle  engine.Puzzle
	traits  engine.Traits
	files   []model.FileSpan
	gaps    []*gap
	// heldPlaces says that some file has a noAnswer.
	heldPlaces bool

	// Of the file being written: out is nil until it has an output, and next is its first case that has no place yet.
	out  *output
	next int64
}

func (w *outputWriter) writeAll(ctx context.Context, names []string) error {
	nextResult, stop := iter.Pull2(w.archive.Results(ctx, w.run, model.ResultFilter{}))
	defer stop()
	result, err, _ := nextResult()
	if err != nil {
		return err
	}
	defer func() {
		if w.out != nil {
			_ = w.out.close() // the failure that left it open is the one to report
		}
	}()
	at := 0
	for c, err := range w.cases(ctx) {
		if err != nil {
			return err
		}
		file := &w.files[at]
		if result == nil || result.CaseNo != c.No {
			w.note(notRun, c.No)
		} else if w.hasOutput(result) {
			err = w.write(ctx, file, names[at], c, result.Output)
		}
		if err == nil && result != nil && result.CaseNo == c.No {
			result, err, _ = nextResult()
		}
		if err == nil && c.No == file.Last {
			at, err = at+1, w.endFile(file)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// cases leaves out the inputs where no output needs them, as they may be long.
func (w *outputWriter) cases(ctx context.Context) iter.Seq2[*model.Case, error] {
	last := w.run.Revision.Cases
	if !w.traits.Opaque {
		return w.archive.Cases(ctx, w.run.Revision, model.Span{First: 1, Last: last})
	}
	return func(yield func(*model.Case, error) bool) {
		for no := int64(1); no <= last; no++ {
			if !yield(&model.Case{No: no}, ctx.Err()) {
				return
			}
		}
	}
}

// hasOutput also notes what is amiss with a result.
func (w *outputWriter) hasOutput(r *model.StoredResult) bool {
	empty, crashed := r.Output.Size() == 0, r.Verdict.Crashed()
	switch {
	// Among other answers, a piece of one could pass for a whole one, or for none.
	case r.Verdict.Failed() && empty, crashed && !w.traits.Opaque:
		w.note(noOutput, r.CaseNo)
		return false
	case crashed:
		w.note(cutShort, r.CaseNo)
	case r.Verdict.Failed():
		w.note(notAccepted, r.CaseNo)
	}
	return true
}

func (w *outputWriter) write(ctx context.Context, file *model.FileSpan, name string, c *model.Case, kept model.Content) (err error) {
	if w.out == nil {
		target := filepath.Join(w.dir, filepath.FromSlash(name))
		if err := os.MkdirAll(filepath.Dir(target), 0o777); err != nil {
			return err
		}
		if w.out, err = create(target); err != nil {
			return err
		}
		w.Files++
		w.next = file.First
	}
	w.Outputs++
	if w.traits.Opaque {
		w.next++
		_, err = io.Copy(w.out, w.archive.OpenContent(ctx, kept))
		return err
	}
	text := kept.Bytes
	if kept.Large != nil { // a very long game, which its kind can only take whole
		if text, err = io.ReadAll(w.archive.OpenContent(ctx, kept)); err != nil {
			return err
		}
	}
	w.holdPlaces(file, c.No)
	w.addAnswer(file, bytes.TrimSuffix(w.puzzle.Expand(c.Input.Bytes, text), []byte("\n")))
	return nil
}

// addAnswer leaves a failed write for endFile to find.
func (w *outputWriter) addAnswer(file *model.FileSpan, answer []byte) {
	if w.next > file.First {
		fmt.Fprint(w.out, w.traits.AnswerSeparator)
	}
	fmt.Fprintf(w.out, "%s\n", answer)
	w.next++
}

func (w *outputWriter) holdPlaces(file *model.FileSpan, until int64) {
	for w.next < until {
		w.addAnswer(file, []byte(noAnswer))
		w.heldPlaces = true
	}
}

func (w *outputWriter) endFile(file *model.FileSpan) error {
	if w.out == nil {
		return nil
	}
	w.holdPlaces(file, file.Last+1)
	out := w.out
	w.out = nil
	return out.close()
}
