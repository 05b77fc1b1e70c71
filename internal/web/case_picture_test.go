package web

import (
	"context"
	"fmt"
	"net"
	"net/http"
	"net/http/httptest"
	"os/exec"
	"strings"
	"sync/atomic"
	"testing"

	"pzl/engine/runner"
	"pzl/store"
	"pzl/store/model"
)

// addScorer has a run whose output is "7", and lets the server run the scorer.
func (f *fixture) addScorer(script string) {
	if _, err := exec.LookPath("sh"); err != nil {
		f.t.Skip("the scorer is a shell script")
	}
	f.run(f.addCase("drawn", "", model.Checker{Method: model.CheckScorer, Program: shellProgram(script)}), "sol", "", printing(model.AC, "7"))
	f.site.Picture = func(ctx context.Context, archive *store.Store, set model.Revision, c model.StoredCase, output model.Content, _ bool) (string, []byte, error) {
		return runner.Picture(ctx, archive, set, c, output, ".svg", model.Sandbox{})
	}
}

// eavesdropper counts the connections made to it, with or without a request.
func eavesdropper(t *testing.T) (url string, connections *atomic.Int64) {
	connections = new(atomic.Int64)
	server := httptest.NewUnstartedServer(http.NotFoundHandler())
	server.Config.ConnState = func(_ net.Conn, state http.ConnState) {
		if state == http.StateNew {
			connections.Add(1)
		}
	}
	server.Start()
	t.Cleanup(server.Close)
	return server.URL, connections
}

func aScorersPicture(f *fixture, v visit) {
	f.addScorer(`echo "<svg xmlns='http://www.w3.org/2000/svg' width='$(cat "$2")00' height='700'/>" > out.svg`)

	v.at("/runs/1/cases/1")
	v.gives(`document.querySelector(".pictures iframe").getAttribute("sandbox")`, "")
	v.gives(`(box => (box.style.height = "1500px", [getComputedStyle(box).resize, box.firstChild.offsetHeight > 1400]))(document.querySelector(".resizable"))`, "vertical,true")
	v.fitsTheWindow()
	v.until(`location = document.querySelector(".pictures iframe").src`)
	v.until(`document.images[0]?.naturalWidth === 700`)
	v.fitsTheWindow()
}

func TestAPictureRunsAndFetchesNothing(t *testing.T) {
	t.Parallel()
	path, f := findBrowser(t), newFixture(t)
	elsewhere, connections := eavesdropper(t)
	f.addScorer("cat > vis.html <<'END'\n" + strings.ReplaceAll(`<html><head><meta http-equiv="refresh" content="0;URL">
		<link rel="preconnect" href="URL"><LINK/rel="stylesheet" href="URL"><style>@import "URL"; p { background: url(URL) }</style></head>
		<body onload="document.title = 'ran'"><p>drawn</p><script>document.title = 'ran'; fetch("URL")</script><img src="URL" onerror="document.title = 'ran'">
		<iframe src="URL"></iframe><object data="URL"></object><a href="URL">away</a><svg><image href="URL"/><circle r="9"/></svg></body></html>`, "URL", elsewhere) + "\nEND\n")
	browser := startBrowser(t, path)
	v := visit{chromium{t, browser}, f.url} // not newTab: the console rightly tells of what was refused

	v.at("/runs/1/cases/1")
	v.at("/case/picture?no=1&run=1") // outside its frame, only its own policy holds it
	v.shows("p", "drawn")
	v.gives(`[document.title, origin, document.querySelectorAll("circle").length, document.querySelectorAll("a, link, meta, iframe, object, script").length]`, ",null,1,0")
	if made := connections.Load(); made > 0 {
		t.Errorf("the picture made %d connections", made)
	}
	v.open(elsewhere)
	if connections.Load() == 0 {
		t.Error("a connection would not have been counted")
	}
}

func TestAScorerRunsOnlyWhenAskedFor(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	f.addScorer("echo '<b>sorry' >&2")
	const picture = "/case/picture?no=1&run=1"
	if page := f.get(picture, http.StatusOK, "wrote no picture", "<b>sorry"); strings.Contains(page, "<b>") {
		t.Errorf("the scorer's words are markup: %s", page)
	}
	request := httptest.NewRequest(http.MethodGet, f.url+picture, nil)
	request.Header.Set("Sec-Fetch-Site", "cross-site")
	response := httptest.NewRecorder()
	f.site.handler(true).ServeHTTP(response, request)
	wantTexts(t, fmt.Sprint("status ", response.Code), response.Body.String(), "only for pzl's own pages")

	f.site.Picture = nil
	f.get(picture, http.StatusNotFound, "pzl serve --pictures")
	if page := f.get("/runs/1/cases/1", http.StatusOK, "pzl show drawn 1 --run 1 --picture vis.html"); strings.Contains(page, "<iframe") {
		t.Error("the page has a frame")
	}
}

func TestAPictureByALaterScorerSaysSo(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	f.addScorer("echo old")
	f.run(f.addCase("drawn", "", model.Checker{Method: model.CheckScorer, Program: shellProgram("echo new")}), "sol", "2", printing(model.AC, "7"))
	page := f.get("/runs/2/cases/1?against=1", http.StatusOK)
	if got := matches(`Run (\d+) had [^<]*drawn by today`, page); len(got) != 1 || got[0] != "1" {
		t.Errorf("the pictures of runs %v are labelled", got)
	}
}
