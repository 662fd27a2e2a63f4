package verify

// The tables of a schema are shared out among the ranks, each whole on its owner:
//
//  1. The tables that rules are about are read, and of those the columns that rules are about.
//  2. All ranks together find the orphans of the foreign keys.
//  3. Each owner checks the other rules of its tables, and groups their orphans (schema_table.go).
//  4. Rank 0 gathers the reports, which bring only the rows that they name.

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"hitucc/collective"
	"hitucc/encode"
	"hitucc/internal/analysis/inclusion"
	"hitucc/internal/analysis/schemadoc"
	"hitucc/internal/base/fault"
	"hitucc/internal/base/jsonfile"
	"hitucc/internal/base/memory"
	"hitucc/internal/base/names"
	"hitucc/internal/base/option"
	"hitucc/internal/base/stopping"
	"hitucc/internal/source"
	"hitucc/internal/source/catalog"
)

// SchemaJob is a valid document to check against some sources. All ranks have the same, but for the threads and the memory.
type SchemaJob struct {
	Schema *schemadoc.Schema
	// Where names the file and the line of a place in the document.
	Where func(jsonfile.Place) string

	Paths     []string
	Loading   catalog.Loading // RunSchema chooses the columns
	Shown     int
	Offenders bool
	Notice    func(string) // is called on rank 0
}

// ruledTable is a table of the document that some rule is about.
type ruledTable struct {
	*schemadoc.Table
	given nameList[jsonfile.Place] // all columns that the document names
	ruled []string                 // those that rules name
	found positions                // once its header is read
}

// RunSchema gives rank 0 a report for each table that a rule is about, in the order of the
// document, and its offenders if they are wanted. It is collective.
func RunSchema(ctx context.Context, c *collective.Comm, j SchemaJob) ([]*Report, []*Offenders, error) {
	k, err := j.list(ctx, c)
	if err != nil {
		return nil, nil, err
	}
	defer k.Close()
	j.tell(c, slices.Concat(k.Notices, k.Warnings))
	tables, err := j.choose(c, k)
	if err != nil {
		return nil, nil, err
	}
	j.Loading.Columns = func(i int, all []string) ([]int, error) {
		found, err := j.locate(&tables[i], all)
		if err != nil || j.Offenders {
			return nil, err // whole rows
		}
		return slices.Compact(slices.Sorted(slices.Values(found.of(tables[i].ruled)))), nil
	}
	held, err := k.Load(ctx, c, j.Loading)
	if err != nil {
		return nil, nil, err
	}
	j.tell(c, held.Notices)
	coded, err := j.shareHeaders(c, tables, held.Loaded)
	if err != nil {
		return nil, nil, err
	}
	orphans, err := inclusion.New(c, coded, held.Owners, j.Loading.Threads).Orphans(ctx, linksOf(tables))
	if err != nil {
		return nil, nil, interrupted(err)
	}
	return j.checkOwned(ctx, c, tables, held.Loaded, orphans)
}

// list lets a sole table also come from where no catalog would find it.
func (j *SchemaJob) list(ctx context.Context, c *collective.Comm) (*catalog.Catalog, error) {
	o := j.Loading.Options
	chosen := cmp.Or(o.Table, o.Query, o.Sheet) != ""
	switch tables := j.Schema.Tables; {
	case len(tables) == 1 && (chosen || slices.Contains(j.Paths, "-")):
		return catalog.One(tables[0].Name, j.Paths), nil
	case chosen:
		return nil, fault.Inputf("the rules name the tables to read; leave out %s, %s and %s", option.Table, option.Query, option.Sheet)
	}
	return catalog.List(ctx, c, j.Paths, o)
}

func (j *SchemaJob) tell(c *collective.Comm, notices []string) {
	for i := 0; c.Rank() == 0 && i < len(notices); i++ {
		j.Notice(notices[i])
	}
}

// choose leaves in the catalog just the tables that it returns.
func (j *SchemaJob) choose(c *collective.Comm, k *catalog.Catalog) (tables []ruledTable, _ error) {
	var all, given []string
	for _, t := range k.Tables {
		all = append(all, t.Name)
	}
	for _, t := range j.Schema.Tables {
		given = append(given, t.Name)
	}
	found := names.Match(all, given)
	if len(all) == 1 && len(given) == 1 && found[0] < 0 { // as next month's file, under another name
		found[0] = 0
		j.tell(c, []string{fmt.Sprintf("the rules of %s are checked against %s, the only table", names.Quote(given[0]), names.Quote(all[0]))})
	}
	var chosen []catalog.Table
	for i, mentions := range j.Schema.Mentions() {
		t, at := ruledTable{Table: &j.Schema.Tables[i]}, schemadoc.TablePlace(i)
		if found[i] < 0 {
			return nil, lacks(j.Where(at.Member("name")), "the sources have no table", t.Name, all, "tables")
		}
		for _, m := range mentions {
			t.given.add(m.Place, m.Name)
		}
		t.ruled = slices.Clone(t.given.names)
		for position, column := range t.Columns {
			t.given.add(at.Member("columns").Item(position), column.Name)
		}
		if len(mentions) > 0 {
			tables, chosen = append(tables, t), append(chosen, k.Tables[found[i]])
		}
	}
	k.Tables = chosen
	return tables, nil
}

func (j *SchemaJob) locate(t *ruledTable, all []string) (positions, error) {
	found, missing := t.given.match(all)
	if missing >= 0 {
		return nil, lacks(j.Where(t.given.places[missing]), "the table has no column", t.given.names[missing], all, "columns")
	}
	return found, nil
}

// shareHeaders lets every rank find the columns of all tables, and returns the tables that this one owns.
func (j *SchemaJob) shareHeaders(c *collective.Comm, tables []ruledTable, loaded []*source.Loaded) (coded []*encode.Table, err error) {
	coded, headers := make([]*encode.Table, len(tables)), map[int][]string{}
	for i, l := range loaded {
		if l != nil {
			coded[i], headers[i] = l.Table, l.Table.Names
		}
	}
	headers = collective.BroadcastValue(c, collective.GatherMap(c, headers))
	for i := range tables {
		if tables[i].found, err = j.locate(&tables[i], headers[i]); err != nil {
			return nil, fmt.Errorf("table %s: %w", names.Quote(tables[i].Name), err)
		}
	}
	return coded, nil
}

// linksOf lists the foreign keys, table after table.
func linksOf(tables []ruledTable) (links []inclusion.Link) {
	for i, t := range tables {
		for _, key := range t.ForeignKeys {
			parent := slices.IndexFunc(tables, func(other ruledTable) bool { return other.Name == key.Table })
			links = append(links, inclusion.Link{
				Child:  inclusion.Side{Table: i, Columns: t.found.of(key.Columns)},
				Parent: inclusion.Side{Table: parent, Columns: tables[parent].found.of(key.References)},
			})
		}
	}
	return links
}

func (j *SchemaJob) checkOwned(ctx context.Context, c *collective.Comm, tables []ruledTable, loaded []*source.Loaded, orphans []inclusion.Orphans,
) (reports []*Report, offenders []*Offenders, err error) {
	own, asked := map[int]checked{}, Asked{Shown: j.Shown, Offenders: j.Offenders, Threads: j.Loading.Threads, Memory: memory.Bound(j.Loading.Memory)}
	c.Work(func() {
		err = stopping.Await(ctx, func() (err error) {
			for i := 0; err == nil && i < len(tables); i++ {
				links := len(tables[i].ForeignKeys)
				if loaded[i] != nil {
					own[i], err = tables[i].check(ctx, loaded[i], orphans[:links], asked)
				}
				orphans = orphans[links:]
			}
			return err
		})
	})
	if err := c.Agree(interrupted(err)); err != nil {
		return nil, nil, err
	}
	all := collective.GatherMap(c, own)
	for i := range len(all) {
		if reports = append(reports, all[i].Report); j.Offenders {
			offenders = append(offenders, all[i].Offenders)
		}
	}
	return reports, offenders, nil
}
