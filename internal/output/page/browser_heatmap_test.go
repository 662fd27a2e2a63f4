package page_test

import (
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/chromedp/cdproto/accessibility"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"hitucc/internal/base/names"
)

// drawnAt returns the middle of a cell, as the drawing has it.
func (b browser) drawnAt(row, column int) (x, y float64) {
	b.Helper()
	at := evaluate[[]float64](b, fmt.Sprintf(`{ const at = new DOMPoint(%d.5, %d.5).matrixTransform(cells.getScreenCTM()); [at.x, at.y] }`, column, row))
	return at[0], at[1]
}

// pointAtCell scrolls to the heat map, and moves the mouse to a cell.
func (b browser) pointAtCell(row, column int) {
	b.Helper()
	b.settle(`document.querySelector(".map").scrollIntoView()`)
	b.point(b.drawnAt(row, column))
}

// spoken returns the names that a screen reader finds in the map for each role, and under "focus" that of the focused cell.
func (b browser) spoken() map[string][]string {
	b.Helper()
	heatMap := evaluate[*runtime.RemoteObject](b, `document.querySelector(".map")`)
	tree, err := chromedp.Call(b.ctx, accessibility.QueryAXTree, accessibility.QueryAXTreeParams{ObjectID: heatMap.ObjectID})
	if err != nil {
		b.Fatal(err)
	}
	found := map[string][]string{}
	for _, node := range tree.Nodes {
		var role, name string
		if node.Ignored || node.Name == nil || json.Unmarshal(node.Role.Value, &role) != nil || json.Unmarshal(node.Name.Value, &name) != nil {
			continue
		}
		found[role] = append(found[role], name)
		if role == "gridcell" && slices.ContainsFunc(node.Properties, func(p *accessibility.Property) bool { return p.Name == "focused" }) {
			found["focus"] = append(found["focus"], name)
		}
	}
	return found
}

// wantCell checks that the focus and the tip are on a cell, and that it and its labels are in view and in line.
func (b browser) wantCell(header []string, row, column int) {
	b.Helper()
	title := header[row] + " and " + header[column]
	b.want("#tip b", title)
	x, y := b.drawnAt(row, column)
	got := evaluate[[]string](b, fmt.Sprintf(`{
		const corner = document.querySelector(".map th").getBoundingClientRect(), at = (x, y) => document.elementFromPoint(x, y)?.closest("th, td");
		[at(%f, %f)?.matches(":focus") ? document.activeElement.ariaLabel.split(";")[0] : "", at(corner.right - 4, %[2]f)?.title ?? "", at(%[1]f, corner.top + 4)?.title ?? ""] }`, x, y))
	if want := []string{title, header[row], header[column]}; !slices.Equal(got, want) {
		b.Errorf("the focused cell and its labels are %q, want %q", got, want)
	}
}

func heatMap(b browser) {
	header := numbered("column ", 72)
	b.open("wide.csv", generate(header, 40, scrambled), "profile", "--limit", "5", "--budget", "1200", "--representatives", "0")
	b.onPhoneAndDesktop(func(b browser) {
		b.do(chromedp.Reload())
		b.settle(`location.hash = ""; location.hash = "relations"`)
		mapByKeys(b, header)
		mapByPointer(b, header)
		if elements := evaluate[int](b, `document.querySelectorAll(".map *").length`); elements > 10*len(header) {
			b.Errorf("the map has %d elements", elements)
		}
	})

	b.scripts(false)
	b.do(chromedp.Reload())
	b.want(".map tbody th span", header...)
	b.want("#map-hint")
	b.scripts(true)

	b.open("survey.csv", survey(), "profile")
	b.onPhoneAndDesktop(mapLabels)
}

func mapByKeys(b browser, header []string) {
	b.press("\t")
	b.wantCell(header, 0, 1)
	for _, step := range []struct {
		keys        string
		row, column int
	}{
		{kb.ArrowUp + kb.ArrowRight, 0, 2}, {kb.End + kb.ArrowRight + kb.ArrowDown, 1, 71},
		{strings.Repeat(kb.PageDown, 5) + kb.ArrowLeft, 51, 70}, {kb.Home + kb.ArrowUp, 50, 0},
	} {
		b.press(step.keys)
		b.wantCell(header, step.row, step.column)
	}
	b.press(kb.End, chromedp.ModifierCtrl)
	b.press(kb.ArrowLeft)
	b.want("#tip", "column 71 and column 70\nnot counted")
	if got := b.spoken(); !slices.Equal(got["focus"], []string{"column 71 and column 70; not counted"}) || len(got["grid"]) != 1 {
		b.Errorf("a screen reader is at %q in %q", got["focus"], got["grid"])
	}
	b.press(kb.Escape)
	b.want("#tip")

	b.press("\t")
	b.want(".map :focus")
	b.press("\t", chromedp.ModifierShift)
	b.wantCell(header, 71, 70)
	b.press(kb.Home, chromedp.ModifierCtrl)
	b.want("#tip", "column 0\nthe same column")
}

func mapByPointer(b browser, header []string) {
	const scroll = `document.querySelector(".map").scrollBy(%d * cells.getScreenCTM().a, %d * cells.getScreenCTM().a)`
	b.tap(b.drawnAt(5, 3))
	b.wantCell(header, 5, 3)
	// The tip goes along with its cell, and is gone while the labels cover that.
	top := evaluate[float64](b, `tip.offsetTop`)
	b.settle(fmt.Sprintf(scroll, 1, 2))
	b.wantCell(header, 5, 3)
	if now := evaluate[float64](b, `tip.offsetTop`); now >= top {
		b.Errorf("the tip went from %g to %g", top, now)
	}
	b.settle(fmt.Sprintf(scroll, 0, 4))
	b.want("#tip")
	b.tap(b.drawnAt(9, 4))
	b.wantCell(header, 9, 4)
	b.tap(4, 400)
	b.want("#tip")

	// Under a mouse at rest, it tells of the cell that has come there.
	b.point(b.drawnAt(10, 2))
	b.want("#tip b", "column 10 and column 2")
	b.settle(fmt.Sprintf(scroll, 20, 30))
	b.want("#tip b", "column 40 and column 22")
	b.settle(`scrollTo(0, 0)`)
	b.want("#tip")
}

// survey returns a table with long names that differ little.
func survey() [][]string {
	return generate([]string{
		"Order ID", "顧客の請求先住所における都道府県の名称と地域区分コード一", "顧客の請求先住所における都道府県の名称と地域区分コード二", strings.Repeat("📦", 20),
		"How satisfied were you with the delivery of your order, overall?", "How satisfied were you with the packaging of your order, overall?",
	}, 600, func(row, column int) string {
		return "answer " + strconv.Itoa([]int{row / 3, row % 60, row % 6, row % 7, row % 11, row % 13}[column])
	})
}

func mapLabels(b browser) {
	header := survey()[0]
	for _, side := range []string{".map tbody", ".map thead"} {
		labels := b.shown(side + " th span")
		if len(labels) != len(header) || !slices.Equal(labels, names.Distinct(labels)) {
			b.Fatalf("the labels are %q", labels)
		}
		for i, label := range labels {
			if label != header[i] && !strings.Contains(label, "…") {
				b.Errorf("%q is cut to %q without a sign", header[i], label)
			}
		}
		if got := evaluate[[]string](b, fmt.Sprintf(`[...document.querySelectorAll("%s th[title]")].map(e => e.title)`, side)); !slices.Equal(got, header) {
			b.Errorf("the tooltips are %q", got)
		}
	}
	b.tap(b.middle(".map tbody tr:nth-child(2) th"))
	b.want("#tip", header[1])

	got := b.spoken()
	dependency := fmt.Sprintf("%s and %s; 60 distinct, 292 expected; surprise 0.659; %[1]s → %[2]s", header[1], header[2])
	if len(got["gridcell"]) != len(header)*len(header) || !slices.Contains(got["gridcell"], dependency) {
		b.Errorf("a screen reader finds the cells %q", got["gridcell"])
	}
	for _, name := range header {
		if !slices.Contains(got["rowheader"], name) || !slices.Contains(got["columnheader"], name) {
			b.Errorf("a screen reader lacks a label %q", name)
		}
	}
}
