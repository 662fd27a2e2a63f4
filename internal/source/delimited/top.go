package delimited

import (
	"bytes"
	"context"
	"io"
)

// Top is what the top of a file tells about its rows. With the Options, it is all
// that another rank needs to code a block of them.
type Top struct {
	Name      string
	Header    []string // empty texts with NoHeader
	Delimiter byte
	Offset    int64 // of the first row of data
	Line      int   // of that row
	RowBytes  int   // of a typical row
	Breaks    bool  // some of the first rows have line ends inside values

	Notices     []string
	SpacedQuote string
}

// Open reads the top of a text, as Read does. The Cutter gives the rest of r.
func Open(ctx context.Context, r io.Reader, name string, o Options) (*Top, *Cutter, error) {
	h := head{ctx: ctx, reader: r, name: name, line: 1}
	shape, err := h.readLayout(o, MaxRowBytes)
	if err != nil {
		return nil, nil, err
	}
	top := &Top{
		Name: name, Header: shape.header, Delimiter: shape.delimiter, Offset: h.at, Line: h.line,
		RowBytes: shape.rowBytes, Breaks: shape.breaks, Notices: shape.notices, SpacedQuote: shape.spacedQuote,
	}
	rest := io.Reader(bytes.NewReader(h.text))
	if !h.ended {
		rest = io.MultiReader(rest, r)
	}
	return top, &Cutter{top: top, stream: rest, window: window{scanner: top.scanner(o)}}, nil
}

func (t *Top) scanner(o Options) *scanner {
	stride := min(max(32<<10, 32*t.RowBytes), mostChunkBytes)
	return &scanner{dialect: newDialect(t.Delimiter, o, MaxRowBytes), columns: len(t.Header), stride: stride, kernels: fastestKernels()}
}

// chunkBytes returns the size of a chunk for rows of a typical length.
func chunkBytes(rowBytes int) int {
	return min(max(leastChunkBytes, chunkRows*rowBytes), mostChunkBytes)
}
