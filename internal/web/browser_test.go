package web

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"pzl/store/model"
)

// findProgram is the first of some names that is on PATH.
func findProgram(t *testing.T, names ...string) string {
	for _, name := range names {
		if path, err := exec.LookPath(name); err == nil {
			return path
		}
	}
	reason := "none of " + strings.Join(names, ", ") + " is on PATH"
	if os.Getenv("PZL_REQUIRE_TOOLS") != "" {
		t.Fatal(reason + ", and PZL_REQUIRE_TOOLS is set")
	}
	t.Skip(reason)
	return ""
}

func findBrowser(t *testing.T) string {
	return findProgram(t, "chromium", "chromium-browser", "google-chrome", "chrome")
}

func startBrowser(t *testing.T, path string) context.Context {
	options := append(slices.Clone(chromedp.DefaultExecAllocatorOptions[:]), chromedp.ExecPath(path), chromedp.DisableGPU,
		chromedp.Flag("disable-quic", true), chromedp.Flag("disable-component-update", true), chromedp.WindowSize(1200, 900),
		chromedp.Flag("disable-back-forward-cache", true), chromedp.WSURLReadTimeout(patience))
	if os.Geteuid() == 0 {
		options = append(options, chromedp.NoSandbox) // it will not start as root otherwise
	}
	ctx, stop := context.WithTimeout(context.Background(), 15*patience)
	t.Cleanup(stop)
	ctx, stop = chromedp.NewExecAllocator(ctx, options...)
	t.Cleanup(stop)
	ctx, stop = chromedp.NewContext(ctx)
	t.Cleanup(stop)
	if err := chromedp.Do(ctx); err != nil {
		t.Fatal(err)
	}
	return ctx
}

type action = chromedp.Action[chromedp.Void]

// drive takes the steps, and fails on any message in the console, where a breach of the content policy also shows.
func drive(ctx context.Context, t *testing.T, steps ...action) {
	t.Helper()
	const end = "the last message"
	messages := chromedp.Console(ctx)
	for i, step := range steps {
		if err := chromedp.Do(ctx, step); err != nil {
			t.Fatalf("step %d: %v", i+1, err)
		}
	}
	if _, err := chromedp.Run(ctx, chromedp.Evaluate[bool](fmt.Sprintf("(console.log(%q), true)", end))); err != nil {
		t.Fatal(err)
	}
	for message, err := range messages {
		if err != nil {
			t.Fatal(err)
		}
		if message.Text == end {
			return
		}
		t.Errorf("console: %v", message)
	}
}

// until waits for a condition in the page, through any navigation.
func until(condition string) action {
	return func(ctx context.Context, target *chromedp.Target) (none chromedp.Void, _ error) {
		if eventually(func() bool {
			met, _ := chromedp.Evaluate[bool](`document.readyState === "complete" && `+condition)(ctx, target)
			return met
		}) {
			return none, nil
		}
		return none, fmt.Errorf("never true: %s", condition)
	}
}

func reads(selector, text string) action {
	return until(fmt.Sprintf("document.querySelector(%q).textContent.includes(%q)", selector, text))
}

func click(selector string) action { return chromedp.Click(chromedp.CSS(selector)) }

func TestBrowser(t *testing.T) {
	t.Parallel()
	browser := findBrowser(t)
	f := newFixture(t)
	set := f.addSet("week3", 9, model.Exact)
	f.run(set, "sol", "right()", nil)
	f.run(set, "sol", "wrong()", failEvery(4, "no"))
	demo := f.addDemo()
	ctx := startBrowser(t, browser)

	t.Run("FromTheSetsToARegressedCase", func(t *testing.T) {
		drive(ctx, t, chromedp.Navigate(f.url),
			click(`a[href="/set?name=week3"]`), reads("h1", "week3"),
			click(".picker button"), reads(".conclusion", "sol@2 is worse than sol@1."),
			click("tbody th a"), reads("h1", "Case 4 WA"), reads(".panel:last-child mark", "no"), reads("tr[aria-current]", "broke here"),
			chromedp.Navigate(f.url+"/compare?run=1&run=2"), click(`.chart a[href^="/runs/2/cases/8?"] path`), reads("h1", "Case 8 WA"))
	})

	t.Run("StepsACascade", func(t *testing.T) {
		drive(ctx, t, chromedp.Navigate(f.url+runCaseURL(demo["demo-crush"][0].ID, 1)), reads(".caption", "Swap"),
			until("(window.samePage = true)"),
			click("[data-go=forward]"), reads(".caption", "Wave 1"), until(`!!document.querySelector(".stage .cleared")`),
			chromedp.KeyEvent(kb.ArrowRight), reads(".caption", "Wave 2"), until(`location.search === "?step=2"`),
			chromedp.KeyEvent(kb.ArrowLeft), reads(".caption", "Wave 1"),
			chromedp.SendKeys(chromedp.CSS("[type=range]"), kb.End), reads(".caption", "No run is left"),
			until(`window.samePage && location.search === "?step=" + document.querySelector("[type=range]").max`),
			chromedp.Reload(), reads(".caption", "No run is left"))
	})

	t.Run("RunningRunUpdatesItself", func(t *testing.T) {
		recorder := f.start(set, "sol", "slow()")
		f.record(recorder, model.Span{First: 1, Last: 3}, nil)
		drive(ctx, t, chromedp.Navigate(f.url+runURL(recorder.Run().ID)), reads("#progress", "3 of 9"), reads("h1", "running"))
		f.record(recorder, model.Span{First: 4, Last: 9}, nil)
		f.check(recorder.Finish(t.Context(), model.Complete))
		drive(ctx, t, reads("#progress", "9 of 9"), reads("h1", "complete"), until(`!document.querySelector("[data-live]")`))
	})

	t.Run("ReportWorksFromAFile", func(t *testing.T) {
		const caption = ":target .stage > :not([hidden]) .caption"
		drive(ctx, t, chromedp.Navigate(f.reportFile(demo["demo-games"]...)), reads(".conclusion", "is better than"),
			until(`getComputedStyle(document.body).margin === "0px"`), // the policy has let the style through
			click("tbody th a"), reads(":target .controls", "Only 12 of its"),
			click(":target [data-go=first]"), reads(caption, "on a field"),
			chromedp.KeyEvent(kb.ArrowRight), until(fmt.Sprintf("!document.querySelector(%q).textContent.includes('on a field')", caption)))
	})

	t.Run("NothingSpillsOverAPhone", func(t *testing.T) {
		steps := []action{chromedp.EmulateViewport(390, 800)}
		for _, path := range []string{"/", "/set?name=demo-games", "/runs/2", "/runs/2/cases/4", "/case?set=demo-tetris&no=1", "/compare", "/engine?name=sol@2"} {
			steps = append(steps, chromedp.Navigate(f.url+path), until("document.documentElement.scrollWidth <= 390"))
		}
		drive(ctx, t, steps...)
	})
}
