package recommend

import (
	"math/big"

	"hitucc/encode"
	"hitucc/internal/analysis/keys"
	"hitucc/internal/core/diffset"
)

// traits describes the columns of the table as it was searched, each on first use.
type traits struct {
	outcome *keys.Outcome
	rows    int
	pairs   float64
	columns []*column // by position
	// steps measures the work so far, in folded keys and choices among twins that were looked at.
	steps int
	// affords, if set, is asked before a column is described.
	affords func(position int) bool

	required         []*family
	folded           []*family // by folded column; nil until it is described
	withNulls, unfit []uint64  // the described folded columns whose best twin is so
}

type column struct {
	position int
	nulls    int
	kind     kind
	// agreement is the chance that two rows agree.
	agreement float64
	cost      score  // what it adds to the sums of a key
	alone     family // without its twins
}

func newTraits(o *keys.Outcome) *traits {
	rows, folded := o.Folded.Rows, len(o.Shape.Twins)
	return &traits{
		outcome: o, rows: rows, pairs: float64(rows) * float64(rows-1) / 2, columns: make([]*column, len(o.Table.Names)),
		folded: make([]*family, folded), withNulls: make([]uint64, diffset.WordsFor(folded)), unfit: make([]uint64, diffset.WordsFor(folded)),
	}
}

// of returns nil if a stop has left the column without a summary, or if that is not afforded.
func (t *traits) of(position int) *column {
	if t.columns[position] == nil && (t.affords == nil || t.affords(position)) {
		if s := t.outcome.Summary(position); s != nil {
			t.columns[position] = t.describe(position, s)
		}
	}
	return t.columns[position]
}

func (t *traits) describe(position int, s *encode.Summary) *column {
	c := &column{position: position, nulls: s.Nulls, kind: kindOf(s.Sample), cost: score{withNulls: min(s.Nulls, 1), bytes: s.Bytes}}
	if c.kind != identifier {
		c.cost.unfit = 1
	}
	pairs := new(big.Int)
	if t.outcome.Choice.Nulls != encode.NullsDistinct {
		pairs.Binomial(int64(s.Nulls), 2)
	}
	agreeing, _ := pairs.Add(pairs, &s.Agreeing).Float64()
	// Where hardly a value repeats, the frequencies cannot tell a serial number
	// from a random amount, but the room that the values had can.
	if repeats := t.rows - s.Distinct; agreeing == 0 || repeats < t.rows/100 && agreeing < float64(t.rows/100) {
		c.agreement = 1 / room(s.Sample, c.kind, t.rows)
	}
	if agreeing > 0 {
		c.agreement = max(c.agreement, agreeing/t.pairs)
	}
	c.alone = family{twins: []*column{c}, agreement: c.agreement}
	return c
}
