package names

import (
	"strings"
	"testing"
	"unicode/utf8"
)

func TestSQLStemsAreShortAndDiffer(t *testing.T) {
	full := strings.Repeat("x", 40)
	for _, short := range []string{"orders", "größe", full} {
		if got := SQLStem(short); got != short {
			t.Errorf("%s became %s", short, got)
		}
	}
	tables := map[string]string{}
	for _, table := range []string{full, full + "_2023", full + "_2024", strings.Repeat("é", 30), strings.Repeat("é", 31), "caf", "caf\xe9", "caf\xe8"} {
		stem := SQLStem(table)
		if other, clash := tables[stem]; clash || len(stem) > 40 || !utf8.ValidString(stem) {
			t.Errorf("%q has the stem %q; so has %q", table, stem, other)
		}
		tables[stem] = table
	}
}
