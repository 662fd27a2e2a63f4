package history

import (
	"encoding/csv"
	"io"
	"math/rand/v2"
	"slices"

	"hitucc/internal/analysis/verify"
	"hitucc/internal/output/keyreport"
)

// sample returns so many of the rows, or all, ascending, with every choice
// equally likely. It is selection sampling (Knuth, volume 2, algorithm 3.4.2 S).
func sample(rows, wanted int, seed uint64) []int {
	r := rand.New(rand.NewPCG(seed, 0))
	var chosen []int
	for row := range rows {
		if r.Uint64N(uint64(rows-row)) < uint64(wanted-len(chosen)) {
			chosen = append(chosen, row)
		}
	}
	return chosen
}

func (p *preparation) writeSample() error {
	t := p.loaded.Exact
	rows, marked := sample(t.Rows, p.sampleRows, uint64(p.seed)), 0
	err := p.env.Write(p.samplePath, func(w io.Writer) error {
		out := csv.NewWriter(w)
		record := slices.Clone(t.Names)
		write := func() {
			for i, field := range record {
				if record[i] = verify.Inert(field); record[i] != field {
					marked++
				}
			}
			_ = out.Write(record) // the writer keeps its error
		}
		write()
		for _, row := range rows {
			for i := range t.Columns {
				record[i] = string(t.Columns[i].Value(row))
			}
			write()
		}
		out.Flush()
		return out.Error()
	})
	if err != nil {
		return err
	}
	p.env.Sayf("%s: a sample of %s", p.samplePath, keyreport.Plural(len(rows), "row"))
	if marked > 0 {
		p.env.Notice("the sample has an apostrophe before " + keyreport.Plural(marked, "value") + " that a spreadsheet would run as a formula")
	}
	return nil
}
