package replay

import (
	"cmp"
	"fmt"
	"maps"
	"reflect"
	"slices"

	"hitucc/internal/base/names"
	"hitucc/internal/output/keyreport"
	"hitucc/internal/source"
)

// shownKeys is how many of the keys that only one result has are listed.
const shownKeys = 20

// inputDifferences returns a line for each way in which the inputs differ.
func inputDifferences(then, now *result) (lines []string) {
	if len(then.Inputs) != len(now.Inputs) {
		lines = append(lines, fmt.Sprintf("input differs: %s then, %d now", names.Plural(len(then.Inputs), "file"), len(now.Inputs)))
	}
	for i := range min(len(then.Inputs), len(now.Inputs)) {
		a, b := then.Inputs[i], now.Inputs[i]
		if a.Partition != b.Partition {
			lines = append(lines, fmt.Sprintf("input differs: %s; its partition was %s, and is %s", names.Printable(b.Path), names.Quote(a.Partition), names.Quote(b.Partition)))
		}
		if a.SHA256 == b.SHA256 {
			continue
		}
		what := "its SHA-256"
		if a.Version > 0 && b.Version > 0 {
			what = fmt.Sprintf("the ID of its version %d", b.Version)
		}
		if source.IsDatabase(b.Format) {
			what = "the hash of its rows"
		}
		lines = append(lines, fmt.Sprintf("input differs: %s; %s was %s, and is %s", names.Printable(b.Path), what, names.Printable(a.SHA256), b.SHA256))
	}
	if then.Rows != now.Rows {
		lines = append(lines, fmt.Sprintf("input differs: %s then, %d now", names.Plural(then.Rows, "row"), now.Rows))
	}
	if !slices.Equal(then.Columns, now.Columns) {
		lines = append(lines, fmt.Sprintf("input differs: the columns were %s, and are %s", names.Brief(then.Columns), names.Brief(now.Columns)))
	}
	return lines
}

// keyDifferences returns lines that say how the keys differ, if they do.
func keyDifferences(then, now *result, v *vocabulary) []string {
	differ := func(lines ...string) []string {
		return names.Map(lines, func(line string) string { return then.listed() + " differ: " + line })
	}
	if slices.Equal(then.keys, now.keys) {
		return differ(figureDifferences(then, now, slices.Equal(then.RowsToRemove, now.RowsToRemove))...)
	}
	gone, added := without(then.keys, now.keys), without(now.keys, then.keys)
	if len(gone)+len(added) == 0 {
		if !then.Options.Unsorted {
			return differ("they are the same, but in another order")
		}
		return differ(figureDifferences(then, now, maps.Equal(then.excess(), now.excess()))...)
	}
	lines := differ(fmt.Sprintf("%d only in the recorded result, %d only in the new one", len(gone), len(added)))
	list := func(label string, keys []key, spelling names.Spelling) {
		for _, k := range keys[:min(len(keys), shownKeys)] {
			lines = append(lines, label+"\t"+then.spell(v.unpack(k), spelling))
		}
		if len(keys) > shownKeys {
			lines = append(lines, fmt.Sprintf("and %d more", len(keys)-shownKeys))
		}
	}
	list("recorded", gone, names.Spell(then.Columns))
	list("new", added, names.Spell(now.Columns))
	return lines
}

// spell returns a key or a dependency as the format text has it.
func (res *result) spell(columns []string, spelling names.Spelling) string {
	if last := len(columns) - 1; res.ofDependencies() && last >= 0 {
		spelt := names.Map(columns, spelling.Of)
		return names.Dependency(spelt[:last], spelt[last:])
	}
	return cmp.Or(spelling.Record(columns), "(the empty key)")
}

// figureDifferences compares what two results say about the same keys.
func figureDifferences(then, now *result, sameExcess bool) (lines []string) {
	if then.Count.Cmp(now.Count) != 0 {
		lines = append(lines, fmt.Sprintf("their count was %d, and is %d", then.Count, now.Count))
	}
	if !sameExcess {
		lines = append(lines, "they are the same, but with other numbers of rows to remove")
	}
	if !reflect.DeepEqual(then.DistinctRows, now.DistinctRows) || !reflect.DeepEqual(then.ToleranceRows, now.ToleranceRows) {
		lines = append(lines, "they are the same, but for another number of distinct or tolerated rows")
	}
	// Another release may word its reasons otherwise.
	if then.ProgramVersion == now.ProgramVersion && !reflect.DeepEqual(then.verdicts(), now.verdicts()) {
		lines = append(lines, "they are the same, but ranked for other reasons")
	}
	if then.DuplicateRows != now.DuplicateRows {
		lines = append(lines, fmt.Sprintf("%s then, %d now", names.Plural(then.DuplicateRows, "duplicate row"), now.DuplicateRows))
	}
	return lines
}

// verdicts returns the ranking without the last reason of each key. That only words the verdict's
// two figures, and release 0.1.0 has done so in two ways.
func (res *result) verdicts() []keyreport.Verdict {
	verdicts := slices.Clone(res.Ranking)
	for i, v := range verdicts {
		if !res.ofDependencies() && len(v.Reasons) > 0 {
			verdicts[i].Reasons = v.Reasons[:len(v.Reasons)-1]
		}
	}
	return verdicts
}

// excess returns the rows to remove for each near-key.
func (res *result) excess() map[key]int {
	rows := map[key]int{}
	for i := range min(len(res.keys), len(res.RowsToRemove)) {
		rows[res.keys[i]] = res.RowsToRemove[i]
	}
	return rows
}

// without returns the keys, in their order, less one for each of the others.
func without(keys, others []key) (rest []key) {
	counts := make(map[key]int32, len(others))
	for _, k := range others {
		counts[k]++
	}
	for _, k := range keys {
		if counts[k] > 0 {
			counts[k]--
		} else {
			rest = append(rest, k)
		}
	}
	return rest
}
