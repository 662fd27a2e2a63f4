package encode_test

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"testing"
	"unicode"

	"golang.org/x/text/cases"
	"golang.org/x/text/runes"
	"golang.org/x/text/transform"
	"golang.org/x/text/unicode/norm"

	"hitucc/encode"
)

// spellings gives each text its class under no rule, Trim, IgnoreCase, and both.
var spellings = map[string][4]int{
	"straße": {0, 0, 0, 0}, "STRASSE": {1, 1, 0, 0}, " straße\u00a0": {2, 0, 2, 0}, "Strasse\t": {3, 3, 3, 0},
	"é": {4, 4, 4, 4}, "e\u0301": {5, 5, 4, 4}, "É": {6, 6, 4, 4}, "e": {7, 7, 7, 7},
	"\xe9": {8, 8, 8, 8}, "\xc9": {9, 9, 9, 9}, "a b": {10, 10, 10, 10}, "ab": {11, 11, 11, 11},
	"": {12, 12, 12, 12}, " ": {13, 12, 13, 12}, "NA": {14, 14, 14, 14}, "na ": {15, 15, 15, 14},
	"ΟΔΟΣ": {16, 16, 16, 16}, "οδος": {17, 17, 16, 16}, "²": {18, 18, 18, 18}, "2": {19, 19, 19, 19},
}

func TestApplyMergesExactlyTheEqualSpellings(t *testing.T) {
	texts := slices.Sorted(maps.Keys(spellings))
	for seed := range uint64(400) {
		r := rand.New(rand.NewPCG(seed, 0))
		mode := r.IntN(4)
		rules := encode.Rules{Trim: mode&1 != 0, IgnoreCase: mode&2 != 0, Nulls: []string{"", "NA"}[:r.IntN(3)]}
		const null = -1
		builder, want := encode.NewColumnBuilder(0), make([]int, r.IntN(25))
		for row := range want {
			text := texts[r.IntN(len(texts))]
			want[row] = spellings[text][mode]
			if slices.ContainsFunc(rules.Nulls, func(n string) bool { return spellings[n][mode] == want[row] }) {
				want[row] = null
			}
			if r.IntN(20) == 0 {
				want[row] = null
				builder.AddNull()
			} else {
				builder.Add([]byte(text))
			}
		}
		table := &encode.Table{Names: []string{"a"}, Rows: len(want), Columns: []encode.Column{builder.Column()}}
		got := table.Apply(rules, 2).Columns[0]
		var classes []int
		for row, class := range want {
			if !slices.Contains(classes, class) {
				classes = append(classes, class)
			}
			if int(got.Codes.At(row)) != slices.Index(classes, class) || got.IsNull(row) != (class == null) {
				t.Fatalf("seed %d, %+v: row %d, %q, has code %d", seed, rules, row, table.Columns[0].Value(row), got.Codes.At(row))
			}
		}
		if got.Codes.Distinct != len(classes) || got.Values.Len() != len(classes) {
			t.Fatalf("seed %d: %d codes and %d values, want %d", seed, got.Codes.Distinct, got.Values.Len(), len(classes))
		}
	}
}

// The normaliser takes short cuts past this, the standard's definition.
func TestIgnoreCaseIsTheCanonicalCaselessMatch(t *testing.T) {
	var rows [][]string
	for r := range rune(0x2200) {
		rows = append(rows, []string{string(r)}, []string{"J" + string(r) + "@AZ[`az{"}, []string{"12345678" + string(r) + "\u0301"})
	}
	got := encode.FromRecords([]string{"a"}, rows).Apply(encode.Rules{IgnoreCase: true}, 1).Columns[0]
	smallCherokee := runes.If(runes.In(unicode.Cherokee), runes.Map(unicode.ToLower), nil)
	for row, record := range rows {
		folded, _, _ := transform.String(smallCherokee, cases.Fold().String(norm.NFD.String(record[0])))
		if want := norm.NFC.String(folded); string(got.Value(row)) != want {
			t.Errorf("%+q became %+q, want %+q", record[0], got.Value(row), want)
		}
	}
}

func TestIgnoreCaseMergesTheCasesOfEveryLetter(t *testing.T) {
	var rows [][]string
	for r := range unicode.MaxRune {
		if other := unicode.SimpleFold(r); other != r {
			rows = append(rows, []string{string(r)}, []string{string(other)})
		}
	}
	got := encode.FromRecords([]string{"a"}, rows).Apply(encode.Rules{IgnoreCase: true}, 1).Columns[0]
	for row := 0; row < len(rows); row += 2 {
		if got.Codes.At(row) != got.Codes.At(row+1) {
			t.Errorf("%+q and %+q stay apart", rows[row], rows[row+1])
		}
	}
}

func TestNearValues(t *testing.T) {
	rows := make([][]string, encode.NearLimit+1)
	for i := range rows {
		rows[i] = []string{fmt.Sprint("x", i), fmt.Sprint("x", i%encode.NearLimit), "a", "é"}
	}
	rows[1] = []string{"X0", "X0", "a ", "e\u0301 "}
	rows[2][2], rows[3][2] = " a", "A"
	var got []string
	for _, n := range encode.FromRecords([]string{"many", "few", "both", "at once"}, rows).NearValues(2) {
		got = append(got, fmt.Sprintf("%d %s|%s %v %v", n.Position, n.A, n.B, n.Trim, n.IgnoreCase))
	}
	if want := []string{"1 x0|X0 false true", "2 a|A false true", "2 a|a  true false", "3 é|e\u0301  true true"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
