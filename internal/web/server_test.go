package web

import (
	"fmt"
	"net/http"
	"net/url"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"pzl/store/model"
)

func TestNoArchiveYet(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	f.get("/", http.StatusOK, "pzl demo", "data-live")
	f.get("/runs", http.StatusNotFound, "pzl demo")
	if _, err := os.Stat(f.path); !os.IsNotExist(err) {
		t.Fatalf("serving made the archive: %v", err)
	}
	f.archive()
	f.get("/", http.StatusOK, "pzl demo")
	f.addSet("week3", 1, model.Exact)
	f.get("/", http.StatusOK, "week3", "not run yet")
	f.get("/set?name=week3", http.StatusOK, "pzl run week3")
	f.get("/case?set=week3&no=1", http.StatusOK, "No run has a result for it.")
}

func TestPromisedAddresses(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	set := f.addSet("week3", 9, model.Exact)
	f.run(set, "sol", "right()\n", nil)
	f.run(set, "sol", "wrong()\n", failEvery(4, "no way"))
	f.addDemo()
	for path, texts := range map[string][]string{
		"/":                                     {"week3", "7/9", "2 WA", `href="/compare?run=1&run=2"`},
		"/set?name=week3":                       {"Leaderboard", "sol@2: 77.8%", `<option value="1" selected>`},
		"/set?name=demo-games":                  {"Mean score", "Of best"},
		"/cases?set=week3&from=9":               {"week3-9.in", "9 to 9 of 9", `href="/case?set=week3&no=9&from=%2Fcases%3Ffrom%3D9%26set%3Dweek3"`},
		"/case?set=week3&no=4":                  {"Case 4", "broke here", "<mark>no</mark>", "<mark>yes</mark>"},
		"/case?set=week3&no=week3-8":            {"Case 8"},
		"/runs?set=week3":                       {"Runs of week3", "wrong()"},
		"/runs/2?verdict=wa":                    {"/runs/2/cases/8", "Compare with sol@1 (run 1)"},
		"/runs/1/cases/4":                       {"Case 4", `badge good">AC</span></h1>`},
		"/runs/2/cases/4":                       {`href="/runs/2/cases/8">Next failure`, "The end of its stderr"},
		"/runs/3/cases/1?step=1":                {"Wave 1", `class="with cleared"`, `href="/runs/3/cases/1?step=2"`},
		"/compare?run=1&run=2&run=":             {"sol@2 is worse than sol@1.", `<a href="/runs/2/cases/4?from=%2Fcompare%3Frun%3D1%26run%3D2%26run%3D" tabindex="-1"><title>Case 4: 4 ms → 4 ms`},
		"/compare?run=sol@2&run=sol@1":          {"sol@1 is better than sol@2.", "Fixed"},
		"/compare?run=1&run=2&run=1":            {"2 runs against sol@1", "No case differs"},
		"/compare?set=demo-games":               {"Largest gains", "Right of zero is better."},
		"/compare?run=1&run=2&change=regressed": {"/runs/2/cases/8", "/runs/1/cases/8"},
		"/engines":                              {"sol@2", "queen@1"},
		"/engine?name=sol@2":                    {`class="removed">-right()`, `class="added">+wrong()`, "Difference from sol@1"},
		"/engine?name=queen@1":                  {"built into pzl", "demo-queen"},
	} {
		f.get(path, http.StatusOK, texts...)
	}
	for path, text := range map[string]string{
		"/nowhere":                        "no page at /nowhere",
		"/static/":                        "no page",
		"/set?name=weak3":                 `did you mean <a href="/set?name=week3">week3</a>?`,
		"/runs/1?sort=-tme":               `<a href="/runs/1?sort=-time">time</a>`,
		"/runs/2?verdict=WA&page=2":       "no page 2",
		"/set?name=%60x%60":               "no set is called \"`x`\"",
		"/runs/99":                        "no run 99",
		"/runs?page=2":                    "no page 2",
		"/runs/1/cases/10":                "from 1 to 9",
		"/runs/3/cases/1?step=4294967296": "no step 4294967296",
		"/compare?run=1&run=sol@7":        "sol@7",
		"/engine?name=sol@7":              "sol@7",
	} {
		f.get(path, http.StatusNotFound, text)
	}
	for _, path := range []string{
		"/set", "/set?name=%zz", "/runs/x", "/runs/1?verdict=XX", "/runs/1?from=-1", "/runs/1/cases/1?step=one", "/case?set=week3",
		"/compare?run=1", "/compare?run=1&run=3", "/compare?run=1&run=2&change=broken", "/runs?page=99999999999999999999",
		"/compare?a=1&b=2", "/compare?run=1&run=2&runs=3", "/compare?run=1&run=2&change=fixed&of=1", "/runs/1?sort=time&from=3",
	} {
		f.get(path, http.StatusBadRequest, "That cannot be shown")
	}
}

func TestGuards(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	for _, c := range []struct {
		method, host string
		status       int
	}{
		{http.MethodGet, "localhost:8000", http.StatusOK},
		{http.MethodGet, "[::1]:8000", http.StatusOK},
		{http.MethodHead, "127.0.0.1", http.StatusOK},
		{http.MethodGet, "other.example", http.StatusForbidden},
		{http.MethodGet, "localhost.other.example:8000", http.StatusForbidden},
		{http.MethodGet, "127.0.0.1.other.example", http.StatusForbidden},
		{http.MethodPost, "localhost", http.StatusMethodNotAllowed},
		{http.MethodDelete, "localhost", http.StatusMethodNotAllowed},
	} {
		status, header, _ := f.request(c.method, "/", c.host)
		if status != c.status {
			t.Errorf("%s as %s: status %d, want %d", c.method, c.host, status, c.status)
		}
		if policy := header.Get("Content-Security-Policy"); !strings.HasPrefix(policy, "default-src 'none';") || strings.Contains(policy, "unsafe") {
			t.Errorf("%s as %s: the policy is %q", c.method, c.host, policy)
		}
	}
}

// Every link is followed, as a browser would resolve it.
func TestNamesStayTextAndLinksWork(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	const text = "</title></pre><script>alert(1)</script><b id=\"x\">'\x1b[31m\u202e\xff"
	names := []string{"..", `a/../b?c=1&d#e%2f+ "'<script>`}
	for _, name := range names {
		set := f.addSet(name, 2, model.Exact)
		before, after := f.run(set, name, "#"+text, nil), f.run(set, name, text, failEvery(2, text))
		report, _, err := Report(t.Context(), f.writer, []model.Run{before, after})
		f.check(err)
		wantOnlyText(t, "the report", strings.Replace(report, "<script>"+staticText("pzl.js"), "", 1))
	}
	visited, reached := []string{"/"}, make(map[string]bool)
	wayBack := regexp.MustCompile(`[?&]from=%2F[^&]*`)
	for i := 0; i < len(visited); i++ {
		page := f.get(visited[i], http.StatusOK)
		if strings.HasPrefix(visited[i], "/static/") {
			continue
		}
		if strings.HasPrefix(visited[i], "/case/text?") {
			f.wantPlainText(visited[i])
			continue
		}
		wantOnlyText(t, visited[i], page)
		for _, address := range matches(` (?:href|src)="([^"#][^"]*)"`, page) {
			resolved, err := new(url.URL{Path: "/"}).Parse(address)
			f.check(err)
			if resolved.Host != "" || resolved.Fragment != "" {
				t.Fatalf("%s links to %s", visited[i], address)
			}
			// A case hands its way back on to every other, so following each of those would visit every case once for every list.
			plain := strings.Replace(wayBack.ReplaceAllString(resolved.RequestURI(), ""), "?", "&", 1)
			handedOn := wayBack.MatchString(visited[i]) && reached[plain]
			reached[plain] = true
			if !handedOn && !slices.Contains(visited, resolved.RequestURI()) {
				visited = append(visited, resolved.RequestURI())
			}
		}
	}
	for _, name := range names {
		if !slices.Contains(visited, setURL(name)) || !slices.Contains(visited, "/engine?name="+url.QueryEscape(name+"@2")) {
			t.Errorf("no link led to the set and the engine called %s", name)
		}
		f.get(setURL(name), http.StatusOK, "<h1>"+name+"</h1>")
	}
	f.get("/runs/2/cases/2", http.StatusOK, `<script>alert(1)</script><b id="x">'\x1b[31m\u202e\xff`)
	wantOnlyText(t, "an error", f.get("/set?name="+url.QueryEscape(text), http.StatusNotFound))
}

var active = regexp.MustCompile("<script>|<b id| style=| on[a-z]+=|ZgotmplZ|[\x1b\u202e\ufffd]")

func wantOnlyText(t *testing.T, name, page string) {
	t.Helper()
	if found := active.FindString(page); found != "" {
		t.Errorf("%s has %q", name, found)
	}
}

func TestPagesCoverAListOnce(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	set := f.addSet("many", 200, model.Exact)
	f.run(set, "sol", "1", nil)
	f.run(set, "sol", "2", failEvery(3, "no"))
	for path, every := range map[string]int{"/runs/2": 1, "/cases?set=many": 1, "/runs/2?verdict=failed": 3, "/runs/2?verdict=failed&sort=time": 3, "/compare?run=1&run=2&change=regressed": 3} {
		var got, want []string
		for no := every; no <= 200; no += every {
			want = append(want, fmt.Sprint(no))
		}
		for next := []string{path}; len(next) > 0; {
			page := f.get(next[0], http.StatusOK)
			rows := matches(`<th class="number"><a href="[^"]*">(\d+)</a>`, page)
			if len(rows) == 0 || len(rows) > pageLength {
				t.Fatalf("%s has %d rows", next[0], len(rows))
			}
			got, next = append(got, rows...), matches(`rel="next" href="([^"]*)"`, page)
		}
		if !slices.Equal(got, want) {
			t.Errorf("%s lists %v", path, got)
		}
	}
	f.get("/runs/2?from=101", http.StatusOK, `rel="prev" href="/runs/2?from=51"`)
	f.get("/runs/2?verdict=AC&from=120", http.StatusOK, "81 to 130 of 134", `rel="prev" href="/runs/2?from=46&verdict=AC"`, `rel="last" href="/runs/2?from=196&verdict=AC"`)
	f.get("/runs/2?verdict=WA&from=199", http.StatusOK, "Past the last of 66", `rel="prev" href="/runs/2?from=51&verdict=WA"`)
}

func TestLargeComparisonIsSampledAndSaysSo(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	set := f.addSet("many", 3000, model.Maximise)
	before := f.run(set, "sol", "1", func(r *model.Result) { r.HasScore, r.Score = true, float64(r.CaseNo) })
	after := f.run(set, "sol", "2", func(r *model.Result) {
		r.HasScore, r.Score = true, float64(r.CaseNo+r.CaseNo%7)
		if r.CaseNo == 2998 {
			r.Verdict, r.HasScore, r.Score = model.RE, false, 0
		}
	})
	page := f.get("/compare", http.StatusOK, "A sample of ", " of the 3,000 cases", "Case 2998: 2,998 → 0", "All 2,572 that differ", "the other 428 are equal")
	if points := strings.Count(page, `class="point`); points > 2500 {
		t.Errorf("%d points", points)
	}

	report, _, err := Report(t.Context(), f.writer, []model.Run{before, after})
	f.check(err)
	wantTexts(t, "the report", report, "Case 2998: regressed", "of the 2,572 results that differ", "pzl compare 1 2 --list")
	sections := matches(`<section class="card stepper" id="([^"]*)"`, report)
	if len(sections) == 0 || len(sections) > maxDrawnCases || sections[0] != "run-2-case-2998" {
		t.Errorf("the report draws %v", sections)
	}
	for _, address := range matches(` (?:href|src)="([^"]*)"`, report) {
		if id, inside := strings.CutPrefix(address, "#"); !inside || id != "main" && !slices.Contains(sections, id) {
			t.Errorf("the report links to %s", address)
		}
	}
}
