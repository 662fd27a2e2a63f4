package encode_test

import (
	"fmt"
	"math/rand/v2"
	"reflect"
	"testing"

	"hitucc/encode"
)

// placedRow is a one-column row with its origin. The text "null" stands for null.
type placedRow struct {
	text, file string
	line       int
}

func placedRows(r *rand.Rand, file string) []placedRow {
	rows := make([]placedRow, r.IntN(3)*r.IntN(400))
	line, distinct := 0, 1+r.IntN(1000)
	for i := range rows {
		line += 1 + r.IntN(10)/9
		rows[i] = placedRow{text: []string{"null", "", fmt.Sprint(r.IntN(distinct))}[min(r.IntN(50), 2)], file: file, line: line}
	}
	return rows
}

func tableOfPlaced(file string, rows []placedRow) *encode.Table {
	t := &encode.Table{Names: []string{"left out", "c"}, Rows: len(rows), Origins: encode.Origins{Files: []string{file}}}
	b := encode.NewColumnBuilder(1)
	for i, row := range rows {
		t.Origins.Add(i, 0, row.line)
		if row.text == "null" {
			b.AddNull()
		} else {
			b.Add([]byte(row.text))
		}
	}
	t.Columns = []encode.Column{b.Column()}
	return t
}

func checkPlaced(t *testing.T, table *encode.Table, rows []placedRow) {
	t.Helper()
	c := table.Column(1)
	codes := map[string]uint32{}
	for i, want := range rows {
		if _, ok := codes[want.text]; !ok {
			codes[want.text] = uint32(len(codes))
		}
		file, line := table.Origins.Of(i)
		got := placedRow{text: string(c.Value(i)), file: table.Origins.Files[file], line: line}
		if c.IsNull(i) {
			got.text = "null"
		}
		if got != want || c.Codes.At(i) != codes[want.text] {
			t.Fatalf("row %d is %v with code %d, want %v with code %d", i, got, c.Codes.At(i), want, codes[want.text])
		}
	}
	_, hasNull := codes["null"]
	if table.Rows != len(rows) || c.Codes.Len() != len(rows) || c.Codes.Distinct != len(codes) || c.Values.Len() != len(codes) || hasNull != (c.Null != encode.NoNull) {
		t.Fatalf("%d rows of %d codes with null %d, want %d of %d", table.Rows, c.Codes.Distinct, c.Null, len(rows), len(codes))
	}
}

func TestBuildConcatAndTake(t *testing.T) {
	for seed := range uint64(200) {
		r := rand.New(rand.NewPCG(seed, 0))
		var all []placedRow
		var tables []*encode.Table
		for part := range 1 + r.IntN(4) {
			file := fmt.Sprint("part", part)
			rows := placedRows(r, file)
			tables, all = append(tables, tableOfPlaced(file, rows)), append(all, rows...)
			checkPlaced(t, tables[part], rows)
		}
		whole := encode.Concat(tables...)
		checkPlaced(t, whole, all)

		var chosen []uint32
		var kept []placedRow
		oneIn := 1 + r.IntN(20)
		for i, row := range all {
			if r.IntN(oneIn) == 0 {
				chosen, kept = append(chosen, uint32(i)), append(kept, row)
			}
		}
		checkPlaced(t, whole.Take(chosen, 2), kept)
	}
}

func TestFromRecords(t *testing.T) {
	table := encode.FromRecords([]string{"a", "b"}, [][]string{{"x", ""}, {"y", ""}, {"x", "z"}})
	got := [][]uint8{table.Columns[0].Codes.U8, table.Columns[1].Codes.U8}
	if _, line := table.Origins.Of(2); line != 4 || table.Columns[1].IsNull(0) || !reflect.DeepEqual(got, [][]uint8{{0, 1, 0}, {0, 0, 1}}) {
		t.Errorf("codes are %v, and the last row is on line %d", got, line)
	}
}
