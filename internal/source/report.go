package source

import (
	"cmp"
	"encoding/binary"
	"errors"
	"math"

	"hitucc/collective"
	"hitucc/internal/base/fault"
	"hitucc/internal/source/delimited"
)

// place orders blocks and errors as the input does. At is the offset of a range of
// text, the number of a stream's piece, or the first row of any other block.
type place struct {
	File int
	At   int64
}

// The places in a file that are before and after all its blocks.
const beforeRows, afterRows = -1, math.MaxInt64

var nowhere = place{File: math.MaxInt}

func (p place) compare(other place) int {
	return cmp.Or(cmp.Compare(p.File, other.File), cmp.Compare(p.At, other.At))
}

func (p place) earlier(other place) place {
	if other.compare(p) < 0 {
		return other
	}
	return p
}

// report is what ranks have found in a pass, in any order.
type report struct {
	Files    []fileReport
	Blocks   []blockReport
	Failures []failure
}

// fileReport comes from a file's owner.
type fileReport struct {
	File    int
	About   File
	Empty   bool
	Notices []string       // that follow those of its rows
	Top     *delimited.Top // of delimited text
}

// blockReport tells of one reading of a block.
type blockReport struct {
	Place place
	Rank  int
	// To is where a range of text ends. It is 0 for other blocks, whose start is never in doubt.
	To      int64
	Skipped bool              // the range was put off, since an error may come before it
	Summary delimited.Summary // of delimited text
	// Filled is the rows, but for those that a delimited.Block has as Empty.
	Filled, Empty stored
}

// stored is rows that the builder has taken.
type stored struct{ ID, Rows int }

// failure is an error that needs no line number from other blocks.
type failure struct {
	Place  place
	Status int
	Text   string
	err    error // on the rank that met it
}

func (f *failure) error() error { return cmp.Or(f.err, fault.With(f.Status, errors.New(f.Text))) }

// numbers is to a block's report what Numbers is to its summary.
func (b *blockReport) numbers(exchange func(int64) int64) {
	b.Place.At, b.To, b.Skipped = exchange(b.Place.At), exchange(b.To), exchange(collective.Vote(b.Skipped)) != 0
	for _, number := range [...]*int{&b.Place.File, &b.Rank, &b.Filled.ID, &b.Filled.Rows, &b.Empty.ID, &b.Empty.Rows} {
		*number = int(exchange(int64(*number)))
	}
	b.Summary.Numbers(exchange)
}

// gatherReports returns on rank 0 the reports of all other ranks. Its own does not
// travel, and so keeps errors that a caller can match.
func gatherReports(c *collective.Comm, own report) report {
	// Blocks are many, so they go up the tree as varints, which only rank 0 unpacks.
	type packed struct {
		Files    []fileReport
		Failures []failure
		Blocks   []byte
	}
	var all packed
	if c.Rank() != 0 {
		all.Files, all.Failures = own.Files, own.Failures
		for i := range own.Blocks {
			own.Blocks[i].numbers(func(number int64) int64 {
				all.Blocks = binary.AppendVarint(all.Blocks, number)
				return number
			})
		}
	}
	all = collective.ReduceValue(c, all, func(a, b packed) packed {
		return packed{append(a.Files, b.Files...), append(a.Failures, b.Failures...), append(a.Blocks, b.Blocks...)}
	})
	others := report{Files: all.Files, Failures: all.Failures}
	for c.Rank() == 0 && len(all.Blocks) > 0 {
		others.Blocks = append(others.Blocks, blockReport{})
		others.Blocks[len(others.Blocks)-1].numbers(func(int64) int64 {
			number, n := binary.Varint(all.Blocks)
			all.Blocks = all.Blocks[n:]
			return number
		})
	}
	return others
}
