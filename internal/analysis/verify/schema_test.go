package verify

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"hitucc/collective"
	"hitucc/encode"
	"hitucc/internal/analysis/schemadoc"
	"hitucc/internal/base/fault"
	"hitucc/internal/base/names"
	"hitucc/internal/source"
	"hitucc/internal/source/catalog"
	"hitucc/internal/testing/brute"
)

var letters = []string{"a", "b", "c", "d"}

// database is some tables, each with the columns letters, and random rules for them.
type database struct {
	schema schemadoc.Schema
	rows   map[string][][]string
}

func randomDatabase(r *rand.Rand) database {
	d, tables := database{rows: map[string][][]string{}}, 1+r.IntN(4)
	some := func(n int) []string { return names.At(letters, r.Perm(len(letters))[:n]) }
	for _, i := range r.Perm(tables) {
		t := schemadoc.Table{Name: fmt.Sprint("t", i), Columns: []schemadoc.Column{{Name: some(1)[0], NotNull: true}}}
		if d.rows[t.Name] = brute.Table(r, r.IntN([]int{4, 25}[r.IntN(2)]), len(letters)); r.IntN(3) > 0 {
			t.PrimaryKey = some(1 + r.IntN(4))
		}
		for range r.IntN(3) {
			width := 1 + r.IntN(2)
			t.Unique = append(t.Unique, some(1+r.IntN(3)))
			t.ForeignKeys = append(t.ForeignKeys, schemadoc.ForeignKey{Columns: some(width), Table: fmt.Sprint("t", r.IntN(tables)), References: some(width)})
		}
		d.schema.Tables = append(d.schema.Tables, t)
	}
	return d
}

// judge describes each rule by the rows to remove, and the lines of the offending rows.
func (d database) judge() (all []string) {
	for _, t := range d.schema.Tables {
		rows := d.rows[t.Name]
		at := func(columns []string) []int { return fault.Must(names.Resolve(letters, columns)) }
		key := func(kind string, columns []string, nulls encode.NullRule) {
			offending, remove := naive{rows, nulls}.judge(at(columns), nil)
			all = append(all, fmt.Sprint(t.Name, kind, remove, offending))
		}
		each := func(kind string, columns []string, offends func(values []string) bool) {
			var offending []int
			for i, row := range rows {
				if offends(names.At(row, at(columns))) {
					offending = append(offending, i)
				}
			}
			all = append(all, fmt.Sprint(t.Name, kind, len(offending), offending))
		}
		if t.PrimaryKey != nil {
			key(schemadoc.KindPrimary, t.PrimaryKey, encode.NullsForbid)
		}
		for _, columns := range t.Unique {
			key(schemadoc.KindUnique, columns, encode.NullsDistinct)
		}
		each(schemadoc.KindNotNull, t.ColumnNames(), func(values []string) bool { return values[0] == "" })
		for _, link := range t.ForeignKeys {
			each(schemadoc.KindForeign, link.Columns, func(values []string) bool {
				return !slices.Contains(values, "") && !slices.ContainsFunc(d.rows[link.Table], func(parent []string) bool {
					return slices.Equal(values, names.At(parent, at(link.References)))
				})
			})
		}
	}
	return all
}

// found is judge for the results. It also sees that they hold the input's rows, in groups of equal values.
func (d database) found(t *testing.T, reports []*Report, offenders []*Offenders) (all []string) {
	original := func(name string, table *encode.Table, row int) int {
		_, line := table.Origins.Of(row)
		for _, column := range table.Columns {
			if got, want := string(column.Value(row)), d.rows[name][line-2][column.Position]; got != want {
				t.Errorf("line %d of %s has %q, not %q", line, name, want, got)
			}
		}
		return line - 2
	}
	for i, r := range reports {
		for k, s := range r.Summaries {
			var offending, whole []int
			values := map[string]bool{}
			for _, g := range append(slices.Clone(s.Groups), Group{Sample: s.Nulls}) {
				for _, row := range g.First {
					offending = append(offending, original(r.Name, r.Table, row))
				}
			}
			for _, row := range offending[:len(offending)-s.Nulls.Rows] {
				values[strings.Join(names.At(d.rows[r.Name][row], s.Columns), ",")] = true
			}
			if slices.Sort(offending); offenders != nil {
				f := offenders[i].Findings[k]
				for _, row := range slices.Sorted(slices.Values(slices.Concat(f.NullRows, f.Groups.Rows))) {
					whole = append(whole, original(r.Name, offenders[i].Exact, int(row)))
				}
			}
			if s.Holds() != (offending == nil) || s.Offending != len(offending) || s.GroupCount != len(values) || offenders != nil && !slices.Equal(whole, offending) {
				t.Errorf("%s: %+v lists the rows %v, and writes %v", r.Name, s, offending, whole)
			}
			all = append(all, fmt.Sprint(r.Name, s.Kind, s.Remove, offending))
		}
	}
	return all
}

func TestSchemaAgainstBruteForce(t *testing.T) {
	for seed := range uint64(60) {
		r, dir := rand.New(rand.NewPCG(seed, 2)), t.TempDir()
		d := randomDatabase(r)
		for name, rows := range d.rows {
			text := strings.Join(letters, ",") + "\n"
			for _, row := range rows {
				text += strings.Join(row, ",") + "\n"
			}
			if err := os.WriteFile(filepath.Join(dir, name+".csv"), []byte(text), 0o600); err != nil {
				t.Fatal(err)
			}
		}
		j := SchemaJob{
			Schema: &d.schema, Paths: []string{dir}, Shown: 100, Offenders: r.IntN(2) == 0, Notice: func(string) {},
			Loading: catalog.Loading{Reading: source.Reading{Options: source.Options{KeepEmptyRows: true}, Threads: 1 + r.IntN(2)}},
		}
		if err := collective.Local(1+r.IntN(4), collective.LocalOptions{}, func(c *collective.Comm) error {
			reports, offenders, err := RunSchema(t.Context(), c, j)
			if got := d.found(t, reports, offenders); err == nil && c.Rank() == 0 && !slices.Equal(got, d.judge()) {
				return fmt.Errorf("got\n%q, want\n%q", got, d.judge())
			}
			return err
		}); err != nil || t.Failed() {
			t.Fatalf("seed %d: %v", seed, err)
		}
	}
}
