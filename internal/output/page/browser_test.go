package page_test

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"testing"
)

func generate(header []string, rows int, value func(row, column int) string) [][]string {
	records := [][]string{header}
	for row := range rows {
		record := make([]string, len(header))
		for column := range record {
			record[column] = value(row, column)
		}
		records = append(records, record)
	}
	return records
}

func numbered(prefix string, count int) (header []string) {
	for column := range count {
		header = append(header, fmt.Sprint(prefix, column))
	}
	return header
}

func scrambled(row, column int) string {
	return strconv.Itoa((row + 1) * (row + column + 7) * (column + 3) % 1009 % 13)
}

// TestInBrowser has all tests that need a browser, as one takes long to start.
func TestInBrowser(t *testing.T) {
	tab := startBrowser(t)
	for name, test := range map[string]func(browser){
		"five columns": fiveColumns, "115 columns": manyColumns, "hostile text": hostileText, "the heat map": heatMap,
		"awkward names": awkwardNames, "coming back": comingBack, "dependencies": askingOfDependencies, "a cut list": cutList,
		"copying": copying, "obstacles": obstacles, "duplicates": duplicateRows, "cut dependencies": cutDependencies,
		"long names": longNames, "print": printedLists, "representative rows": representativeRows,
		"a schema": smallSchema, "60 tables": sixtyTables, "hostile names": hostileNames, "long table names": longTableNames,
	} {
		t.Run(name, func(t *testing.T) {
			ctx, stop := context.WithTimeout(tab, patience)
			defer stop()
			b := browser{TB: t, ctx: ctx}
			b.scripts(true)
			b.resize(1280, 900)
			test(b)
		})
	}
}

func fiveColumns(b browser) {
	records := generate([]string{"id", "zip", "state", "day", "Birth Day"}, 600, func(row, column int) string {
		return strconv.Itoa([]int{row, row % 60, row % 6, row / 60, (row/60 + row%60) % 10}[column])
	})
	b.open("people.csv", records, "profile", "--summaries", "1")
	b.want("h1", "people.csv")
	b.want(".tiles dd", "600", "5", "3", "0", "1")
	b.want("#exact-list .item td:first-child", "zip → state")
	b.wantWithin("#summaries pre", `CREATE TABLE "people_summary_1"`)
	b.wantNoSidewaysScroll()

	for typed, want := range map[string][]string{
		"zi":        {"zip day", "zip Birth Day"},
		"day":       {"zip day"},
		"BIRTH day": {"zip Birth Day"},
		"zip,da":    {"zip day", "zip Birth Day"},
		"-zip":      {"id"},
		"nothing":   {},
		"":          {"id", "zip day", "zip Birth Day"},
	} {
		b.search("#key-list", typed)
		b.want("#key-list .item", want...)
		b.want("#key-list output", fmt.Sprint(len(want), " of 3"))
	}
	b.pointAtCell(1, 2)
	b.want("#tip", "zip and state\n60 distinct, 292 expected\nsurprise 0.659\nzip → state")

	b.open("people.csv", records)
	b.want("h2", "Keys", "How this was computed")
	b.search("#key-list", "id")
	b.want("#key-list .item", "id")

	b.open("people.csv", append(records, records[1]))
	b.wantWithin("#keys .warning", "1 duplicate row. For example, line 2 and line 602 agree")
}

func manyColumns(b browser) {
	header := numbered("column_", 115)
	b.open("wide.csv", generate(header, 40, scrambled), "profile", "--limit", "2500", "--representatives", "0")
	b.wantWithin("#keys .warning", "the first 2,500 minimal keys")
	b.wantWithin("#cap", "Only the first 2,000 of 2,500 keys")
	b.want("#key-list output", "2,000 of 2,000")
	b.search("#column-list", "n_11 -column_11")
	b.want("#column-list .item .name", "column_110", "column_111", "column_112", "column_113", "column_114")
	b.want(".map tbody th span", header...)
	b.pointAtCell(2, 5)
	b.wantWithin("#tip", "column_2 and column_5\n≈")
	b.wantNoSidewaysScroll()
}

var hostile = []string{
	`<script>window.ran=1</script>`, `</script><i id=in>`, `"><img id=in src=x onerror=ran=1>`,
	`</text></svg><i id=in>`, `' onfocus='ran=1`, `<!--{{.}}&amp;`, "\x1b[2J\u202eevil\xff",
}

func hostileText(b browser) {
	printed := append(slices.Clone(hostile[:6]), `\x1b[2J\u202eevil\xff`)
	records := generate(hostile, 42, func(row, column int) string {
		return hostile[[]int{row % 6, row % 7, row % 3, row % 6, row % 2, row / 6, row / 9}[column]]
	})
	for _, args := range [][]string{{}, {"profile", "--summaries", "2", "--table-name", hostile[1], "--null", hostile[2] + "!"}} {
		b.open("<i id=in>.csv", records, args...)
		b.want("h1", "<i id=in>.csv")
		b.search("#key-list", hostile[1])
		b.settle(`document.querySelector("#key-list").scrollIntoView()`)
		b.wantWithin("#key-list .hit", hostile[1])
		scripts := 1
		if len(args) > 0 {
			scripts++ // the heat map's data
			b.want("#column-list .name", printed...)
			b.want("#column-list .item:nth-child(2) q", printed[6], hostile[2], hostile[4], hostile[5], hostile[1])
			b.wantWithin("#summaries pre", `FROM "</script><i id=in>"`)
			b.pointAtCell(0, 1)
			b.wantWithin("#tip", hostile[0]+" and "+hostile[1])
		}
		b.wantNoMarkup(scripts)
	}
}
