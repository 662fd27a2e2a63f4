package prepared

import (
	"bytes"
	"cmp"
	"slices"

	"hitucc/encode"
	"hitucc/internal/codes"
	"hitucc/internal/parallel"
)

// setValues stores the values that a part brings: all their lengths, then all their text.
// It notes null and the empty text, if they are among them.
func (p *part) setValues(c *encode.Column, s *scratch) {
	content := fieldWriter(s.content[:0])
	for code := p.known; code < p.known+p.fresh; code++ {
		size := len(c.Values.At(code))
		content.number(size)
		if code == c.Null {
			p.null = code
		} else if size == 0 {
			p.empty = code
		}
	}
	for code := p.known; code < p.known+p.fresh; code++ {
		content = append(content, c.Values.At(code)...)
	}
	s.content, p.values = content, newBlock(content)
}

// packedValues is a column's dictionary, read and checked but not decoded:
// for each segment, its part and the stored bytes of that part's values.
type packedValues []packedPart

type packedPart struct {
	*part
	stored []byte
}

func (packed packedValues) decode() (encode.Values, error) {
	var count, size int
	for _, p := range packed {
		count, size = count+p.fresh, size+p.values.size-p.fresh
	}
	text, ends := make([]byte, 0, size), make([]int, 0, count)
	var s scratch
	for _, p := range packed {
		content, err := s.expand(&p.values, p.stored)
		if err != nil {
			return encode.Values{}, err
		}
		r, end := fieldReader{rest: content}, len(text)
		for range p.fresh {
			end += r.number(len(content))
			ends = append(ends, end)
		}
		if text = append(text, r.rest...); r.failed || len(text) != end {
			return encode.Values{}, damage("a dictionary's lengths do not fit its text")
		}
	}
	return encode.ValuesOf(text, ends), nil
}

// unreadable stands for each value of a deferred dictionary that passed its
// checksums but does not decode, as only a faulty writer's can.
const unreadable = "<unreadable value>"

func (packed packedValues) deferred(count int) encode.Values {
	return encode.Deferred(count, func() *encode.Values {
		values, err := packed.decode()
		for err != nil && values.Len() < count {
			values.Append([]byte(unreadable))
		}
		return &values
	})
}

// Selection says what to decode of a version.
type Selection struct {
	Positions []int // of the columns; nil means all
	// Text are the rules to apply. They need not be the file's.
	Text    encode.Rules
	Threads int

	// noRows decodes only the dictionaries.
	noRows bool
	// values decodes the dictionaries at once. Otherwise each is decoded when it
	// is first used, too late to report a fault, so no key may depend on them.
	values bool
}

func extentOf(versions []Version, columns int) extent {
	whole := emptyExtent(columns)
	for i := range versions {
		whole = whole.after(&versions[i])
	}
	return whole
}

// storedColumns decodes the stored rows of the versions, deleted ones too, and applies no rules.
func (f *File) storedColumns(versions []Version, sel Selection) ([]encode.Column, error) {
	var segments []segment
	for i := range versions {
		segments = append(segments, versions[i].segments...)
	}
	whole := extentOf(versions, len(f.Names))
	var columns []encode.Column
	for position := range f.Names {
		if sel.Positions == nil || slices.Contains(sel.Positions, position) {
			columns = append(columns, encode.Column{Position: position, Null: whole.last[position].null})
		}
	}
	packed := make([]packedValues, len(columns))
	parallel.For(sel.Threads, len(columns), func(_, i int) {
		packed[i] = make(packedValues, len(segments))
		if !sel.noRows {
			columns[i].Codes = codes.New(whole.stored, whole.distinct(columns[i].Position))
		}
	})
	workers := make([]scratch, max(1, sel.Threads))
	err := each(sel.Threads, len(columns)*len(segments), func(worker, item int) error {
		i, j := item%len(columns), item/len(columns)
		s, p := &workers[worker], &segments[j].parts[columns[i].Position]
		stored, err := s.fetch(f.source, &p.values)
		packed[i][j] = packedPart{p, bytes.Clone(stored)}
		if err != nil || sel.noRows {
			return err
		}
		content, err := s.read(f.source, &p.codes)
		if err != nil {
			return err
		}
		return p.decodeCodes(content, &columns[i].Codes, segments[j].first)
	})
	if err != nil {
		return nil, err
	}
	return columns, each(sel.Threads, len(columns), func(_, i int) (err error) {
		if sel.values {
			columns[i].Values, err = packed[i].decode()
		} else {
			columns[i].Values = packed[i].deferred(whole.distinct(columns[i].Position))
		}
		return err
	})
}

// each is parallel.For for work that can fail. A worker does nothing after its first error.
func each(workers, items int, do func(worker, item int) error) error {
	errs := make([]error, max(1, workers))
	parallel.For(workers, items, func(worker, item int) {
		if errs[worker] == nil {
			errs[worker] = do(worker, item)
		}
	})
	return cmp.Or(errs...)
}
