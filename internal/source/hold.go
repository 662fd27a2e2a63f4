package source

import (
	"bytes"
	"context"
	"errors"
	"io"
	"os"

	"hitucc/internal/base/memory"
)

// Hold reads standard input and the other pipes among the paths into memory, so that they can be loaded more than once.
func (f *Files) Hold(ctx context.Context, bound memory.Bound) error {
	f.held = map[string][]byte{}
	for _, path := range f.Paths {
		if _, done := f.held[path]; done || path != stdinPath && !isPipe(path) {
			continue
		}
		text, err := f.readWhole(ctx, path, bound)
		if ctx.Err() != nil {
			return stopped(ctx, path)
		} else if err != nil {
			return err
		}
		f.held[path] = text
	}
	return nil
}

func isPipe(path string) bool {
	info, err := os.Stat(path)
	return err == nil && !info.Mode().IsRegular() && !info.IsDir()
}

func (f *Files) readWhole(ctx context.Context, path string, bound memory.Bound) ([]byte, error) {
	ctx, closeFile := context.WithCancel(ctx)
	defer closeFile()
	pipe, err := (&loader{from: Files{Stdin: f.Stdin}}).open(ctx, path)
	if err != nil {
		return nil, err
	}
	var text bytes.Buffer
	for size := int64(1 << 20); ; size = int64(text.Len()) {
		if err := bound.Admit("keeping "+pipe.name+" to read it again", 2*size); err != nil {
			return nil, err
		}
		if _, err := io.CopyN(&text, pipe, size); errors.Is(err, io.EOF) {
			return text.Bytes(), nil
		} else if err != nil {
			return nil, err
		}
	}
}
