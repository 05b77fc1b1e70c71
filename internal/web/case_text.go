package web

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strconv"
	"unicode/utf8"

	"pzl/internal/text/human"
	"pzl/internal/text/safetext"
	"pzl/internal/ui"
	"pzl/store/model"
)

// maxExpanded is the longest text that is offered inside the page. A longer one would make it slow to scroll.
const maxExpanded = 1 << 20

// wholeText leads to all of an input, an answer or an output.
type wholeText struct {
	Title, Size, URL string
	Expands          bool
}

func wholeTexts(r *request, subjects []subject) (texts []wholeText, err error) {
	add := func(title string, s subject, which ui.Text) {
		_, size, openErr := ui.OpenText(r.ctx, r.archive, s.revision, s.c, s.attempt, which)
		texts = append(texts, wholeText{title, human.Bytes(size), "/case/text?" + s.pin() + "&part=" + string(which), size <= maxExpanded})
		err = errors.Join(err, openErr)
	}
	shown := subjects[len(subjects)-1]
	add("Input", shown, ui.Input)
	if shown.c.HasAnswer {
		add("Answer", shown, ui.Answer)
	}
	for i, s := range subjects {
		switch {
		case !ui.HasOutput(s.attempt):
		case len(subjects) == 2:
			add("Output of "+s.label(subjects[1-i]), s, ui.Output)
		default:
			add("Output", s, ui.Output)
		}
	}
	return texts, err
}

// serveBytes answers with something other than a page. Until write has sent anything, its error is shown as any page's is.
func (s *Site) serveBytes(write func(http.ResponseWriter, *request) error) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		_, err := s.buildPage(r.Context(), r, func(r *request) (view, error) { return nil, write(w, r) })
		if err != nil {
			s.servePage(w, r, func(*request) (view, error) { return nil, err })
		}
	}
}

// writeText streams a whole text: its exact bytes to download, or with what cannot be seen spelled out to read.
func writeText(w http.ResponseWriter, r *request) error {
	shown, err := pinned(r)
	if err != nil {
		return err
	}
	which := ui.Text(r.query.Get("part"))
	if which != ui.Input && which != ui.Answer && which != ui.Output {
		return model.Inputf("part is %q, and must be input, answer or output", which)
	}
	text, size, err := ui.OpenText(r.ctx, r.archive, shown.revision, shown.c, shown.attempt, which)
	if err != nil {
		return err
	}
	header, copyText := w.Header(), copySpelledOut
	header.Set("Content-Type", "text/plain; charset=utf-8")
	if r.query.Has("download") {
		name := fmt.Sprintf("case-%d-%s.txt", shown.c.No, which)
		if which == ui.Output {
			name = fmt.Sprintf("case-%d-output-run-%d.txt", shown.c.No, shown.attempt.Run.ID)
		}
		header.Set("Content-Disposition", "attachment; filename="+name)
		header.Set("Content-Length", strconv.FormatInt(size, 10))
		copyText = io.Copy
	}
	if r.http.Method == http.MethodHead {
		return nil
	}
	if _, err := copyText(w, text); err != nil {
		panic(http.ErrAbortHandler) // breaking the connection is the one way left to say that this is not all of it
	}
	return nil
}

// copySpelledOut is io.Copy through safetext.Block, in pieces that split neither a character nor a CRLF.
func copySpelledOut(w io.Writer, text io.Reader) (written int64, _ error) {
	const pieceSize = 32 << 10
	in := bufio.NewReaderSize(text, pieceSize)
	for {
		piece, readErr := in.Peek(pieceSize)
		if readErr != nil && !errors.Is(readErr, io.EOF) {
			return written, readErr
		}
		if readErr == nil {
			end := len(piece) - 1
			for end > len(piece)-utf8.UTFMax && !utf8.RuneStart(piece[end]) {
				end--
			}
			piece = bytes.TrimSuffix(piece[:end], []byte("\r"))
		}
		n, err := io.WriteString(w, safetext.Block(unixLines(string(piece))))
		written += int64(n)
		if err != nil || readErr != nil {
			return written, err
		}
		_, _ = in.Discard(len(piece)) // it has been read already
	}
}
