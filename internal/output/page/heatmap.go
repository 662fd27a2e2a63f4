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
	// maxLabel is in characters, which are about labelAspect times as wide as the font is high.
	maxLabel    = 28
	labelAspect = 0.62
	// Cells from this many pixels up have their figure written in them.
	figureCell = 40
)

// heatMap is an SVG drawing of the surprise of column pairs. Its paths are in
// units of one cell, and all cells of a shade are one path, so that it stays
// small. Text is in pixels, as browsers misplace or enlarge a scaled tiny font.
type heatMap struct {
	Labels  []string
	Omitted int // columns
	Shades  [shades]string
	Figures []figure
	// Exact and Near are dots where the row's column determines the other.
	Exact, Near string

	Cell, Font, Margin, Pixels int
	Tips                       tips
}

type figure struct {
	X, Y int
	Text string
	Dark bool
}

// tips is what page.js shows under the pointer.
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
	index := m.label(r.Columns)
	n, longest := len(m.Labels), 0
	for _, label := range m.Labels {
		longest = max(longest, len([]rune(label)))
	}
	m.Cell = min(max(900/n, 13), 48)
	m.Font = min(m.Cell-2, 13)
	m.Margin = int(float64(m.Font) * (labelAspect*float64(longest) + 1.5))
	m.Pixels = m.Margin + n*m.Cell

	m.shade(r.Pairs, index, m.Cell >= figureCell)
	m.mark(r.Dependencies, index, m.Cell >= figureCell)
	return m
}

// Middle returns the pixel in the middle of a row or a column.
func (m *heatMap) Middle(cell int) int { return cell*m.Cell + m.Cell/2 }

// label picks the columns that were walked, and returns their places.
func (m *heatMap) label(columns []profile.Column) map[string]int {
	index := map[string]int{}
	for _, c := range columns {
		switch {
		case c.Constant || c.TwinOf != "":
		case len(index) == maxMapColumns:
			m.Omitted++
		default:
			index[c.Name] = len(index)
			label := names.Printable(c.Name)
			m.Tips.Names = append(m.Tips.Names, label)
			if runes := []rune(label); len(runes) > maxLabel {
				label = string(runes[:maxLabel-1]) + "…"
			}
			m.Labels = append(m.Labels, label)
		}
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
