package ui

import (
	"bytes"
	"context"
	"io"

	"pzl/engine/registry"
	"pzl/store"
	"pzl/store/model"
	"pzl/store/report"
)

// Text names one of the texts of a case.
type Text string

// The texts.
const (
	Input  Text = "input"
	Answer Text = "answer"
	Output Text = "output"
)

// HasOutput is false without an attempt, and under a Kattis interactor, which leaves only the transcript.
func HasOutput(attempt *report.Attempt) bool {
	return attempt != nil && attempt.Run.Revision.Settings.Interactor.Method != model.CheckKattis
}

// OpenText streams the whole of a text, as a program would read or write it.
func OpenText(ctx context.Context, archive *store.Store, revision model.Revision, c model.StoredCase, attempt *report.Attempt, which Text) (_ io.Reader, size int64, _ error) {
	var content model.Content
	switch {
	case which == Input:
		content = c.Input
	case which == Answer && c.HasAnswer:
		content = c.Answer
	case which == Output && attempt != nil:
		content = attempt.Result.Output
	default:
		return nil, 0, model.Inputf("case %d has no %s", c.No, which)
	}
	puzzle, err := registry.Rules(revision.Kind)
	if err != nil {
		return nil, 0, err
	}
	reader := archive.OpenContent(ctx, content)
	if puzzle.Traits().Opaque {
		return reader, content.Size(), nil
	}
	text, err := io.ReadAll(reader)
	switch which {
	case Input:
		text = append(puzzle.AppendCase(nil, text, c.File.Order), puzzle.Traits().Terminator...)
	case Output:
		text = puzzle.Expand(c.Input.Bytes, text)
	}
	text = append(bytes.TrimSuffix(text, []byte("\n")), '\n')
	return bytes.NewReader(text), int64(len(text)), err
}
