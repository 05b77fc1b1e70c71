package web

import (
	"net/http"
	"testing"

	"pzl/store/model"
)

func TestLivePages(t *testing.T) {
	t.Parallel()
	t.Run("ChromiumOnAPhone", func(t *testing.T) {
		t.Parallel()
		followWork(t, newTab(startBrowser(t, findBrowser(t)), t, phoneWidth))
	})
	t.Run("FirefoxOnADesktop", func(t *testing.T) {
		t.Parallel()
		followWork(t, startFirefox(t))
	})
}

func followWork(t *testing.T, b driver) {
	f := newFixture(t)

	// The home page, from before there is an archive until the run ends.
	b.open(f.url)
	b.reads("h1", "Nothing here yet")
	f.archive()
	set := f.addSet("week3", 9, model.Exact)
	b.reads("tbody", "not run yet")
	recorder := f.start(set, "sol", "1")
	f.record(recorder, model.Span{First: 1, Last: 9}, nil)
	b.reads("tbody", "running")
	f.check(recorder.Finish(t.Context(), model.Complete))
	b.until(`!document.querySelector(".status") && document.querySelector("tbody").textContent.includes("9/9")`)

	// A set's page gains rows and charts around a choice and a half-typed number.
	f.run(set, "sol", "2", nil)
	b.open(f.url + setURL("week3"))
	b.until(`(document.querySelector("select").value = "2") && document.querySelector("select").dispatchEvent(new Event("change", {bubbles: true}))`)
	b.press("[name=no]", "12")
	f.run(set, "sol", "3", failEvery(2, "no"))
	b.reads("#leaderboard", "sol@3")
	b.until(`[...document.querySelectorAll("select")].map((menu) => menu.value).join() === "2,3,"`)
	b.until(`document.activeElement.value === "12" && document.querySelectorAll("#trends .chart:first-child .version").length === 3`)

	// A run's page goes on under the focus and a selection, and through a resume.
	recorder = f.start(set, "sol", "4")
	f.record(recorder, model.Span{First: 4, Last: 5}, nil)
	b.open(f.url + runURL(4))
	b.press("[name=from]", "7")
	f.record(recorder, model.Span{First: 6, Last: 6}, nil)
	b.reads("#progress", "3 of 9")
	b.until(`document.activeElement.value === "7" && (getSelection().selectAllChildren(document.querySelector("#results tbody th")), true)`)
	f.record(recorder, model.Span{First: 1, Last: 3}, nil)
	f.check(recorder.Finish(t.Context(), model.Interrupted))
	b.reads("#progress", "6 of 9 cases done.")
	b.reads("h1", "interrupted")
	b.until(`getSelection().getRangeAt(0).toString() === "4" && document.querySelector("[name=from]").value === "7"`)

	f.gone.Store(true)
	b.reads("#stale", "pzl serve is not answering.")
	b.until(`/ at \d\d:\d\d:\d\d,/.test(document.querySelector("#stale").textContent)`)
	recorder, err := f.writer.ResumeRun(t.Context(), 4)
	f.check(err)
	f.gone.Store(false)
	b.reads("h1", "running")
	b.until(`document.querySelector("#stale").textContent === ""`)
	f.record(recorder, model.Span{First: 7, Last: 9}, nil)
	f.check(recorder.Finish(t.Context(), model.Complete))
	b.reads("h1", "complete")
	b.until(`!document.querySelector("[data-live]") && document.querySelectorAll("#results tbody tr").length === 9`)
}

func TestALivePageIsMadeAgainOnlyAfterAChange(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	f.archive()
	set := f.addSet("week3", 10, model.Exact)
	f.run(set, "sol", "1", nil)
	recorder := f.start(set, "sol", "2")
	for i, path := range []string{"/", "/runs", setURL("week3"), "/runs/2?sort=-time", "/runs/2/plot", "/compare", "/compare?change=fixed", matrixURL("week3"), "/engine?name=sol@2"} {
		request, err := http.NewRequestWithContext(t.Context(), http.MethodGet, f.url+path, nil)
		f.check(err)
		request.Header.Set("If-None-Match", matches(`data-live=("\w+")`, f.get(path, http.StatusOK))[0])
		wantStatus := func(want int) {
			response, err := http.DefaultClient.Do(request)
			f.check(err)
			defer response.Body.Close()
			if response.StatusCode != want {
				t.Errorf("%s: status %d, want %d", path, response.StatusCode, want)
			}
		}
		wantStatus(http.StatusNotModified)
		f.record(recorder, model.Span{First: int64(i + 1), Last: int64(i + 1)}, nil)
		wantStatus(http.StatusOK)
	}
	f.check(recorder.Finish(t.Context(), model.Interrupted))
}
