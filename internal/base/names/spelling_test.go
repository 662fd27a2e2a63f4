package names

import (
	"encoding/csv"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"hitucc/internal/testing/brute"
)

func TestEveryWayToWriteAKeyReadsBack(t *testing.T) {
	for seed := range uint64(1000) {
		random := rand.New(rand.NewPCG(seed, 1))
		all := brute.Header(random, 24)
		key := random.Perm(len(all))
		valid := AllValid(all)
		for way, record := range map[string]string{
			"printed":          Spell(all).Record(At(all, key)),
			"inert":            SpellInert(all).Record(At(all, key)),
			"JSON, printed":    Spell(valid).Record(At(valid, key)),
			"JSON, as CSV":     strings.Join(Map(At(valid, key), SQL), ","),
			"exact, as CSV":    strings.Join(Map(At(all, key), SQL), ","),
			"as a file's line": Spell(all).Record(At(all, key)) + "\r\n",
		} {
			given, err := List(record)
			if err != nil {
				t.Fatalf("seed %d, %s: %v", seed, way, err)
			}
			if got, err := Resolve(all, given); err != nil || !slices.Equal(got, key) {
				t.Fatalf("seed %d, %s: %q reads as %v, %v; want %v", seed, way, record, got, err, key)
			}
		}
		if text := strings.Join(Printed(all), ""); Printable(text) != text || !utf8.ValidString(strings.Join(valid, " ")) {
			t.Fatalf("seed %d: %q or %q is not safe to write", seed, text, valid)
		}
	}
}

func TestOnlyNamesThatWouldBeMistakenGetANumber(t *testing.T) {
	all := []string{"a\n", `a\n`, "A\n", `C:\new`, "=1", "'=1", "-x"}
	if got, want := Spell(all).Record(all), `a\n_2,a\n,A\n,C:\new,=1,'=1,-x`; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
	if got, want := SpellInert(all).Record(all[4:]), `'=1_2,'=1,'-x`; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestNoSeparatorFindsAFormula(t *testing.T) {
	for seed := range uint64(300) {
		all := brute.Header(rand.New(rand.NewPCG(seed, 2)), 12)
		for _, line := range []string{SpellInert(all).Record(all), Inert("lost\t" + Record(all))} {
			for _, separator := range ",;\t" {
				reader := csv.NewReader(strings.NewReader(line))
				reader.Comma, reader.LazyQuotes = separator, true
				cells, err := reader.Read()
				if err != nil || slices.ContainsFunc(cells, func(cell string) bool { return strings.IndexAny(strings.TrimSpace(cell), "=+-@＝") == 0 }) {
					t.Fatalf("seed %d: split at %q, %s is %q, %v", seed, separator, line, cells, err)
				}
			}
		}
	}
}
