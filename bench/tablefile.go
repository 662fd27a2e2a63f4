package main

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"os"
	"path/filepath"
	"strconv"

	"hitucc/encode"
	"hitucc/internal/base/outfile"
)

// A tableFile is a table that is ready to run on, and its size.
type tableFile struct {
	path        string
	bytes, rows int
	// text is whether it is plain text. Its rows are then taken to be its lines.
	text bool
}

// sizeUp reads a table through, which also leaves it in the page cache. Only a
// table that is not plain text has to be loaded for that.
func (w *sweep) sizeUp(path string) (tableFile, error) {
	var lines lineCounter
	if err := copyFile(&lines, path); err != nil {
		return tableFile{}, err
	}
	t := tableFile{path: path, bytes: lines.bytes, rows: lines.ended + lines.unended - w.headerLines(), text: !lines.binary}
	if t.text {
		return t, nil
	}
	loaded, err := w.load(path)
	if err == nil {
		t.rows = loaded.Rows
	}
	return t, err
}

func (w *sweep) headerLines() int {
	if w.flags.has("--no-header") {
		return 0
	}
	return 1
}

// head returns a table of the first so many rows. It writes no file if those are all.
func (w *sweep) head(t tableFile, rows int) (tableFile, error) {
	if rows = max(rows, 1); rows >= t.rows {
		return t, nil
	}
	name := "head-" + strconv.Itoa(rows)
	path := filepath.Join(w.scratch, name+filepath.Ext(t.path))
	var err error
	if t.text {
		err = outfile.Write(path, func(to io.Writer) error { return copyLines(to, t.path, w.headerLines()+rows) })
	} else {
		path, err = w.rewrite(t.path, name, func(t *encode.Table) records { return firstRows(t, rows) })
	}
	if err != nil {
		return t, err
	}
	return w.sizeUp(path)
}

// copyLines copies the first lines of a file, and more if they end within quotes.
func copyLines(to io.Writer, path string, lines int) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	reader, writer := bufio.NewReaderSize(file, 1<<20), bufio.NewWriterSize(to, 1<<20)
	for quotes := 0; err == nil && (lines > 0 || quotes%2 == 1); lines-- {
		var line []byte
		line, err = reader.ReadBytes('\n')
		quotes += bytes.Count(line, []byte{'"'})
		_, _ = writer.Write(line) // Flush returns the error
	}
	if errors.Is(err, io.EOF) {
		err = nil
	}
	return errors.Join(err, writer.Flush(), file.Close())
}
