package web

import (
	"context"
	"fmt"
	"testing"

	"github.com/chromedp/chromedp"
)

// driver is a browser, for the tests that run in either.
type driver interface {
	open(url string)
	until(condition string)
	reads(selector, text string)
	click(selector string)
	press(selector, keys string)
}

type chromium struct {
	t   *testing.T
	ctx context.Context
}

// newTab fails the test on any message in the console but a failed request's, which some tests cause.
func newTab(browser context.Context, t *testing.T, width int64) chromium {
	ctx, closeTab := chromedp.NewContext(browser)
	b := chromium{t, ctx}
	b.do(chromedp.EmulateViewport(width, 900))
	messages := chromedp.Console(ctx)
	t.Cleanup(func() {
		defer closeTab()
		const end = "the last message"
		b.until(fmt.Sprintf("(console.log(%q), true)", end))
		for message, err := range messages {
			if err != nil || message.Text == end {
				return
			}
			if message.Source != "network" {
				t.Errorf("console: %v", message)
			}
		}
	})
	return b
}

func (b chromium) do(step action) {
	b.t.Helper()
	if err := chromedp.Do(b.ctx, step); err != nil {
		b.t.Fatal(err)
	}
}

// open waits for the new page itself, since Navigate can return before it is there.
func (b chromium) open(url string) {
	b.t.Helper()
	b.until("window.left = true")
	b.do(chromedp.Navigate(url))
	b.until("!window.left")
}

func (b chromium) until(condition string) {
	b.t.Helper()
	b.do(until("Boolean(" + condition + ")"))
}

func (b chromium) reads(selector, text string) {
	b.t.Helper()
	b.do(reads(selector, text))
}

func (b chromium) click(selector string) {
	b.t.Helper()
	b.do(click(selector))
}

func (b chromium) press(selector, keys string) {
	b.t.Helper()
	b.do(chromedp.SendKeys(chromedp.CSS(selector), keys))
}

// shows fails at once unless the matching elements that can be seen have these texts, joined by "|".
func (b chromium) shows(selector, want string) {
	b.t.Helper()
	b.gives(fmt.Sprintf(`[...document.querySelectorAll(%q)].filter((e) => e.checkVisibility())
		.map((e) => e.textContent.trim().replace(/\s+/g, " ")).join("|")`, selector), want)
}

func (b chromium) gives(expression, want string) {
	b.t.Helper()
	got, err := chromedp.Run(b.ctx, chromedp.Evaluate[string]("String("+expression+")"))
	if err != nil || got != want {
		b.t.Errorf("%.100s\ngives %q (%v)\nwant  %q", expression, got, err, want)
	}
}

// cutTexts lists what a reader cannot see whole: text past the edge of its card or of the window,
// a number broken over two lines, and labels of a chart that lie on each other.
const cutTexts = `(() => {
	const cut = [], walker = document.createTreeWalker(document.querySelector("main"), NodeFilter.SHOW_TEXT), range = new Range();
	while (walker.nextNode()) {
		const node = walker.currentNode, parent = node.parentElement;
		if (!parent.checkVisibility() || parent.closest("title, select, .unseen")) continue;
		for (const word of node.data.matchAll(/\S+/g)) {
			range.setStart(node, word.index);
			range.setEnd(node, word.index + word[0].length);
			const at = range.getBoundingClientRect();
			const outside = [parent.closest("th, td"), parent.closest(".card"), document.documentElement].some((box) =>
				box && (at.right > box.getBoundingClientRect().right + 1 || at.left < box.getBoundingClientRect().left - 1));
			if (outside || /^[-+\d,.%]+$/.test(word[0]) && range.getClientRects().length > 1) cut.push(word[0]);
		}
	}
	for (const chart of document.querySelectorAll(".chart > svg")) {
		const labels = [...chart.querySelectorAll(":scope > text")].filter((label) => label.checkVisibility());
		labels.forEach((a, i) => labels.slice(0, i).forEach((b) => {
			const p = a.getBoundingClientRect(), q = b.getBoundingClientRect();
			if (p.left < q.right - 1 && q.left < p.right - 1 && p.top < q.bottom - 3 && q.top < p.bottom - 3) cut.push(a.textContent + " on " + b.textContent);
		}));
	}
	return cut.join(" ");
})()`

func (b chromium) cutsNothing() {
	b.t.Helper()
	b.gives(cutTexts, "")
}
