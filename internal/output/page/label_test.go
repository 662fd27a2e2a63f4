package page

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"
)

func TestLabels(t *testing.T) {
	for _, c := range []struct{ names, want []string }{
		{[]string{"zip", "exactly_16_cells"}, []string{"zip", "exactly_16_cells"}},
		{[]string{"billing_address_primary", "billing_address_secondary"}, []string{"billing_ad…imary", "billing_ad…ndary"}},
		{[]string{"顧客の請求先住所の区分一", "顧客の請求先住所の区分二"}, []string{"顧客の請求…分一", "顧客の請求…分二"}},
		{[]string{"How was the delivery, overall?", "How was the packing, overall?"}, []string{"How w…delivery,…", "How w…packing, …"}},
		{[]string{strings.Repeat("🇯🇵", 9)}, []string{"🇯🇵🇯🇵🇯🇵🇯🇵🇯🇵…🇯🇵🇯🇵"}},
		{[]string{"a b", "a  b", "a b ", "a\u200b b"}, []string{"a b", "a  b #2", "a b  #3", "a\u200b b #4"}},
		{[]string{"\u00e9", "e\u0301"}, []string{"\u00e9", "e\u0301 #2"}},
	} {
		if got := labels(c.names, 16); !slices.Equal(got, c.want) {
			t.Errorf("%q are labelled %q, want %q", c.names, got, c.want)
		}
	}
}

func TestLabelsFitAndDiffer(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	pieces := []string{"a", "b", " ", "_", "…", " #2", "倉", "倁", "e\u0301", "\u200b", "👨‍👩‍👧", "long_common_part"}
	for range 200 {
		var names []string
		for range 30 {
			name := ""
			for range 1 + random.IntN(6) {
				name += pieces[max(random.IntN(len(pieces)), random.IntN(len(pieces)))]
			}
			names = append(names, name)
		}
		most, seen := 12+random.IntN(17), map[string]bool{}
		for i, label := range labels(names, most) {
			signed := label == names[i] || strings.ContainsAny(label, "…#")
			if cells(label) > most || seen[reading(label)] || !signed || !utf8.ValidString(label) {
				t.Fatalf("in %d cells, %q of %q is labelled %q", most, names[i], names, label)
			}
			seen[reading(label)] = true
		}
	}
}
