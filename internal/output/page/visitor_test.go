package page_test

import (
	"fmt"
	"slices"
	"strings"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
)

// What a visitor does with a page, and checks of what is then seen.

func (b browser) press(keys string, modifiers ...chromedp.Modifier) {
	b.Helper()
	b.do(chromedp.KeyEvent(keys, chromedp.KeyModifiers(modifiers...)))
	b.settle("")
}

// middle scrolls to an element, and returns its middle.
func (b browser) middle(selector string) (x, y float64) {
	b.Helper()
	at := evaluate[[]float64](b, fmt.Sprintf(`{
		const e = document.querySelector(%q); e.scrollIntoView({block: "center", inline: "center"});
		const r = e.getBoundingClientRect(); [r.x + r.width/2, r.y + r.height/2] }`, selector))
	return at[0], at[1]
}

// search types over what a card's search box holds.
func (b browser) search(card, text string) {
	b.Helper()
	evaluate[bool](b, fmt.Sprintf(`{ const box = document.querySelector("%s input"); box.focus(); box.select(); true }`, card))
	b.do(chromedp.KeyEvent("\b" + text))
}

// paste puts a text in a card's search box at once, which is quicker than typing it.
func (b browser) paste(card, text string) {
	b.Helper()
	evaluate[bool](b, fmt.Sprintf(`{ const box = document.querySelector("%s input"); box.focus(); box.select(); document.execCommand("insertText", false, %q) }`, card, text))
}

// tap waits for the click, which a browser makes of a touch some time later.
func (b browser) tap(x, y float64) {
	b.Helper()
	b.settle(`window.clicked = new Promise(done => addEventListener("click", done, {once: true}))`)
	b.do(chromedp.TapXY(x, y))
	b.settle("await clicked")
}

// activate taps a control on a phone, and otherwise presses Enter on it.
func (b browser) activate(selector string) {
	b.Helper()
	if b.phone {
		b.tap(b.middle(selector))
		return
	}
	if !evaluate[bool](b, fmt.Sprintf(`{ const e = document.querySelector(%q); e.focus(); document.activeElement == e && e.tabIndex == 0 }`, selector)) {
		b.Errorf("the keyboard does not reach %s", selector)
	}
	b.press(kb.Enter)
}

func (b browser) point(x, y float64) {
	b.Helper()
	b.do(chromedp.MouseEvent("mouseMoved", x, y))
	b.settle("")
}

// shown returns the text of the visible elements that a selector finds.
func (b browser) shown(selector string) []string {
	b.Helper()
	return evaluate[[]string](b, fmt.Sprintf(`[...document.querySelectorAll(%q)].filter(e => e.checkVisibility()).map(e => e.textContent.trim())`, selector))
}

func (b browser) want(selector string, want ...string) {
	b.Helper()
	if got := b.shown(selector); !slices.Equal(got, want) {
		b.Errorf("%s shows %q, want %q", selector, got, want)
	}
}

func (b browser) wantWithin(selector, want string) {
	b.Helper()
	if got := strings.Join(b.shown(selector), "\n"); !strings.Contains(got, want) {
		b.Errorf("%s shows %q, want %q in it", selector, got, want)
	}
}

// wantNone fails for the visible elements of a selector that meet a condition on e.
func (b browser) wantNone(fault, selector, condition string) {
	b.Helper()
	if len(b.shown(selector)) == 0 {
		b.Errorf("the page shows no %s", selector)
	}
	script := fmt.Sprintf(`[...document.querySelectorAll(%q)].filter(e => e.checkVisibility() && (%s)).map(e => e.textContent.trim().slice(0, 60))`, selector, condition)
	if found := evaluate[[]string](b, script); len(found) > 0 {
		b.Errorf("%s: %q", fault, found)
	}
}

func (b browser) wantNoSidewaysScroll() {
	b.Helper()
	if over := evaluate[int](b, `document.documentElement.scrollWidth - document.documentElement.clientWidth`); over > 0 {
		b.Errorf("the page is %d pixels wider than the window", over)
	}
}

// wantNoMarkup checks that no hostile text became an element, or ran.
func (b browser) wantNoMarkup(scripts int) {
	b.Helper()
	if evaluate[bool](b, fmt.Sprintf(`"ran" in window || !!document.querySelector("#in, img, [onfocus]") || document.scripts.length != %d`, scripts)) {
		b.Error("text became markup")
	}
}

// wantTarget checks where the last link led, and that the window shows it.
func (b browser) wantTarget(id string) {
	b.Helper()
	b.waitUntil(fmt.Sprintf(`{ const e = document.querySelector("#%s:target"), y = e?.getBoundingClientRect().y;
		!!e?.checkVisibility() && y > 0 && y < innerHeight }`, id))
}
