package prepared

// The sizes here are estimates, in bytes, for refusing work that would not fit the memory.

import (
	"hitucc/encode"
	"hitucc/internal/core/codes"
	"hitucc/internal/core/groups"
)

func (f *File) admit(bytes int64) error { return f.Memory.Admit("reading "+f.name, bytes) }

func codeBytes(columns []*encode.Column, whole totals) (bytes int64) {
	for _, c := range columns {
		bytes += int64(whole.stored) * int64(codes.WidthFor(whole.distinct(c.Position)))
	}
	return bytes
}

// valueBytes returns what the columns' dictionaries take, decoded or as they are stored.
func valueBytes(columns []encode.Column, segments []segment, decoded bool) (bytes int64) {
	for i := range columns {
		for j := range segments {
			if p := &segments[j].parts[columns[i].Position]; decoded {
				bytes += int64(p.values.size + 8*p.added)
			} else {
				bytes += int64(p.values.stored)
			}
		}
	}
	return bytes
}

// CreateBytes returns what Create needs: all blocks are compressed before the
// first is written. They take 0.3 to 0.4 of the coded table.
func CreateBytes(t *encode.Table, threads int) int64 {
	const compressorBytes = 4 << 20
	size := t.CodeBytes() + t.ValueBytes()
	return t.DeferredBytes() + size*2/5 + min(size, int64(min(threads, len(t.Columns)))*compressorBytes)
}

// appendBytes counts the rows once more under their stored codes, and the maps that find those.
func appendBytes(t *encode.Table, threads int) int64 {
	return t.CodeBytes() + 2*t.ValueBytes() + CreateBytes(t, threads)
}

// matchBytes is what it takes to find the rows that agree under text rules, and to count them.
func matchBytes(t *encode.Table, rules encode.Rules, threads int) int64 {
	const countBytes = 16
	return t.ApplyBytes(rules, threads) + int64(t.Rows)*(groups.BytesARow+countBytes)
}

// withdrawalBytes is what the player keeps of so many deletes, if none finds its row in effect.
func withdrawalBytes(deletes int) int64 {
	const entryBytes = 96
	return int64(deletes) * entryBytes
}

func deleteBytes(stored, deleted *encode.Table, rules encode.Rules, threads int) int64 {
	return encode.ConcatBytes(threads, stored, deleted) + matchBytes(stored, rules, threads) + matchBytes(deleted, rules, threads)
}
