package web

import (
	"context"
	"errors"
	"fmt"
	"html"
	"io"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"regexp"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"pzl/engine/runner"
	"pzl/internal/demo"
	"pzl/internal/ui"
	"pzl/store"
	"pzl/store/model"
)

// fixture is a server, and a second connection that writes to its archive as another pzl would.
type fixture struct {
	t      *testing.T
	path   string
	url    string
	site   *Site
	writer *store.Store
	gone   atomic.Bool // the server drops every connection
}

func newFixture(t *testing.T) *fixture {
	f := &fixture{t: t, path: filepath.Join(t.TempDir(), "pzl.db")}
	site := &Site{
		Open: func(ctx context.Context) (*store.Store, error) {
			archive, err := store.Open(ctx, f.path, store.Options{})
			return archive, ui.WithArchiveAdvice(err)
		},
		Command: func(words ...string) string { return "pzl " + strings.Join(words, " ") },
		Warn:    func(message string) { t.Error(message) },
	}
	handler := site.handler(true)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if f.gone.Load() {
			panic(http.ErrAbortHandler)
		}
		handler.ServeHTTP(w, r)
	}))
	f.url, f.site = server.URL, site
	t.Cleanup(func() {
		server.Close()
		for _, archive := range []*store.Store{site.archive, f.writer} {
			if archive != nil {
				f.check(archive.Close())
			}
		}
	})
	return f
}

func (f *fixture) check(err error) {
	f.t.Helper()
	if err != nil {
		f.t.Fatal(err)
	}
}

func (f *fixture) archive() *store.Store {
	if f.writer == nil {
		var err error
		f.writer, err = store.Open(f.t.Context(), f.path, store.Options{Create: true})
		f.check(err)
	}
	return f.writer
}

// addDemo imports the examples, and runs the first two built-in versions on each.
func (f *fixture) addDemo() map[string][]model.Run {
	ctx, runs := f.t.Context(), make(map[string][]model.Run)
	examples, err := demo.Import(ctx, f.archive(), func(string) {})
	f.check(err)
	for _, example := range examples {
		for _, version := range []string{"@1", "@2"} {
			outcomes, err := runner.Run(ctx, f.writer, runner.Options{Target: example.Set.SetName, Engines: []string{example.Set.Kind + version}})
			f.check(err)
			runs[example.Set.SetName] = append(runs[example.Set.SetName], outcomes[0].Run)
		}
	}
	return runs
}

// addSet makes a generic set whose case N has the input "N" and the answer "yes".
func (f *fixture) addSet(name string, cases int, objective model.Objective) model.Revision {
	set, _, err := f.archive().Import(f.t.Context(), model.Import{
		Name: name, Origin: name, Kind: "generic", SourceDigest: name, Declared: model.Settings{Objective: objective},
		Fill: func(sink model.CaseSink) (err error) {
			for no := 1; no <= cases && err == nil; no++ {
				err = errors.Join(sink.File(model.File{Name: fmt.Sprintf("%s-%d.in", name, no)}),
					sink.WholeFile(strings.NewReader(fmt.Sprintln(no)), strings.NewReader("yes\n")))
			}
			return err
		},
	})
	f.check(err)
	return set
}

// start begins a run of a new version of an engine, whose source is also the run's note.
func (f *fixture) start(set model.Revision, engine, source string) *store.Recorder {
	version, _, err := f.writer.AddEngine(f.t.Context(), model.NewEngine{Name: engine, Program: &model.Program{
		Language: "python", Main: "sol.py", Files: []model.ProgramFile{{Name: "sol.py", Data: []byte(source)}},
	}})
	f.check(err)
	recorder, err := f.writer.StartRun(f.t.Context(), model.Run{Revision: set, Engine: version, Jobs: 1, Note: source}, false)
	f.check(err)
	return recorder
}

// record accepts each case of a span, unless adjust says otherwise.
func (f *fixture) record(recorder *store.Recorder, span model.Span, adjust func(*model.Result)) {
	var results []model.Result
	for c, err := range f.writer.Cases(f.t.Context(), recorder.Run().Revision, span) {
		f.check(err)
		result := model.Result{CaseID: c.ID, CaseNo: c.No, Verdict: model.AC, Time: time.Duration(c.No) * time.Millisecond, Output: c.Answer}
		if adjust != nil {
			adjust(&result)
		}
		results = append(results, result)
	}
	f.check(recorder.Record(f.t.Context(), [][]model.Result{results}))
}

func (f *fixture) run(set model.Revision, engine, source string, adjust func(*model.Result)) model.Run {
	recorder := f.start(set, engine, source)
	f.record(recorder, model.Span{First: 1, Last: set.Cases}, adjust)
	f.check(recorder.Finish(f.t.Context(), model.Complete))
	return recorder.Run()
}

func failEvery(n int64, output string) func(*model.Result) {
	return func(r *model.Result) {
		if r.CaseNo%n == 0 {
			r.Verdict, r.Output, r.Message, r.Process = model.WA, model.Content{Bytes: []byte(output)}, output, &model.Process{Stderr: []byte(output)}
		}
	}
}

func (f *fixture) request(method, path, host string) (int, http.Header, string) {
	f.t.Helper()
	request, err := http.NewRequestWithContext(f.t.Context(), method, f.url+path, nil)
	f.check(err)
	request.Host = host
	response, err := http.DefaultClient.Do(request)
	f.check(err)
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	f.check(err)
	return response.StatusCode, response.Header, string(body)
}

// get fetches a page, and checks its status and that it has some texts, markup included.
func (f *fixture) get(path string, status int, texts ...string) string {
	f.t.Helper()
	got, _, body := f.request(http.MethodGet, path, "")
	if got != status {
		f.t.Fatalf("%s: status %d, want %d\n%s", path, got, status, body)
	}
	wantTexts(f.t, path, body, texts...)
	return body
}

func wantTexts(t *testing.T, name, page string, texts ...string) {
	t.Helper()
	page = html.UnescapeString(page)
	for _, text := range texts {
		if !strings.Contains(page, text) {
			t.Errorf("%s lacks %q", name, text)
		}
	}
}

// matches lists the first group of each match.
func matches(pattern, page string) (found []string) {
	for _, match := range regexp.MustCompile(pattern).FindAllStringSubmatch(page, -1) {
		found = append(found, html.UnescapeString(match[1]))
	}
	return found
}
