package parquetfile

import (
	"errors"
	"io"

	"github.com/parquet-go/parquet-go"

	"hitucc/encode"
)

// batch is how many values are taken from a page at a time.
const batch = 512

// flatColumn codes a chunk that has one value a row.
type flatColumn struct {
	builder *encode.ColumnBuilder
	render  renderer
	text    []byte
	known   []uint32 // for each entry of the chunk's dictionary, its code plus one, or 0
	values  [batch]parquet.Value
}

func addFlat(builder *encode.ColumnBuilder, field *parquet.Column, chunk parquet.ColumnChunk, tick func() error) error {
	c := flatColumn{builder: builder, render: rendererFor(field)}
	pages := chunk.Pages()
	defer func() { _ = pages.Close() }()
	for {
		page, err := pages.ReadPage()
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err != nil {
			return err
		}
		if page.Dictionary() != nil {
			c.addIndexed(page, byte(field.MaxDefinitionLevel()))
		} else if err := c.addPlain(page); err != nil {
			return err
		}
		parquet.Release(page)
		if err := tick(); err != nil {
			return err
		}
	}
}

func (c *flatColumn) add(value parquet.Value) {
	if value.IsNull() {
		c.builder.AddNull()
		return
	}
	c.text = c.render(c.text[:0], value)
	c.builder.Add(c.text)
}

func (c *flatColumn) addPlain(page parquet.Page) error {
	values := page.Values()
	for {
		n, err := values.ReadValues(c.values[:])
		for _, value := range c.values[:n] {
			c.add(value)
		}
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err != nil {
			return err
		}
		if n == 0 {
			return io.ErrNoProgress
		}
	}
}

// addIndexed renders each entry of the dictionary once, when it is first used.
func (c *flatColumn) addIndexed(page parquet.Page, defined byte) {
	dictionary, data, levels := page.Dictionary(), page.Data(), page.DefinitionLevels()
	if c.known == nil {
		c.known = make([]uint32, dictionary.Len())
	}
	indexes := data.Int32() // of the rows that are not null
	for row := range int(page.NumValues()) {
		if len(levels) > 0 && levels[row] < defined {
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
}
