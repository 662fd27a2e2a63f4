package page_test

import (
	"fmt"
	"slices"
	"strconv"
	"testing"
)

// BenchmarkSearch times a search of 2,000 long keys on the page of a wide table: from the input
// until two frames are painted, of which the second has the marks.
func BenchmarkSearch(bench *testing.B) {
	b := browser{TB: bench, ctx: startBrowser(bench)}
	b.resize(1280, 900)
	// A key takes one of the 8 twins of each of 12 bits.
	b.open("bits.csv", generate(numbered("a_long_column_name_", 96), 1<<12, func(row, column int) string {
		return strconv.Itoa(row >> (column % 12) % 2)
	}), "profile", "--limit", "2500")
	b.want("#key-list output", "2,000 of 2,000")
	b.settle(`document.querySelector("#key-list").scrollIntoView()`)
	enter := func(b browser, query string) float64 {
		b.settle(fmt.Sprintf(`const box = document.querySelector("#key-list input"), start = performance.now();
			box.value = %q; box.dispatchEvent(new Event("input"));
			await new Promise(requestAnimationFrame); await new Promise(requestAnimationFrame); await new Promise(done => setTimeout(done));
			window.took = performance.now() - start`, query))
		return evaluate[float64](b, "took")
	}
	for _, c := range []struct{ name, query string }{{"hide all", "nothing"}, {"hide most", "_95 _94"}, {"mark all", "long"}} {
		bench.Run(c.name, func(bench *testing.B) {
			b := browser{TB: bench, ctx: b.ctx}
			enter(b, c.query)
			b.Log("shows", b.shown("#key-list output"))
			enter(b, "")
			var searching, clearing []float64
			for bench.Loop() {
				searching, clearing = append(searching, enter(b, c.query)), append(clearing, enter(b, ""))
			}
			bench.ReportMetric(0, "ns/op")
			for what, times := range map[string][]float64{"search": searching, "clearing": clearing} {
				slices.Sort(times)
				bench.ReportMetric(times[len(times)/2], what+"-median-ms")
				bench.ReportMetric(times[len(times)-1], what+"-slowest-ms")
			}
		})
	}
}
