// Package web shows the archive in a browser, and writes a comparison as one HTML file.
// Its figures come from report and its drawings from the kinds, none of which it knows by name.
package web

import (
	"context"
	"errors"
	"net"
	"net/http"
	"net/url"
	"strings"
	"sync"
	"time"

	"pzl/internal/text/loopback"
	"pzl/store"
	"pzl/store/model"
)

const contentPolicy = "default-src 'none'; style-src 'self'; script-src 'self'; img-src 'self'; connect-src 'self'; " +
	"frame-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'"

const (
	requestTimeout = 5 * time.Minute // room for a comparison of many millions of cases
	shutdownGrace  = 300 * time.Millisecond
)

// Site is the pages of one archive.
type Site struct {
	// Open is called for each request until it succeeds, and never again. The caller closes the archive.
	Open func(context.Context) (*store.Store, error)
	// Command words a pzl command line for the user to paste.
	Command func(words ...string) string
	// Warn is told of failures that are not the visitor's mistake.
	Warn func(message string)
	// Picture is nil unless the user has asked that pages run a set's scorer.
	Picture DrawPicture

	drawing sync.Mutex // one scorer runs at a time

	mutex   sync.Mutex
	archive *store.Store
}

// Serve answers requests until ctx ends.
func (s *Site) Serve(ctx context.Context, listener net.Listener) error {
	server := &http.Server{
		Handler:           s.handler(IsLoopback(listener.Addr().String())),
		BaseContext:       func(net.Listener) context.Context { return ctx },
		ReadHeaderTimeout: 10 * time.Second,
		ReadTimeout:       30 * time.Second,
		WriteTimeout:      requestTimeout + 30*time.Second,
		IdleTimeout:       2 * time.Minute,
		MaxHeaderBytes:    64 << 10,
	}
	failed := make(chan error, 1)
	go func() { failed <- server.Serve(listener) }()
	select {
	case err := <-failed:
		return err
	case <-ctx.Done():
	}
	grace, cancel := context.WithTimeout(context.Background(), shutdownGrace)
	defer cancel()
	_ = server.Shutdown(grace) // it would wait for connections that a browser has opened and not used
	return server.Close()
}

// IsLoopback reports whether a host, with or without a port, can only mean this machine.
func IsLoopback(host string) bool {
	name := (&url.URL{Host: host}).Hostname()
	return loopback.Is(name) || strings.EqualFold(name, "localhost.") // a browser never looks that one up
}

func (s *Site) handler(onLoopback bool) http.Handler {
	mux := http.NewServeMux()
	for pattern, build := range map[string]func(*request) (view, error){
		"/{$}":                   setsPage,
		"/set":                   setPage,
		"/matrix":                matrixPage,
		"/cases":                 casesPage,
		"/case":                  s.casePage,
		"/case/drawing":          drawingPart,
		"/runs":                  runsPage,
		"/runs/{run}":            runPage,
		"/runs/{run}/plot":       runPlotPage,
		"/runs/{run}/cases/{no}": s.runCasePage,
		"/compare":               comparePage,
		"/engines":               enginesPage,
		"/engine":                enginePage,
	} {
		mux.HandleFunc(pattern, func(w http.ResponseWriter, r *http.Request) { s.servePage(w, r, build) })
	}
	for name, mediaType := range map[string]string{"pzl.css": "text/css", "case.css": "text/css", "pzl.js": "text/javascript", "live.js": "text/javascript", "icon.svg": "image/svg+xml"} {
		mux.HandleFunc("/static/"+name, func(w http.ResponseWriter, r *http.Request) {
			w.Header().Set("Content-Type", mediaType+"; charset=utf-8")
			http.ServeFileFS(w, r, files, "static/"+name)
		})
	}
	mux.HandleFunc("/case/text", s.serveBytes(writeText))
	mux.HandleFunc("/case/picture", s.serveBytes(s.writePicture))
	mux.HandleFunc("/", func(w http.ResponseWriter, r *http.Request) {
		s.send(w, http.StatusNotFound, newProblem(http.StatusNotFound, r.URL, errors.New("there is no page at "+r.URL.EscapedPath())))
	})
	return guard(mux, onLoopback)
}

func guard(next http.Handler, onLoopback bool) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		header := w.Header()
		header.Set("Content-Security-Policy", contentPolicy)
		header.Set("X-Content-Type-Options", "nosniff")
		header.Set("Referrer-Policy", "no-referrer")
		header.Set("Cross-Origin-Resource-Policy", "same-origin")
		header.Set("Cache-Control", "no-cache")
		switch {
		case onLoopback && !IsLoopback(r.Host):
			// Otherwise any web site could read the archive, by pointing a name of its own at this machine.
			http.Error(w, "pzl answers here only as localhost or a loopback address.", http.StatusForbidden)
		case r.Method != http.MethodGet && r.Method != http.MethodHead:
			header.Set("Allow", "GET, HEAD")
			http.Error(w, "These pages are read-only.", http.StatusMethodNotAllowed)
		default:
			next.ServeHTTP(w, r)
		}
	})
}

func (s *Site) open(ctx context.Context) (_ *store.Store, err error) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if s.archive == nil {
		s.archive, err = s.Open(ctx)
	}
	return s.archive, err
}

func (s *Site) servePage(w http.ResponseWriter, r *http.Request, build func(*request) (view, error)) {
	ctx, cancel := context.WithTimeout(r.Context(), requestTimeout)
	defer cancel()
	page, err := s.buildPage(ctx, r, build)
	status := http.StatusInternalServerError
	switch {
	case err == nil:
		s.send(w, http.StatusOK, page)
		return
	case errors.Is(err, errUnchanged):
		w.WriteHeader(http.StatusNotModified)
		return
	case errors.Is(err, store.ErrNoArchive) && r.URL.Path == "/":
		s.send(w, http.StatusOK, newWelcome(s.Command))
		return
	case errors.Is(err, store.ErrNoArchive), errors.Is(err, model.ErrUnknown):
		status = http.StatusNotFound
	case model.IsInput(err):
		status = http.StatusBadRequest
	case ctx.Err() != nil:
		status, err = http.StatusServiceUnavailable, errors.New("the page took too long, or the server is stopping")
	default:
		s.Warn(r.URL.RequestURI() + ": " + err.Error())
	}
	s.send(w, status, newProblem(status, r.URL, err))
}

func (s *Site) buildPage(ctx context.Context, r *http.Request, build func(*request) (view, error)) (view, error) {
	query, err := url.ParseQuery(r.URL.RawQuery)
	if err != nil {
		return nil, model.Inputf("the address is malformed: %w", err)
	}
	archive, err := s.open(ctx)
	if err != nil {
		return nil, err
	}
	return build(&request{ctx: ctx, archive: archive, http: r, query: query, command: s.Command})
}

func (s *Site) send(w http.ResponseWriter, status int, page view) {
	html, err := render(page)
	if err != nil {
		s.Warn(err.Error())
		http.Error(w, "The page could not be drawn.", http.StatusInternalServerError)
		return
	}
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	w.WriteHeader(status)
	_, _ = w.Write([]byte(html)) // a visitor who has left cannot be told
}
