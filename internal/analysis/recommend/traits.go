package recommend

import (
	"hitucc/encode"
	"hitucc/internal/analysis/keys"
)

// traits describes the columns of the table as it was searched, each on first use.
type traits struct {
	table   *encode.Table
	kept    []uint32 // the rows searched, or nil for all
	rule    encode.NullRule
	rows    int
	pairs   float64
	columns []*column // by position
}

type column struct {
	nulls int
	bytes int64
	kind  kind
	// agreement is the chance that two rows agree.
	agreement float64
}

func newTraits(o *keys.Outcome) *traits {
	rows := o.Folded.Rows
	return &traits{table: o.Table, kept: o.Folded.Kept, rule: o.Choice.Nulls, rows: rows,
		pairs: float64(pairsOf(rows)), columns: make([]*column, len(o.Table.Names))}
}

func pairsOf(rows int) int64 { return int64(rows) * int64(rows-1) / 2 }

func (t *traits) of(position int) *column {
	if t.columns[position] == nil {
		t.columns[position] = t.describe(t.table.Column(position))
	}
	return t.columns[position]
}

func (t *traits) describe(source *encode.Column) *column {
	vector := source.Codes
	if t.kept != nil {
		vector = vector.Take(t.kept)
	}
	values := sample(source)
	c := &column{kind: kindOf(values)}
	var agreeing int64
	for code, count := range vector.Counts() {
		if code != source.Null {
			c.bytes += int64(count) * int64(len(source.Text(code)))
		} else if c.nulls = int(count); t.rule == encode.NullsDistinct {
			continue
		}
		agreeing += pairsOf(int(count))
	}
	// Where hardly a value repeats, the frequencies cannot tell a serial number
	// from a random amount, but the room that the values had can.
	if repeats := t.rows - vector.Distinct; agreeing == 0 || repeats < t.rows/100 && agreeing < int64(t.rows)/100 {
		c.agreement = 1 / room(values, c.kind, t.rows)
	}
	if agreeing > 0 {
		c.agreement = max(c.agreement, float64(agreeing)/t.pairs)
	}
	return c
}

// sample returns values from all over a column's dictionary, without the null.
func sample(c *encode.Column) []string {
	const most = 2000
	var values []string
	for code := 0; code < c.Codes.Distinct; code += 1 + c.Codes.Distinct/most {
		if code != c.Null {
			values = append(values, string(c.Text(code)))
		}
	}
	return values
}
