package page_test

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/chromedp/chromedp"
)

// orders has a key for each choice of one of its first four columns and one of the next three.
func orders() [][]string {
	return generate([]string{"Order ID", `a, "b"`, "-x", "Ann's", "Ship Date", "ID", "id", "Order", "Ship"}, 100, func(row, column int) string {
		return strconv.Itoa([]int{row / 10, row / 10, row / 10, row / 10, row % 10, row % 10, row % 10, 0, row}[column])
	})
}

func awkwardNames(b browser) {
	b.open("orders.csv", orders(), "--exclude", "Ship")
	for query, want := range map[string]struct {
		keys int
		said string
	}{
		`Order ID`:               {3, `with "Order ID".`},
		`-Order ID`:              {9, `without "Order ID".`},
		`-"order id"`:            {9, `without "Order ID".`},
		`"Order ID" "Ship Date"`: {1, `with "Order ID", and with "Ship Date".`},
		`“Order ID” ‘Ship Date’`: {1, `with "Order ID", and with "Ship Date".`},
		`order  id ship date `:   {1, `with "Order ID", and with "Ship Date".`},
		`"Ship Da`:               {4, `with "Ship Date".`},
		`a, "b" ID`:              {1, `with "a, "b"", and with "ID".`},
		`"a, ""b"""`:             {3, `with "a, "b"".`},
		`Ann’s`:                  {3, `with "Ann's".`},
		`-x`:                     {3, `with "-x".`},
		`--x`:                    {9, `without "-x".`},
		`Id`:                     {8, `with "ID" or "id".`},
		`r`:                      {3, `with a column that contains "r".`},
		`Order`:                  {0, `"Order" is in no minimal key.`},
		`-Order`:                 {12, `"Order" is in no minimal key.`},
		`Order, ID`:              {0, `with "Order", and with "ID".`},
		`Ship`:                   {0, `"Ship" was left out of this run.`},
		`-nope`:                  {12, `No column matches "nope".`},
		`- "" ,`:                 {12, ``},
		`- Order ID`:             {9, `without "Order ID".`},
	} {
		b.paste("#key-list", query)
		if got := b.shown("#key-list .item"); len(got) != want.keys {
			b.Errorf("%s shows %q, want %d keys", query, got, want.keys)
		}
		b.wantWithin("#key-list .reading", want.said)
	}
	b.onPhoneAndDesktop(func(b browser) {
		b.search("#key-list", "-Order ID id")
		b.want("#key-list .item", `a, "b" id`, "-x id", "Ann's id")
	})
}

// comingBack checks that the box and the list agree after each way to return.
func comingBack(b browser) {
	b.open("orders.csv", orders(), "--exclude", "Ship")
	agree := func() {
		b.Helper()
		b.waitUntil(`location.protocol == "file:" && location.hash == "" && document.readyState == "complete"`)
		b.settle("")
		if got := evaluate[string](b, `document.querySelector("#key-list input").value`); got != "-x ID" {
			b.Errorf("the box holds %q", got)
		}
		b.want("#key-list .item", "-x ID")
	}
	evaluate[string](b, `location.hash = "method"`)
	b.paste("#key-list", "-x ID")
	evaluate[bool](b, `history.back(); true`)
	agree()
	b.do(chromedp.Reload())
	agree()
	b.do(chromedp.Navigate("about:blank"))
	_, _ = chromedp.Run(b.ctx, chromedp.Evaluate[bool](`history.back(); true`)) // the page may be gone before it answers
	agree()

	// A browser that kept the page may empty the box.
	b.settle(`document.querySelector("#key-list input").value = ""; dispatchEvent(new PageTransitionEvent("pageshow", {persisted: true}))`)
	b.want("#key-list output", "12 of 12")
}

func askingOfDependencies(b browser) {
	b.open("places.csv", generate([]string{"id", "zip", "city", "City Code", "state", "planet"}, 600, func(row, column int) string {
		return strconv.Itoa([]int{row, row % 60, row % 20, 100 + row%20, row % 4, 3}[column])
	}), "profile")
	const rules, reading = "#dependencies .sides", "#dependencies .reading"
	b.onPhoneAndDesktop(func(b browser) {
		b.search("#dependencies", "city code")
		b.want(rules, "city → state", "zip → city")
		b.wantWithin(reading, `"City Code" is a twin of "city", which stands for it here.`)
		b.activate("#dependencies button[value=right]")
		b.want(rules, "zip → city")
		b.activate("#dependencies button[value=left]")
		b.want(rules, "city → state")
	})
	for query, want := range map[string][]string{
		"-> state":    {"city → state", "zip → state follows from others"},
		"zip→state":   {"zip → state follows from others"},
		"state":       {"city → state"},
		"state ->":    {},
		"-zip->state": {"city → state"},
	} {
		b.paste("#dependencies", query)
		b.want(rules, want...)
	}
	b.paste("#dependencies", "id -> planet")
	b.want("#exact-list .none", "None matches.")
	b.wantWithin(reading, `"id" is unique, so it determines every column`)
	b.wantWithin(reading, `"planet" is constant`)
}

// manyKeys has 13³ keys of 3 columns, which take one twin of each digit, and keys of 4 with the column "late".
func manyKeys() [][]string {
	header := []string{"late", "later", "never"}
	for i := range 39 {
		header = append(header, fmt.Sprintf("digit %d copy %d", i%3, i/3))
	}
	return generate(header, 64, func(row, column int) string {
		if column < 3 {
			return strconv.Itoa([]int{row % 2, row / 2 % 2, 0}[column])
		}
		return strconv.Itoa(row >> (column % 3 * 2) % 4)
	})
}

func cutList(b browser) {
	records := append(manyKeys(), []string{"# a comment"})
	b.open("it's $HOME.csv", records, "profile", "--budget", "0", "--representatives", "0", "--comment", "#", "--null", "a b", "--null", "\t", "--trim", "--exclude", "digit 2 copy 12")
	b.want("#key-list output", "2,000 of 2,000")
	listed := evaluate[[]string](b, `[...document.querySelectorAll("#key-list .item")].map(e => [...e.children].map(name => name.textContent).join())`)
	_, dir := b.runHint("#key-list pre", 0)
	all := strings.Split(strings.TrimSpace(b.readFile(dir, "keys.txt")), "\n")
	if len(all) != 13*13*12+13*12 || !slices.Equal(all[:2000], listed) {
		b.Errorf("the hint gives %d keys from %q, and the page has %q", len(all), all[0], listed[0])
	}
	b.wantWithin("#cap", "of 2,184 keys")

	// Names are marked as they come into view, and all for print.
	const marked = `document.querySelectorAll("#key-list .item:not([hidden]) .hit").length`
	b.paste("#key-list", "digit 0")
	b.settle(`document.querySelector(".keys").scrollIntoView()`)
	b.waitUntil(marked + " > 0 && " + marked + " < 200")
	b.waitUntil(`document.querySelector(".keys").scrollTop = 1e6; !!document.querySelector(".part:last-child .item:last-child .hit")`)
	b.waitUntil(`dispatchEvent(new Event("beforeprint")); ` + marked + " == 2000")

	b.paste("#key-list", "late")
	b.want("#key-list output", "0 of 2,000")
	b.wantWithin("#key-list .reading", `"late" is in 156 keys of the whole list, and is in none of those listed here.`)
	b.paste("#key-list", "never")
	b.wantWithin("#key-list .reading", `"never" is in no minimal key.`)
}
