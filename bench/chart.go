package main

import (
	"image/color"
	"io"
	"math"
	"slices"
	"strconv"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/plotutil"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
	"gonum.org/v1/plot/vg/vgimg"

	"hitucc/internal/base/names"
)

// A chart shows series of one value for each label. Values that are not finite are left out.
type chart struct {
	name, title string
	axis, unit  string // what the labels and the values are
	labels      []string
	series      []series
	ideal       []float64 // drawn as a dashed line, if set
	draw        func(c chart, p *plot.Plot, legend *plot.Legend) error
}

type series struct {
	name   string
	values []float64
}

// seriesColor follows Okabe and Ito's palette, which the colour-blind can tell apart.
func seriesColor(i int) color.Color {
	rgb := []uint32{0x0072b2, 0xe69f00, 0x009e73, 0xd55e00, 0xcc79a7, 0x56b4e9, 0x000000, 0xf0e442}[i%8]
	return color.RGBA{R: uint8(rgb >> 16), G: uint8(rgb >> 8), B: uint8(rgb), A: 255}
}

func seriesGlyph(i int) draw.GlyphStyle {
	shapes := []draw.GlyphDrawer{draw.CircleGlyph{}, draw.BoxGlyph{}, draw.PyramidGlyph{}, draw.CrossGlyph{}, draw.RingGlyph{}, draw.SquareGlyph{}, draw.PlusGlyph{}}
	return draw.GlyphStyle{Color: seriesColor(i), Radius: 4, Shape: shapes[i%len(shapes)]}
}

func (c chart) writePNG(w io.Writer) error {
	p, legend := plot.New(), plot.NewLegend()
	p.Title.Text, p.Title.Padding = c.title, 8
	legend.Top, legend.Left, legend.Padding = true, true, 4
	grid := plotter.NewGrid()
	grid.Horizontal.Color, grid.Vertical.Color = color.Gray{Y: 220}, color.Gray{Y: 220}
	p.Add(grid)
	if err := c.draw(c, p, &legend); err != nil {
		return err
	}
	// The legend stands beside the plot, where it can hide nothing.
	const width, legendWidth, margin = 700, 150, 10
	image := vgimg.New(width, vg.Length(max(340, 90+32*len(c.labels))))
	canvas := draw.Crop(draw.New(image), margin, -margin, margin, -margin)
	p.Draw(draw.Crop(canvas, 0, -legendWidth, 0, 0))
	legend.Draw(draw.Crop(canvas, width-legendWidth-margin, 0, 0, -3*margin))
	_, err := vgimg.PngCanvas{Canvas: image}.WriteTo(w)
	return err
}

// points returns each finite value over its index.
func points(values []float64) plotter.XYs {
	var all plotter.XYs
	for i, value := range values {
		if !math.IsNaN(value) && !math.IsInf(value, 0) {
			all = append(all, plotter.XY{X: float64(i), Y: value})
		}
	}
	return all
}

// drawDots gives each label a row, and the values a logarithmic axis.
func drawDots(c chart, p *plot.Plot, legend *plot.Legend) error {
	for i, s := range c.series {
		dots := slices.DeleteFunc(points(s.values), func(dot plotter.XY) bool { return dot.Y <= 0 })
		// Each series has its own height in the row, so that equal values stay visible.
		lift := 0.5 * (0.5 - (float64(i)+0.5)/float64(len(c.series)))
		for j, dot := range dots {
			dots[j] = plotter.XY{X: dot.Y, Y: float64(len(c.labels)-1) - dot.X + lift}
		}
		scatter, err := plotter.NewScatter(dots)
		if err != nil {
			return err
		}
		scatter.GlyphStyle = seriesGlyph(i)
		p.Add(scatter)
		legend.Add(names.Printable(s.name), scatter)
	}
	var rows []string
	for _, label := range slices.Backward(c.labels) {
		rows = append(rows, names.Printable(label))
	}
	p.NominalY(rows...)
	p.Y.Min, p.Y.Max = -0.5, float64(len(rows))-0.5
	if p.X.Min > p.X.Max {
		p.X.Min, p.X.Max = 1, 1
	}
	p.X.Min, p.X.Max = math.Pow(10, math.Ceil(math.Log10(p.X.Min))-1), math.Pow(10, math.Floor(math.Log10(p.X.Max))+1)
	p.X.Label.Text, p.X.Scale, p.X.Tick.Marker = c.unit+" (logarithmic)", plot.LogScale{}, plot.TickerFunc(roundTicks)
	return nil
}

// roundTicks marks 1, 2 and 5 times each power of ten.
func roundTicks(low, high float64) []plot.Tick {
	var ticks []plot.Tick
	for power := int(math.Round(math.Log10(low))); math.Pow10(power) <= high; power++ {
		for _, factor := range []float64{1, 2, 5} {
			value := factor * math.Pow10(power)
			ticks = append(ticks, plot.Tick{Value: value, Label: strconv.FormatFloat(value, 'f', max(0, -power), 64)})
		}
	}
	return ticks
}

func drawLines(c chart, p *plot.Plot, legend *plot.Legend) error {
	if c.ideal != nil {
		line, err := plotter.NewLine(points(c.ideal))
		if err != nil {
			return err
		}
		line.Color, line.Dashes = color.Gray{Y: 110}, plotutil.Dashes(1)
		p.Add(line)
		legend.Add("ideal", line)
	}
	for i, s := range c.series {
		line, dots, err := plotter.NewLinePoints(points(s.values))
		if err != nil {
			return err
		}
		line.Color, dots.GlyphStyle = seriesColor(i), seriesGlyph(i)
		p.Add(line, dots)
		legend.Add(s.name, line, dots)
	}
	c.labelAxes(p)
	return nil
}

func drawStacks(c chart, p *plot.Plot, legend *plot.Legend) error {
	var below *plotter.BarChart
	for i, s := range c.series {
		heights := make(plotter.Values, len(c.labels))
		for _, point := range points(s.values) {
			heights[int(point.X)] = point.Y
		}
		bars, err := plotter.NewBarChart(heights, vg.Length(min(60, 300/len(c.labels))))
		if err != nil {
			return err
		}
		bars.Color, bars.LineStyle.Width = seriesColor(i), 0
		if below != nil {
			bars.StackOn(below)
		}
		below = bars
		p.Add(bars)
		legend.Add(s.name, bars)
	}
	c.labelAxes(p)
	return nil
}

func (c chart) labelAxes(p *plot.Plot) {
	p.NominalX(c.labels...)
	p.X.Label.Text, p.Y.Label.Text = c.axis, c.unit
	p.X.Min, p.X.Max = -0.5, float64(len(c.labels))-0.5
	p.Y.Min, p.Y.Max = 0, max(1.05*p.Y.Max, 1e-3)
}
