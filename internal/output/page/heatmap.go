package page

import (
	"fmt"
	"strings"

	"hitucc/internal/analysis/profile"
	"hitucc/internal/base/names"
)

const (
	maxMapColumns = 256
	shades        = 10
	// The most characters in a label, in a wide window and on a phone.
	wideLabel, narrowLabel = 28, 16
	// A label's character is about this many times as wide as its font is high.
	labelAspect = 0.62
	// paperWidth is the room in pixels on a printed page.
	paperWidth = 640
	// Cells from this many pixels up have their figure written in them.
	figureCell = 40
)

// heatMap is an SVG drawing of the surprise of column pairs, and its labels. Its paths are
// in units of one cell, and all cells of a shade are one path, so that it stays small.
// Figures are in pixels, as browsers misplace or enlarge a scaled tiny font.
type heatMap struct {
	Labels  []label
	Omitted int // columns
	Shades  [shades]string
	Figures []figure
	// Exact and Near are dots where the row's column determines the other.
	Exact, Near string

	// Widths in pixels: of a cell on screen and on paper, of a row of cells, and of that with its label.
	Cell, PrintCell, Side, Pixels int
	Tips                          tips
}

type label struct{ Name, Wide, Narrow string }

type figure struct {
	X, Y int
	Text string
	Dark bool
}

// tips is what heatmap.js says about a cell.
type tips struct {
	Names []string `json:"names"`
	// Pairs holds both columns, the distinct count, the expected one, the surprise in thousandths, and 1 if estimated.
	Pairs [][6]int `json:"pairs"`
	// Dependencies holds from, to and the rows that break it.
	Dependencies [][3]int `json:"dependencies"`
}

// newHeatMap returns nil if no pair was counted.
func newHeatMap(r *profile.Report) *heatMap {
	if len(r.Pairs) == 0 {
		return nil
	}
	m := &heatMap{Tips: tips{Dependencies: [][3]int{}}}
	index := m.label(r.Columns, r.Spelling)
	n, longest := len(m.Labels), 0
	for _, label := range m.Labels {
		longest = max(longest, cells(label.Wide))
	}
	m.Cell = min(max(900/n, 13), 48)
	m.Side = n * m.Cell
	// The fonts are those of heatmap.css: 0.85 of a cell, but at most 13 pixels, or 9 on paper.
	margin := labelAspect*float64(longest) + 1 // in font sizes
	m.Pixels = m.Side + int(margin*min(13, 0.85*float64(m.Cell)))
	fit := max((paperWidth-9*margin)/float64(n), paperWidth/(float64(n)+0.85*margin))
	m.PrintCell = min(int(fit), m.Cell)

	m.shade(r.Pairs, index, m.Cell >= figureCell)
	m.mark(r.Dependencies, index, m.Cell >= figureCell)
	return m
}

// Middle returns the pixel in the middle of a row or a column.
func (m *heatMap) Middle(cell int) int { return cell*m.Cell + m.Cell/2 }

// label picks the columns that were walked, and returns their places.
func (m *heatMap) label(columns []profile.Column, spelling names.Spelling) map[string]int {
	index := map[string]int{}
	for _, c := range columns {
		switch {
		case c.Constant || c.TwinOf != "":
		case len(index) == maxMapColumns:
			m.Omitted++
		default:
			index[c.Name] = len(index)
			m.Tips.Names = append(m.Tips.Names, names.Printable(spelling.Of(c.Name)))
		}
	}
	wide, narrow := labels(m.Tips.Names, wideLabel), labels(m.Tips.Names, narrowLabel)
	for i, name := range m.Tips.Names {
		m.Labels = append(m.Labels, label{name, wide[i], narrow[i]})
	}
	return index
}

func (m *heatMap) shade(pairs []profile.Combination, index map[string]int, withFigures bool) {
	var paths [shades]strings.Builder
	for _, pair := range pairs {
		a := index[pair.Columns[0]]
		b, shown := index[pair.Columns[1]] // the later column
		if !shown {
			continue
		}
		shade := min(int(pair.Surprise*shades), shades-1)
		fmt.Fprintf(&paths[shade], "M%d %dh1v1h-1zM%d %dh1v1h-1z", a, b, b, a)
		text, estimated := fmt.Sprintf("%.2f", pair.Surprise), 0
		if pair.Estimated {
			text, estimated = "≈"+text, 1
		}
		m.Tips.Pairs = append(m.Tips.Pairs, [6]int{a, b, pair.Distinct, pair.Expected, int(1000*pair.Surprise + 0.5), estimated})
		if dark := shade >= shades/2; withFigures {
			m.Figures = append(m.Figures, figure{a, b, text, dark}, figure{b, a, text, dark})
		}
	}
	for i := range paths {
		m.Shades[i] = paths[i].String()
	}
}

// mark draws a dot in the middle of a cell, or in its corner if a figure stands there.
func (m *heatMap) mark(dependencies []profile.Dependency, index map[string]int, withFigures bool) {
	x, y, radius := 0.5, 0.5, 0.22
	if withFigures {
		x, y, radius = 0.83, 0.17, 0.09
	}
	var exact, near strings.Builder
	for _, d := range dependencies {
		from, fromShown := index[d.From[0]]
		to, toShown := index[d.To]
		if len(d.From) > 1 || !fromShown || !toShown {
			continue
		}
		path := &exact
		if d.BrokenBy > 0 {
			path = &near
		}
		fmt.Fprintf(path, "M%.2f %.2fa%g %[3]g 0 1 0 .001 0z", float64(to)+x, float64(from)+y-radius, radius)
		m.Tips.Dependencies = append(m.Tips.Dependencies, [3]int{from, to, d.BrokenBy})
	}
	m.Exact, m.Near = exact.String(), near.String()
}
