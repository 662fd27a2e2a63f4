package page

import (
	"image"
	"slices"
	"strings"

	"hitucc/internal/base/names"
	"hitucc/internal/output/layout"
	"hitucc/internal/output/schematext"
)

// The sizes agree with schema.css, which sets the boxes in a font whose characters are 0.61 of its size wide, or twice that.
const (
	nameCell, nameCells = 0.61 * 13, 28
	keyCell, keyCells   = 0.61 * 12, 20
	boxPadding          = 9
	// A diagram shrinks to this share of its size to fit the page. A wider one scrolls.
	leastScale = 0.8
)

// diagram is a group of linked tables, ready for SVG.
type diagram struct {
	Width, Height, LeastWidth int
	Scrolls                   bool
	Boxes                     []*box
	Lines                     []line
}

type box struct {
	layout.Box
	Card        *card
	Name, Key   string // cut to fit
	WholeKey    string
	Middle      int    // of its height
	Colour      int    // of the links to it, from 1; 0 if there are none
	Lines       []line // its own
	LinkedBoxes []*box
	reach       image.Rectangle // of the links to it
}

type line struct {
	link
	Path, Ends string
	To         *box
}

// draw returns the diagrams of the linked tables, and the other tables.
func draw(words *schematext.Words, cards []*card, links []link) (diagrams []diagram, unlinked []*card) {
	boxes, widths := make([]*box, len(cards)), make([]int, len(cards))
	titles := make([]string, len(cards))
	for i, c := range cards {
		titles[i] = words.Table(c.Name)
	}
	titles = labels(titles, nameCells)
	for i, c := range cards {
		key := "no key"
		if len(c.PrimaryKey) > 0 {
			key = strings.Join(names.Map(c.PrimaryKey, func(name string) string { return words.Column(c.Name, name) }), ", ")
		}
		b := &box{Card: c, Name: titles[i], Key: key, WholeKey: key}
		boxes[i], widths[i] = b, 2*boxPadding+int(max(nameCell*float64(cells(b.Name)), keyCell*float64(min(cells(key), keyCells))))
	}
	pairs := make([]layout.Link, len(links))
	for i, l := range links {
		pairs[i] = layout.Link{Child: l.Child.Position, Parent: l.Parent.Position, Near: l.Near}
	}
	for _, drawing := range layout.Draw(widths, pairs) {
		d := diagram{Width: drawing.Width, Height: drawing.Height, LeastWidth: int(leastScale * float64(drawing.Width))}
		d.Scrolls = d.LeastWidth > layout.ScreenWidth
		for _, place := range drawing.Boxes {
			b := boxes[place.Table]
			b.Box, b.Middle, d.Boxes = place, place.Height/2, append(d.Boxes, b)
			b.Key = shorten(b.Key, 0, int(float64(b.Width-2*boxPadding+1)/keyCell))
		}
		for _, route := range drawing.Routes {
			k := links[route.Link]
			child, parent := boxes[k.Child.Position], boxes[k.Parent.Position]
			l := line{k, path(route.Points), ends(route.Points, !k.Child.HasKeyWithin(k.Columns)), parent}
			parent.reach = parent.reach.Union(surroundings(route.Points))
			d.Lines = append(d.Lines, l)
			if child.meet(parent, l); child != parent {
				parent.meet(child, l)
			}
		}
		colour(d.Boxes)
		diagrams = append(diagrams, d)
	}
	return diagrams, slices.DeleteFunc(slices.Clone(cards), func(c *card) bool { return boxes[c.Position].Lines != nil })
}

// Outline lies around the box, which would cover one on its edge.
func (b *box) Outline() layout.Box {
	return layout.Box{Point: layout.Point{X: b.X - 1, Y: b.Y - 1}, Width: b.Width + 2, Height: b.Height + 2}
}

func (b *box) meet(other *box, by line) {
	if b.Lines = append(b.Lines, by); other != b && !slices.Contains(b.LinkedBoxes, other) {
		b.LinkedBoxes = append(b.LinkedBoxes, other)
	}
}
