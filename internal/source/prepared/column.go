package prepared

import (
	"bytes"
	"cmp"
	"slices"

	"hitucc/encode"
	"hitucc/internal/base/parallel"
	"hitucc/internal/core/codes"
)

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

func totalsOf(versions []Version, columns int) totals {
	whole := emptyTotals(columns)
	for i := range versions {
		whole = whole.after(&versions[i])
	}
	return whole
}

// Dictionary returns the values of a column's stored rows, deleted ones too. A position of -1 has none.
func (f *File) Dictionary(position int) (*encode.Values, error) {
	columns, err := f.storedColumns(f.Versions, Selection{Positions: []int{position}, Threads: 1, noRows: true, values: true})
	if err != nil || len(columns) == 0 {
		return new(encode.Values), f.explain(err)
	}
	return &columns[0].Values, nil
}

// storedColumns decodes the stored rows of the versions, deleted ones too, and applies no rules.
func (f *File) storedColumns(versions []Version, sel Selection) ([]encode.Column, error) {
	var segments []segment
	for i := range versions {
		segments = append(segments, versions[i].segments...)
	}
	whole := totalsOf(versions, len(f.Names))
	var columns []encode.Column
	for position := range f.Names {
		if sel.Positions == nil || slices.Contains(sel.Positions, position) {
			c := encode.Column{Position: position, Null: whole.last[position].null}
			if spellings := versions[len(versions)-1].spellings; spellings != nil {
				c.Spelling = spellings[position]
			}
			columns = append(columns, c)
		}
	}
	if !sel.noRows {
		if err := f.decodeCodes(columns, segments, whole, sel.Threads); err != nil {
			return nil, err
		}
	}
	if err := f.admit(valueBytes(columns, segments, sel.values)); err != nil {
		return nil, err
	}
	workers := make([]scratch, max(1, sel.Threads))
	return columns, parallel.Try(sel.Threads, len(columns), func(worker, i int) (err error) {
		c, packed := &columns[i], make(packedValues, len(segments))
		for j := range segments {
			p := &segments[j].parts[c.Position]
			stored, err := workers[worker].fetch(f.source, &p.values)
			if err != nil {
				return err
			}
			packed[j] = packedPart{p, bytes.Clone(stored)}
		}
		if sel.values {
			c.Values, err = packed.decode()
		} else {
			c.Values = packed.deferred(whole.distinct(c.Position))
		}
		return err
	})
}

// decodeCodes gives the columns their codes. Twins, and so all constant columns, share one vector.
func (f *File) decodeCodes(columns []encode.Column, segments []segment, whole totals, threads int) error {
	twinOf, err := f.findTwins(columns, segments, threads)
	if err != nil {
		return err
	}
	var decoded []*encode.Column
	for i, twin := range twinOf {
		if twin == i {
			decoded = append(decoded, &columns[i])
		}
	}
	if err := f.admit(codeBytes(decoded, whole)); err != nil {
		return err
	}
	parallel.For(threads, len(decoded), func(_, i int) {
		decoded[i].Codes = codes.New(whole.stored, whole.distinct(decoded[i].Position))
	})
	workers := make([]scratch, max(1, threads))
	err = parallel.Try(threads, len(decoded)*len(segments), func(worker, item int) error {
		c, s := decoded[item%len(decoded)], &segments[item/len(decoded)]
		p := &s.parts[c.Position]
		content, err := workers[worker].read(f.source, &p.codes)
		if err != nil {
			return err
		}
		return p.decodeCodes(content, &c.Codes, s.first)
	})
	for i, twin := range twinOf {
		columns[i].Codes = columns[twin].Codes
	}
	return err
}

// findTwins returns for each column the first whose codes are stored in the
// same bytes. The manifests give candidates, whose blocks are then compared.
func (f *File) findTwins(columns []encode.Column, segments []segment, threads int) ([]int, error) {
	twinOf, first := make([]int, len(columns)), map[string]int{}
	for i, c := range columns {
		var listed fieldWriter
		for _, s := range segments {
			listed.number(s.parts[c.Position].added)
			listed.block(&s.parts[c.Position].codes)
		}
		if _, seen := first[string(listed)]; !seen {
			first[string(listed)] = i
		}
		twinOf[i] = first[string(listed)]
	}
	workers := make([][2]scratch, max(1, threads))
	return twinOf, parallel.Try(threads, len(columns), func(worker, i int) error {
		for j := 0; j < len(segments) && twinOf[i] != i; j++ {
			own, err := workers[worker][0].fetch(f.source, &segments[j].parts[columns[i].Position].codes)
			other, otherErr := workers[worker][1].fetch(f.source, &segments[j].parts[columns[twinOf[i]].Position].codes)
			if err != nil || otherErr != nil {
				return cmp.Or(err, otherErr)
			}
			if !bytes.Equal(own, other) {
				twinOf[i] = i
			}
		}
		return nil
	})
}
