package encode

import (
	"math/big"
	"time"
)

// Summary describes the values of a column, in the rows that count.
type Summary struct {
	Distinct, Nulls int     // Distinct counts the null too
	Bytes           int64   // of the text in all rows
	Agreeing        big.Int // pairs of rows with the same value, other than null
	// Sample is the text of every SampleStride-th value in order of first appearance, without the null.
	Sample []string

	few int64 // pairs that are yet to be added to Agreeing
}

// SampleStride returns how far apart the values of a sample are.
func SampleStride(distinct int) int { return 1 + distinct/2000 }

// Add counts a value that so many rows hold. Settle must follow the last call.
func (s *Summary) Add(text []byte, null bool, rows int) {
	if s.Distinct++; null {
		s.Nulls = rows
		return
	}
	s.Bytes += int64(rows) * int64(len(text))
	if rows < 1<<16 {
		s.few += int64(rows * (rows - 1) / 2)
	} else {
		s.Agreeing.Add(&s.Agreeing, new(big.Int).Binomial(int64(rows), 2))
	}
}

// Settle completes Agreeing.
func (s *Summary) Settle() {
	s.Agreeing.Add(&s.Agreeing, big.NewInt(s.few))
	s.few = 0
}

// Merge adds the counts of other values, and returns the summary.
func (s *Summary) Merge(other *Summary) *Summary {
	s.Distinct, s.Nulls, s.Bytes, s.few = s.Distinct+other.Distinct, s.Nulls+other.Nulls, s.Bytes+other.Bytes, s.few+other.few
	s.Agreeing.Add(&s.Agreeing, &other.Agreeing)
	s.Settle()
	return s
}

// Summarise describes the column in the given rows, which must hold all of its values. Nil means all rows.
func (c *Column) Summarise(rows []uint32) *Summary {
	vector, s := c.Codes, new(Summary)
	if rows != nil {
		vector = vector.Take(rows)
	}
	text, ends := c.Values.Parts()
	if c.needsNoCount() {
		s.Distinct, s.Bytes = vector.Distinct, int64(ends[vector.Distinct-1])
	} else {
		start := 0
		for code, count := range vector.Counts() {
			value := text[start:ends[code]]
			if start = ends[code]; c.Spelling != Plain {
				value = c.Spelling.Text(value)
			}
			s.Add(value, code == c.Null, int(count))
		}
		s.Settle()
	}
	for code := 0; code < s.Distinct; code += SampleStride(s.Distinct) {
		if code != c.Null {
			s.Sample = append(s.Sample, string(c.Text(code)))
		}
	}
	return s
}

// needsNoCount reports whether every row holds a value of its own, whose bytes are its text.
func (c *Column) needsNoCount() bool {
	return c.Codes.Distinct > 0 && c.Codes.Distinct == c.Codes.Len() && c.Null == NoNull && c.Spelling == Plain
}

// SummaryTime estimates how long Summarise takes, to within a small factor.
func (c *Column) SummaryTime() time.Duration {
	const perRow, perValue, perDeferredByte = 1, 4, 3 // nanoseconds
	var total int64
	if !c.needsNoCount() {
		total = perRow*int64(c.Codes.Len()) + perValue*int64(c.Codes.Distinct)
	}
	if c.Values.later != nil {
		total += perDeferredByte * c.Values.Bytes()
	}
	return time.Duration(total)
}
