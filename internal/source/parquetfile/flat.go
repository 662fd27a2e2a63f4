package parquetfile

import (
	"cmp"
	"errors"
	"io"

	"github.com/parquet-go/parquet-go"

	"hitucc/encode"
)

// batch is how many values are taken from a page at a time.
const batch = 512

// flatColumn is the cursor of a chunk that has one value a row.
type flatColumn struct {
	pages   parquet.Pages
	render  renderer
	defined byte // the level of a value that is not null

	page    parquet.Page
	left    int // of the page's rows
	plain   parquet.ValueReader
	levels  []byte  // of the rows left, if the page has a dictionary
	indexes []int32 // of those that are not null

	builder *encode.ColumnBuilder
	text    []byte
	known   []uint32 // for each entry of the chunk's dictionary, its code plus one, or 0
	values  [batch]parquet.Value
}

func (c *flatColumn) addRows(builder *encode.ColumnBuilder, rows int, tick func() error) error {
	c.builder = builder
	clear(c.known)
	for rows > 0 {
		err := c.turnPage()
		if errors.Is(err, io.EOF) {
			return errRowCount
		}
		if err != nil {
			return err
		}
		n := min(rows, c.left)
		if c.plain == nil {
			c.addIndexed(n)
		} else if err := c.addPlain(n); err != nil {
			return err
		}
		rows, c.left = rows-n, c.left-n
		if err := tick(); err != nil {
			return err
		}
	}
	return nil
}

// turnPage goes on to a page that has rows left.
func (c *flatColumn) turnPage() (err error) {
	for c.left <= 0 {
		parquet.Release(c.page)
		if c.page, err = c.pages.ReadPage(); err != nil {
			return err
		}
		c.left, c.plain = int(c.page.NumValues()), nil
		if c.page.Dictionary() == nil {
			c.plain = c.page.Values()
			continue
		}
		data := c.page.Data()
		c.levels, c.indexes = c.page.DefinitionLevels(), data.Int32()
	}
	return nil
}

func (c *flatColumn) checkEnd() error {
	err := c.turnPage()
	if errors.Is(err, io.EOF) {
		return nil
	}
	return cmp.Or(err, errRowCount)
}

func (c *flatColumn) close() { _ = c.pages.Close() }

func (c *flatColumn) add(value parquet.Value) {
	if value.IsNull() {
		c.builder.AddNull()
		return
	}
	c.text = c.render(c.text[:0], value)
	c.builder.Add(c.text)
}

func (c *flatColumn) addPlain(rows int) error {
	for rows > 0 {
		n, err := c.plain.ReadValues(c.values[:min(rows, batch)])
		for _, value := range c.values[:n] {
			c.add(value)
		}
		rows -= n
		switch {
		case err != nil && !errors.Is(err, io.EOF):
			return err
		case n == 0:
			return errRowCount
		}
	}
	return nil
}

// addIndexed renders each entry of the dictionary once, when it is first used.
func (c *flatColumn) addIndexed(rows int) {
	dictionary, levels, indexes := c.page.Dictionary(), c.levels, c.indexes
	if c.known == nil {
		c.known = make([]uint32, dictionary.Len())
	}
	for row := range rows {
		if len(levels) > 0 && levels[row] < c.defined {
			c.builder.AddNull()
			continue
		}
		index := indexes[0]
		indexes = indexes[1:]
		if code := c.known[index]; code != 0 {
			c.builder.AddCode(code - 1)
			continue
		}
		c.add(dictionary.Index(index))
		c.known[index] = c.builder.Last() + 1
	}
	c.levels, c.indexes = levels[min(rows, len(levels)):], indexes
}
