package spread

// Grouping is exact. Each block is grouped by its codes first, and sends one record
// for each of its groups, keyed by the values themselves.

import (
	"cmp"
	"encoding/binary"
	"math"
	"slices"
	"sync/atomic"

	"hitucc/encode"
	"hitucc/internal/core/codes"
	"hitucc/internal/core/groups"
)

// Group is the rows that agree in some columns.
type Group struct {
	Key           []byte // as AppendKey gives it
	Rows          int
	First, Second int // Second is NoRow for a group of one
}

// NoRow is above all rows.
const NoRow = math.MaxInt

// count is a Group without its key, and so without a pointer that the collector must follow.
type count struct{ rows, first, second int }

func (c *count) merge(other count) {
	c.rows += other.rows
	c.first, c.second = min(c.first, other.first), min(c.second, other.second, max(c.first, other.first))
}

// AppendKey appends bytes that are equal just for rows that agree in the columns, nulls equal.
func AppendKey(key []byte, columns []encode.Column, row int) []byte {
	for i := range columns {
		code := int(columns[i].Codes.At(row))
		key = appendValue(key, columns[i].Values.At(code), code == columns[i].Null)
	}
	return key
}

func appendValue(key, value []byte, null bool) []byte {
	if null {
		return append(key, 0)
	}
	return append(binary.AppendUvarint(key, uint64(len(value))+1), value...)
}

// CutValue returns the first value of a key, which is nil for null, and the rest of the key.
func CutValue(key []byte) (value, rest []byte) {
	length, size := binary.Uvarint(key)
	if key = key[size:]; length == 0 {
		return nil, key
	}
	return key[:length-1], key[length-1:]
}

// Grouping says which rows to group, and by what.
type Grouping struct {
	Positions []int
	// NotNull, among Positions, are the columns in which a null leaves a row out.
	NotNull []int
}

// Groups are the groups of a table's rows, each on one rank.
type Groups struct {
	Bytes  int64 // bounds the memory for their keys on all ranks together
	table  *Table
	keyed  *Keyed
	merged [][]count // scratch space, by worker
}

// Group groups the rows that count, and keeps at most so much of them in memory.
// It is collective. The caller closes the groups.
func (t *Table) Group(by Grouping, memory int64) (*Groups, error) {
	bytes, err := t.keyBytes(by.Positions)
	if err != nil {
		return nil, err
	}
	g, readers := &Groups{Bytes: bytes, table: t, keyed: t.NewKeyed(bytes, memory), merged: make([][]count, t.Threads)}, t.Readers()
	if err := g.keyed.Fill(t.Blocks(), func(worker, i int) error {
		block, err := readers[worker].Block(i, by.Positions)
		if err == nil {
			block.eachGroup(by.NotNull, func(group Group) { g.keyed.Put(worker, group.Key, group.Rows, group.First, group.Second%NoRow) })
		}
		return err
	}); err != nil {
		g.Close()
		return nil, err
	}
	return g, nil
}

// Close frees the groups. It does not communicate.
func (g *Groups) Close() { g.keyed.Close() }

// keyBytes bounds the memory for the distinct keys of all ranks. It is collective.
func (t *Table) keyBytes(positions []int) (int64, error) {
	var text atomic.Int64
	readers := t.Readers()
	err := t.Run(t.Blocks(), func(worker, i int) error {
		block, err := readers[worker].Block(i, positions)
		if err != nil {
			return err
		}
		for _, c := range block.Columns {
			bytes := 0
			for code, rows := range c.Codes.Counts() {
				bytes += int(rows) * (len(c.Values.At(code)) + 1)
			}
			text.Add(int64(bytes))
		}
		return nil
	})
	return KeyBytes(t.Rows, t.Comm.Total([]int64{text.Load()})[0]), err
}

// Counts reports whether a row of the block counts, and has no null in the columns at the positions.
func (b *Block) Counts(row int, notNull []int) bool {
	for i := 0; len(notNull) > 0 && i < len(b.Columns); i++ {
		if b.Columns[i].IsNull(row) && slices.Contains(notNull, b.Columns[i].Position) {
			return false
		}
	}
	return b.Kept == nil || b.Kept.Test(uint(row))
}

// eachGroup yields the block's groups by all of its columns.
func (b *Block) eachGroup(notNull []int, yield func(Group)) {
	vectors := make([]*codes.Vector, len(b.Columns))
	for i := range vectors {
		vectors[i] = &b.Columns[i].Codes
	}
	var key []byte
	yieldRows := func(rows []uint32) {
		c := count{0, NoRow, NoRow}
		for _, row := range rows {
			if b.Kept == nil || b.Kept.Test(uint(row)) {
				c.merge(count{1, b.First + int(row), NoRow})
			}
		}
		if c.rows > 0 && b.Counts(c.first-b.First, notNull) {
			key = AppendKey(key[:0], b.Columns, int(rows[0]))
			yield(Group{key, c.rows, c.first, c.second})
		}
	}
	several, grouped := groups.Of(b.Rows, vectors...), make([]bool, b.Rows)
	for i := range several.Len() {
		yieldRows(several.Group(i))
	}
	for _, row := range several.Rows {
		grouped[row] = true
	}
	for row := range b.Rows {
		if !grouped[row] {
			yieldRows([]uint32{uint32(row)})
		}
	}
}

// Bins returns the number of this rank's bins.
func (g *Groups) Bins() int { return len(g.keyed.Own) }

// Each yields the groups of one of this rank's bins, in no order. A key is valid during the call.
func (g *Groups) Each(worker, bin int, yield func(Group)) error {
	merged := g.merged[worker][:0]
	err := g.keyed.Each(worker, g.keyed.Own[bin], func(code int, _ []byte, n []int) {
		group := count{n[0], n[1], cmp.Or(n[2], NoRow)} // no second row is row 0
		if code == len(merged) {
			merged = append(merged, group)
		} else {
			merged[code].merge(group)
		}
	})
	for code := 0; err == nil && code < len(merged); code++ {
		c := merged[code]
		yield(Group{g.keyed.Key(worker, code), c.rows, c.first, c.second})
	}
	g.merged[worker] = merged
	return err
}
