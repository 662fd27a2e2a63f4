package source

import (
	"archive/zip"
	"bytes"
	"fmt"
	"io"
	"strings"
	"testing"
)

func zipped(parts map[string]string) string {
	var archive bytes.Buffer
	w := zip.NewWriter(&archive)
	for name, content := range parts {
		must(io.WriteString(must(w.CreateHeader(&zip.FileHeader{Name: name})), content))
	}
	must(0, w.Close())
	return archive.String()
}

// workbookOf has a hidden sheet, and one with the given rows. Style 1 is a date, and 2 a duration.
func workbookOf(properties, rows string) []string {
	return files(zipped(map[string]string{
		"_rels/.rels": `<Relationships><Relationship Type="x/officeDocument" Target="xl/workbook.xml"/></Relationships>`,
		"xl/_rels/workbook.xml.rels": `<Relationships><Relationship Id="1" Type="x/worksheet" Target="/xl/s.xml"/><Relationship Id="0" Type="x/worksheet" Target="none.xml"/>
			<Relationship Type="x/styles" Target="styles.xml"/><Relationship Type="x/sharedStrings" Target="strings.xml"/></Relationships>`,
		"xl/workbook.xml": `<workbook xmlns:r="r"><workbookPr ` + properties + `/><sheets><sheet name="H" state="hidden" r:id="0"/><sheet name="S" r:id="1"/></sheets></workbook>`,
		"xl/styles.xml":   `<styleSheet><numFmts><numFmt numFmtId="164" formatCode="[h]:mm"/></numFmts><cellXfs><xf/><xf numFmtId="14"/><xf numFmtId="164"/></cellXfs></styleSheet>`,
		"xl/strings.xml":  `<sst><si><r><t>ri</t></r><r><rPr><b/></rPr><t>ch</t></r><rPh><t>guide</t></rPh></si><si><t>a_x000D_b_x005F_x0041_</t></si></sst>`,
		"xl/s.xml":        `<worksheet><sheetData>` + rows + `</sheetData></worksheet>`,
	}))
}

// sheetOf makes rows of text cells from records such as "a,,b".
func sheetOf(records ...string) []string {
	var rows strings.Builder
	for _, record := range records {
		rows.WriteString("<row>")
		for field := range strings.SplitSeq(record, ",") {
			fmt.Fprintf(&rows, `<c t="inlineStr"><is><t>%s</t></is></c>`, field)
		}
		rows.WriteString("</row>")
	}
	return workbookOf("", rows.String())
}

func TestWorkbookValues(t *testing.T) {
	for cell, want := range map[string]string{
		`<c t="s"><v>0</v></c>`:                 "rich",
		`<c t="s"><v>1</v></c>`:                 "a\rb_x0041_",
		`<c t="b"><v>1</v></c>`:                 "TRUE",
		`<c t="e"><f>1/0</f><v>#DIV/0!</v></c>`: "#DIV/0!",
		`<c><v>0.10000000000000001</v></c>`:     "0.1",
		`<c><v>1.5E+3</v></c>`:                  "1500",
		`<c><v>70000000000000000001</v></c>`:    "70000000000000000001",
		`<c s="1"><v>45351.5000115741</v></c>`:  "2024-02-29 12:00:01",
		`<c s="1"><v>0.75</v></c>`:              "18:00:00",
		`<c s="1" t="str"><v>45351</v></c>`:     "45351",
		`<c s="2"><v>100.5</v></c>`:             "100.5",
	} {
		try(t, []example{{name: want, files: workbookOf("", "<row>"+cell+"</row>"), options: Options{NoHeader: true, Sheet: "s"}, table: "column_0: " + want}})
	}
}

func TestWorkbookRows(t *testing.T) {
	named, orders := Options{Sheet: "S"}, files(testdata("orders.xlsx"))
	try(t, []example{
		{name: "first visible sheet", files: sheetOf("a", "1"), table: "a: 1", notice: `read the sheet "S"; Sheet chooses another: "H"`},
		{name: "unknown sheet", files: orders, options: Options{Sheet: "x"}, err: `one of "Orders", "Titled"`},
		{name: "title", files: orders, options: Options{Sheet: "titled"}, err: "SkipRows 2"},
		{name: "title skipped", files: orders, options: Options{Sheet: "titled", SkipRows: 2}, table: "sku: a|b; bin: 1|1"},
		{name: "title of two cells", files: sheetOf("Report,May", "a,b,c", "1,2,3"), err: "SkipRows 1"},
		{name: "unnamed index", files: sheetOf(",a", "0,x", "1,y"), options: named, table: "column_0: 0|1; a: x|y"},
		{name: "note beside the table", files: sheetOf("", "a,b", "1,2,note", "3,4", "5,6"), options: named, table: "a: 1|3|5; b: 2|4|6; column_2: note|∅|∅"},
		{name: "empty rows", files: sheetOf("a,b", ",", "1,2", ","), options: named, table: "a: 1; b: 2", notice: "dropped 1 empty row inside"},
		{name: "empty rows of one column", files: sheetOf("a", "", "1", ""), options: named, table: "a: ∅|1", notice: "after row 3; KeepEmptyRows"},
		{name: "empty rows kept", files: sheetOf("a,b", ",", "1,2", ","), options: Options{Sheet: "S", KeepEmptyRows: true}, table: "a: ∅|1|∅; b: ∅|2|∅"},
		{name: "gaps, and dates from 1904", files: workbookOf(`date1904="1"`, `<row r="2"><c r="B2" s="1"><v>1</v></c></row><row r="4"><c r="A4"><v>7</v></c></row>`),
			options: Options{Sheet: "S", NoHeader: true, KeepEmptyRows: true}, table: "column_0: ∅|∅|7; column_1: 1904-01-02|∅|∅"},
		{name: "empty sheet", files: sheetOf(), err: `Sheet chooses another: "H"`},
		{name: "formula never computed", files: workbookOf("", `<row><c r="A1"><f>1+1</f><v/></c></row>`), err: "cell A1 has no saved result"},
		{name: "broken XML", files: workbookOf("", `<row><c><v>1</v></c></row><row><c>`), err: "damaged"},
		{name: "wrong checksum", files: files(strings.Replace(sheetOf("a", "first")[0], "first", "fixed", 1)), err: "checksum"},
		{name: "far cell", files: workbookOf("", `<row><c><v>1</v></c></row><row r="1048576"><c r="XFD1048576"><v>1</v></c></row>`), err: "stray cells"},
		{name: "huge cell", files: sheetOf(strings.Repeat("x", 17<<20)), err: "16 MiB"},
		{name: "other zip", files: files(zipped(map[string]string{"t.csv": "a\n"})), err: "no xlsx workbook"},
	})
}

func FuzzSheet(f *testing.F) {
	f.Add(`<row r="1"><c r="B1" t="s"><v>1</v></c></row><row r="3"><c s="1"><f>1</f><v>61.5</v></c><c t="inlineStr"><is><t>_x0041_</t></is></c></row>`, false)
	f.Fuzz(func(t *testing.T, rows string, noHeader bool) {
		wantSoundOrRefused(t, workbookOf("", rows)[0], Options{NoHeader: noHeader})
	})
}
