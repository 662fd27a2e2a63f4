package page_test

import (
	"fmt"
	"strings"

	"hitucc/internal/analysis/schemadoc"
)

// wantLegible checks that names and SQL wrap only in lines of some length, and that what is cut has a tooltip.
func (b browser) wantLegible() {
	b.Helper()
	b.wantNoSidewaysScroll()
	b.wantNone("crushed", ".name, pre, .chart th", `e.offsetHeight > 30 && e.offsetWidth < 150`)
	b.wantNone("hidden by its cell", ".name", `e.closest("th, td")?.offsetHeight < e.offsetHeight`)
	b.wantNone("cut without a tooltip", "main *", `getComputedStyle(e).textOverflow == "ellipsis" && e.scrollWidth > e.clientWidth && !e.closest("[title]")?.title.includes(e.textContent)`)
}

// wantMenuClear follows each link of the menu, in windows where that has one line or more.
func (b browser) wantMenuClear() {
	b.Helper()
	for _, width := range []int64{280, 320, 390, 600, 801, 1280} {
		b.resize(width, 700)
		b.wantNone(fmt.Sprint("at ", width, " pixels, the menu covers the heading of"), "nav a", `e.click(),
			document.querySelector(":target h2").getBoundingClientRect().top < Math.max(0, e.parentNode.getBoundingClientRect().bottom)`)
	}
}

func (b browser) wantNothingCut() {
	b.Helper()
	b.wantNoSidewaysScroll()
	b.wantNone("cut", "main :is(div, ol, ul, pre)", `getComputedStyle(e).overflow != "visible" && (e.scrollHeight > e.clientHeight + 1 || e.scrollWidth > e.clientWidth + 1)`)
}

func longNames(b browser) {
	b.open("survey.csv", survey(), "profile", "--summaries", "2")
	b.onPhoneAndDesktop(func(b browser) {
		b.wantLegible()
		b.wantNone("narrow", "#summaries pre", `e.offsetWidth < 0.8 * innerWidth`)
		b.tap(b.middle(`nav a[href="#summaries"]`))
		b.wantTarget("summaries")
		b.settle(`location.hash = ""`)
	})
	b.wantMenuClear()
	b.onPaper(b.wantLegible)

	b.open("survey.csv", append(survey(), survey()[1]))
	b.onPhoneAndDesktop(browser.wantLegible)
}

func printedLists(b browser) {
	header := numbered("a_rather_long_name_of_column_", 40)
	b.open("wide.csv", generate(header, 30, scrambled), "profile", "--limit", "120", "--budget", "100")
	b.onPaper(func() {
		b.wantNothingCut()
		if keys := len(b.shown("#key-list .item")); keys != 120 {
			b.Errorf("%d keys are printed", keys)
		}
		b.wantNone("out of line", ".map svg", `Math.abs(e.getBoundingClientRect().top - document.querySelector(".map tbody").getBoundingClientRect().top) > 1`)
		b.want(".search")
	})
	b.search("#column-list", header[7])
	b.onPaper(func() { b.want(".search output", "1 of 40") })
}

func longTableNames(b browser) {
	long := strings.Repeat("customer_", 4)
	first, second := tableTo(long+"billing_address_history"), tableTo(long+"shipping_address_history", long+"billing_address_history")
	first.PrimaryKey, second.PrimaryKey = nil, []string{"id", second.Columns[1].Name}
	b.openSchema(&schemadoc.Schema{Tables: []schemadoc.Table{first, second}})
	b.want(".box .title", "customer_…billing_address_h…", "customer_…shipping_address_…")
	b.want(".box .missing", "no key")
	want := second.Name + ": 10 rows; key " + strings.Join(second.PrimaryKey, ", ")
	if got := evaluate[string](b, `document.querySelector("#box-1 > title").textContent`); got != want {
		b.Errorf("the tooltip is %q, want %q", got, want)
	}
	b.onPhoneAndDesktop(func(b browser) {
		b.wantLegible()
		b.wantNone("too wide", "article .across", `e.scrollWidth > e.clientWidth`)
	})
	b.wantMenuClear()
	b.onPaper(b.wantNothingCut)
}
