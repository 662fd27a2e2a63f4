package page_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"hitucc/internal/testing/mpitest"
)

// runHint gives a shell the first command that a selector finds, and returns its output and its folder.
func (b browser) runHint(selector string, status int) (stdout, dir string) {
	b.Helper()
	hints := b.shown(selector)
	if len(hints) == 0 {
		b.Fatalf("%s shows no command", selector)
	}
	cmd := mpitest.Command(b, "bash", "-c", `hitucc() { "$0" "$@"; }; `+hints[0], mpitest.Default.Binary(b))
	cmd.Dir = b.TempDir()
	r := mpitest.Wait(b, cmd)
	if r.Status != status {
		b.Fatalf("%s: %v", hints[0], r)
	}
	return r.Stdout, cmd.Dir
}

func (b browser) wantHintToSay(selector string, status int, want string) {
	b.Helper()
	if got, _ := b.runHint(selector, status); !strings.Contains(got, want) {
		b.Errorf("the command of %s gives %q, want %q in it", selector, got, want)
	}
}

func (b browser) readFile(dir, name string) string {
	b.Helper()
	text, err := os.ReadFile(filepath.Join(dir, name))
	if err != nil {
		b.Fatal(err)
	}
	return string(text)
}

// wantCopy presses the button after an element, and pastes into the search box to see what it copied.
func (b browser) wantCopy(source, want string) {
	b.Helper()
	b.activate(source + " + .copy button")
	b.waitUntil(`document.querySelector("` + source + ` + .copy [role=status]").textContent == "Copied"`)
	b.search("#key-list", "")
	b.do(chromedp.KeyEvent(kb.Insert, chromedp.KeyModifiers(chromedp.ModifierShift)))
	b.waitUntil(`document.querySelector("#key-list input").value != ""`)
	if got := evaluate[string](b, `document.querySelector("#key-list input").value`); got != want {
		b.Errorf("%s copies as %q, want %q", source, got, want)
	}
}

const best = ".recommended > :first-child "

func copying(b browser) {
	b.open("orders.csv", orders(), "--columns", `"a, ""b""",Ship Date`, "--table-name", `my "t"`, "--table-schema", "raw")
	const key, statement = `"a, ""b""",Ship Date`, `ALTER TABLE "raw"."my ""t""" ADD PRIMARY KEY ("a, ""b""", "Ship Date");`
	b.want(".recommended .warning")
	b.onPhoneAndDesktop(func(b browser) {
		if !b.phone {
			evaluate[bool](b, `delete Navigator.prototype.clipboard`) // as on a page served without TLS
		}
		b.wantCopy(best+".record", key)
		b.wantCopy(best+"pre", statement)
	})
	if got := evaluate[string](b, `getSelection().selectAllChildren(document.querySelector(".record")); getSelection().toString()`); got != key {
		b.Errorf("the key is selected as %q, want %q", got, key)
	}
}

func obstacles(b browser) {
	records := generate([]string{"id", "zip", "city"}, 600, func(row, column int) string {
		return strconv.Itoa([]int{row, row % 60, row % 20}[column])
	})
	records[1][0], records[2][2] = "", "typo"
	b.open("t.csv", records, "profile", "--null", "", "--null", "typo")
	b.wantWithin(best+".warning", `A primary key cannot hold a null, and "id" holds 1 null.`)
	b.want(best+"pre", "-- After filling in the nulls:\n"+`ALTER TABLE "t" ADD PRIMARY KEY ("id");`, `ALTER TABLE "t" ADD UNIQUE ("id");`)
	b.wantHintToSay("#near-list pre", 1, "zip")

	b.open("t.csv", append(records[:1:1], slices.Concat(records[2:], [][]string{records[5], {"7", "x", "y"}})...), "--distinct-rows", "--tolerance", "1")
	b.wantWithin(best+".warning", "Mend or remove 1 row")
	b.wantWithin(best+"pre", "-- After removing repeated rows and removing 1 row:\nALTER")
	b.wantHintToSay(best+".advice + .snippet pre", 1, "lines 8, 602")

	b.open("t.csv", records[:2])
	b.wantWithin("#keys", "too few rows to need a key")
	b.want("#keys pre")
}

func duplicateRows(b browser) {
	records := [][]string{{"secret", "name", "note"}, {"s1", "<i id=in>", ""}, {"s2", "Bo", "x"}, {"s3", "<i id=in>", ""}}
	const steps = "#duplicates .snippet"
	for _, args := range [][]string{{"--exclude", "secret"}, {"profile", "--distinct-rows", "--columns", "name,note"}} {
		b.open("t.csv", records, args...)
		b.onPhoneAndDesktop(func(b browser) {
			b.want(".pair th", "Column", "line 2", "line 4", "name", "note")
			b.wantNone("there is no room for the name of", ".pair tbody th", "e.clientHeight == 0")
			b.want(".pair td", "<i id=in>", "<i id=in>", "null", "null")
		})
		b.wantHintToSay(steps+":nth-of-type(1) pre", 0, "secret")
		b.wantHintToSay(steps+":nth-of-type(2) pre", 0, "1 row to remove")
		if _, dir := b.runHint(steps+":nth-of-type(3) pre", 1); !strings.Contains(b.readFile(dir, "duplicates.csv"), "s3") {
			b.Error("the file of duplicates lacks the column left out")
		}
	}
	b.open("t.csv", append(records, records[2]), "--strategy", "partition")
	b.want(".pair td", "s2", "s2", "Bo", "Bo", "x", "x")
	b.wantHintToSay(steps+" pre", 0, "secret")

	// Columns that were left out are read to see that the duplicates are whole rows.
	for _, args := range [][]string{{"--exclude", "note"}, {"profile", "--exclude", "note"}} {
		b.open("t.csv", append(records, records[2]), args...)
		b.wantWithin("#keys .warning", "the columns in use have 1 duplicate row")
		b.wantWithin("#duplicates .advice", "repeat whole rows")
		b.wantHintToSay(steps+" pre", 0, "secret")
	}

	// A near-key is of no use if most rows would have to go.
	b.open("t.csv", append(records, []string{"s4", "", ""}, []string{"s5", "", ""}), "--columns", "note")
	b.want("#duplicates .advice", "The rows may differ in a column that was left out. Search all columns:", "Write all the duplicates to a file, with every column:")

	b.open("t.csv", records, "--columns", "note", "--nulls", "forbid")
	b.want(".pair")
	b.wantWithin("#duplicates", "may differ in a column that holds a null")
}

func cutDependencies(b browser) {
	header := numbered("c", 36)
	// Each column has one stray value, and so nearly determines every other.
	b.open("t.csv", generate(header, 300, func(row, column int) string {
		if row == column {
			return "stray"
		}
		return strconv.Itoa(row % 10)
	}), "profile", "--exclude", "c0", "--budget", "600", "--representatives", "0")
	b.wantWithin("#near-list", "Only the first 1,000 of 1,190")
	_, dir := b.runHint("#dependencies > .snippet pre", 0)
	var written struct{ Dependencies []struct{ To string } }
	if err := json.Unmarshal([]byte(b.readFile(dir, "profile.json")), &written); err != nil || len(written.Dependencies) != 35*34 {
		b.Errorf("the JSON has %d dependencies: %v", len(written.Dependencies), err)
	}
}
