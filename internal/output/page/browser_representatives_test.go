package page_test

import (
	"fmt"
	"slices"
	"strings"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
)

func representativeRows(b browser) {
	long := strings.Repeat("é", 100)
	records := [][]string{
		{"id", "zip", hostile[0], "note"},
		{"1", "10", "L", ""}, {"2", "10", "S", ""}, {"3", "10", "S", ""}, {"4", "20", hostile[2], long},
		{"5", "30", "S", hostile[6]}, {"6", "40", "M", ""}, {"7", "50", "XL", ""}, {"8", "60", "S", ""},
	}
	b.open("t.csv", records, "profile", "--representatives", "2")
	b.want(`nav a[href="#rows"]`, "Rows")
	b.want(".representative thead th", "Column", "1. line 3 stands for 7 rows (87.5%), at most 2 columns away", "2. line 5 stands for 1 row (12.5%), itself")
	b.want(".representative tbody th", "id not compared", "zip", hostile[0], "note")
	b.want(".representative td", "2", "4", "10", "20", "S", hostile[2], "null", long[:120]+"…")
	b.want("#farthest thead b", "line 6", "line 7", "line 8", "line 2", "line 9")
	b.want("#farthest td:nth-child(2) :is(mark, div)", "30", "instead of 10", `\x1b[2J\u202eevil\xff`, "instead of null")
	b.wantNoMarkup(2)

	b.open("t.csv", records, "profile")
	if got := b.shown(".representative thead b"); len(got) != 5 {
		b.Errorf("by default the page shows %q", got)
	}

	b.open("t.csv", records, "profile", "--representatives", "6")
	b.want(".representative + .representative thead b", "6. line 2")
	const first = `document.querySelector("#rows .scroll")`
	scrolls := func() bool { return evaluate[bool](b, first+".scrollWidth > "+first+".clientWidth") }
	for _, width := range []int64{1280, 390} {
		b.resize(width, 800)
		b.wantNoSidewaysScroll()
		widths := evaluate[[]int](b, `[...document.querySelectorAll("#rows td")].map(cell => cell.offsetWidth)`)
		if slices.Min(widths) < 140 || scrolls() != (width == 390) {
			b.Errorf("at %d pixels the cells are %v wide, and scrolling is %t", width, widths, scrolls())
		}
	}
	evaluate[bool](b, first+".focus(), true")
	b.do(chromedp.KeyEvent(kb.ArrowRight))
	b.waitUntil(first + ".scrollLeft > 0")
	if !evaluate[bool](b, fmt.Sprintf(`Math.abs(%s.querySelector("tbody th").getBoundingClientRect().left - %[1]s.getBoundingClientRect().left) < 1`, first)) {
		b.Error("the names have scrolled out of view")
	}

	b.onPaper(b.wantNothingCut)
}
