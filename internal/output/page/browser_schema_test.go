package page_test

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/chromedp/chromedp"

	"hitucc/internal/analysis/schemadoc"
	"hitucc/internal/base/names"
	"hitucc/internal/output/page"
)

func (b browser) openSchema(s *schemadoc.Schema) {
	b.Helper()
	var text bytes.Buffer
	path := filepath.Join(b.TempDir(), "report.html")
	if err := page.Schema(&text, s); err != nil {
		b.Fatal(err)
	}
	if err := os.WriteFile(path, text.Bytes(), 0o666); err != nil {
		b.Fatal(err)
	}
	b.do(chromedp.Navigate("file://" + path))
}

func (b browser) wantHighlighted(links int) {
	b.Helper()
	got := evaluate[int](b, `[...document.querySelectorAll(".own")].filter(g => getComputedStyle(g).display != "none").flatMap(g => [...g.querySelectorAll(".line")]).length`)
	if got != links {
		b.Errorf("%d links are highlighted, want %d", got, links)
	}
}

// tableTo returns a table with the key id, and a foreign key to each parent.
func tableTo(name string, parents ...string) schemadoc.Table {
	t := schemadoc.Table{Name: name, Rows: 10, Columns: []schemadoc.Column{{Name: "id"}}, PrimaryKey: []string{"id"}}
	for _, parent := range parents {
		t.Columns = append(t.Columns, schemadoc.Column{Name: parent + "_id", Type: "integer"})
		t.ForeignKeys = append(t.ForeignKeys, schemadoc.ForeignKey{Columns: []string{parent + "_id"}, Table: parent, References: []string{"id"},
			Evidence: &schemadoc.Evidence{Confidence: 0.9, Reasons: []string{"named after " + parent}}})
	}
	return t
}

func smallSchema(b browser) {
	bolt := tableTo("bolt", "bin", "shelf")
	bolt.ForeignKeys, bolt.NearLinks = bolt.ForeignKeys[:1], bolt.ForeignKeys[1:]
	bolt.NearLinks[0].Fit = &schemadoc.Fit{Rows: 10, OrphanRows: 1, OrphanValues: 1}
	bolt.ForeignKeys[0].Fit = &schemadoc.Fit{Rows: 10, Values: 4, ParentValues: 9}
	s := &schemadoc.Schema{Tables: []schemadoc.Table{tableTo("shelf"), tableTo("bin", "shelf", "bin"), bolt, tableTo("log")}}

	// All but the search works without the script.
	b.scripts(false)
	b.openSchema(s)
	b.want(".tiles dd", "4", "4", "3", "1")
	b.want(".box .title", "shelf", "bin", "bolt")
	b.want("#unlinked a", "log")
	if dashed := evaluate[int](b, `[...document.querySelectorAll(".links .line")].filter(e => getComputedStyle(e).strokeDasharray != "none").length`); dashed != 1 {
		b.Errorf("%d links are dashed", dashed)
	}
	b.want("#orphans .caution", "1 orphan in 10 rows, with 1 unknown value")
	b.want(".coverage", "4 of its 9 values, in 10 rows")
	b.want(".search")
	b.wantHighlighted(0)
	x, y := b.middle("#box-1")
	b.do(chromedp.MouseEvent("mouseMoved", x, y))
	b.wantHighlighted(3)
	b.do(chromedp.MouseClickXY(x, y))
	b.wantTarget("table-1")
	b.want(":target .referrers a", "bin", "bolt")
	b.want(":target .evidence", "0.90 named after shelf", "0.90 named after bin")

	b.do(chromedp.MouseEvent("mouseMoved", 1, 1), chromedp.KeyEvent("\t\r"))
	b.wantTarget("box-1")
	b.do(chromedp.KeyEvent("\t"))
	b.wantHighlighted(2)
	b.do(chromedp.KeyEvent("\r"))
	b.wantTarget("table-2")

	b.scripts(true)
	b.openSchema(s)
	b.search("#tables", "shelf_id")
	b.want("article h3", "shelf", "bin", "bolt")
	b.do(chromedp.MouseClickXY(b.middle("#box-3")))
	b.wantTarget("table-3")
}

func sixtyTables(b browser) {
	var s schemadoc.Schema
	for i := range 60 {
		name := []string{"t", strings.Repeat("long_", 20), strings.Repeat("倉庫", 9)}[i%3] + fmt.Sprint(i)
		var parents []string
		if i > 0 {
			parents = slices.Compact([]string{s.Tables[0].Name, s.Tables[i/8].Name})
		}
		s.Tables = append(s.Tables, tableTo(name, parents...))
	}
	b.openSchema(&s)
	for _, width := range []int64{390, 1280, 2400} {
		b.resize(width, 900)
		b.wantNoSidewaysScroll()
		legible := evaluate[int](b, `[...document.querySelectorAll(".box")].filter(box => {
			const title = box.querySelector(".title"), text = title.getBBox();
			return text.x + text.width < box.querySelector("rect").getBBox().width && 13 * title.getScreenCTM().a >= 10 }).length`)
		if legible != 60 {
			b.Errorf("at %d pixels, %d names fit their boxes and are large enough", width, legible)
		}
	}
	if !evaluate[bool](b, `{ const e = document.querySelector(".drawing"); e.clientWidth > 1240 && e.clientWidth >= e.viewBox.baseVal.width - 1 }`) {
		b.Error("the diagram does not use a wide window")
	}
	if titles := b.shown(".box .title"); !slices.Equal(titles, names.Distinct(titles)) {
		b.Errorf("names were cut to look alike: %q", titles)
	}
}

func hostileNames(b browser) {
	s := schemadoc.Schema{InclusionsCut: hostile}
	for i, name := range hostile {
		t := tableTo(name, hostile[i/2])
		t.Columns[0].Type, t.NoKey, t.PrimaryKey = name, name, nil
		t.NearLinks, t.OtherLinks, t.Unique = t.ForeignKeys, t.ForeignKeys, [][]string{hostile}
		t.Declared = []schemadoc.Comparison{{Kind: name, Columns: hostile, Status: schemadoc.Broken}}
		s.Tables = append(s.Tables, t)
		s.Inclusions = append(s.Inclusions, schemadoc.Inclusion{Table: name, Columns: hostile, Parent: name + "?", References: hostile})
	}
	b.openSchema(&s)
	b.want("article h3", names.Printed(hostile)...)
	b.wantWithin("#inclusions .warning", hostile[1])
	b.wantNoMarkup(1)
	if evaluate[bool](b, `/[\x1b\u202e]/.test(document.body.textContent)`) {
		b.Error("the page has control characters")
	}
}
