package web

import (
	"cmp"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"strings"

	"pzl/store/model"
)

// sampleFile is one file of a set. An empty answer is none.
type sampleFile struct{ name, input, answer string }

// addFiles makes or revises a set, which is generic unless the import says otherwise.
func (f *fixture) addFiles(set model.Import, files ...sampleFile) model.Revision {
	set.Kind, set.Origin, set.SourceDigest = cmp.Or(set.Kind, "generic"), cmp.Or(set.Origin, "/"+set.Name), cmp.Or(set.SourceDigest, fmt.Sprint(len(files)))
	set.Fill = func(sink model.CaseSink) (err error) {
		for _, file := range files {
			err = errors.Join(err, sink.File(model.File{Name: file.name}))
			switch {
			case set.Kind != "generic":
				err = errors.Join(err, sink.Case(&model.Case{Line: 1, Input: model.Content{Bytes: []byte(file.input)}}))
			case file.answer == "":
				err = errors.Join(err, sink.WholeFile(strings.NewReader(file.input), nil))
			default:
				err = errors.Join(err, sink.WholeFile(strings.NewReader(file.input), strings.NewReader(file.answer)))
			}
		}
		return err
	}
	revision, _, err := f.archive().Import(f.t.Context(), set)
	f.check(err)
	return revision
}

// addCase makes a set of one case with one checker.
func (f *fixture) addCase(name, answer string, checker model.Checker) model.Revision {
	return f.addFiles(model.Import{Name: name, Declared: model.Settings{Checker: checker}}, sampleFile{"1.in", "the input\n", answer})
}

func (f *fixture) addGame(name, game string) model.Revision {
	return f.addFiles(model.Import{Name: name, Kind: "tetris-game", Declared: model.Settings{Objective: model.Maximise}}, sampleFile{name: "games.in", input: game})
}

func printing(verdict model.Verdict, output string) func(*model.Result) {
	return func(r *model.Result) { r.Verdict, r.Output = verdict, model.Content{Bytes: []byte(output)} }
}

// firstCase records a run, and gives the address of its first case.
func (f *fixture) firstCase(set model.Revision, engine, source string, adjust func(*model.Result)) string {
	return runCaseURL(f.run(set, engine, source, adjust).ID, 1)
}

func shellProgram(source string) *model.Program {
	return &model.Program{Language: "executable", Main: "main.sh", Files: []model.ProgramFile{{Name: "main.sh", Data: []byte("#!/bin/sh\n" + source), Executable: true}}}
}

func numberedLines(count int, line func(no int) string) string {
	var text strings.Builder
	for no := 1; no <= count; no++ {
		text.WriteString(line(no) + "\n")
	}
	return text.String()
}

// reportFile writes a report, and gives its address.
func (f *fixture) reportFile(runs ...model.Run) string {
	report, _, err := Report(f.t.Context(), f.writer, runs)
	f.check(err)
	path := filepath.Join(f.t.TempDir(), "report.html")
	f.check(os.WriteFile(path, []byte(report), 0o644))
	return (&url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(path), "/")}).String()
}

// wantPlainText checks that no browser would take a text for a page, and returns it.
func (f *fixture) wantPlainText(path string) string {
	f.t.Helper()
	status, header, body := f.request(http.MethodGet, path, "")
	if status != http.StatusOK || header.Get("Content-Type") != "text/plain; charset=utf-8" || header.Get("X-Content-Type-Options") != "nosniff" {
		f.t.Errorf("%s: status %d with %v", path, status, header)
	}
	return body
}
