package brute

import (
	"math/rand/v2"
	"slices"
	"strings"
)

// alike holds pieces of names. Those of one group are easily taken for each other.
var alike = [][]string{
	{"a", "A", "a_2", "0", "1"},
	{"\n", `\n`, `\N`, "\r\n", "\r", "\t", " ", "\u00a0", "\u2028", ""},
	{"\xe9", `\xe9`, "é", "\x1b", `\x1b`, "\uFEFF"},
	{"=", "'=", "-", "'-", "->", "+", "@", "＝"},
	{",", `"`, ";", ",'", `\`, "_2"},
}

// Header returns distinct names, none blank, that are hard to print and to tell apart.
func Header(r *rand.Rand, columns int) (header []string) {
	for len(header) < columns {
		shape := []int{r.IntN(len(alike)), r.IntN(len(alike)), r.IntN(len(alike))}[:1+r.IntN(3)]
		for range min(12, columns-len(header)) {
			var name string
			for _, group := range shape {
				name += alike[group][r.IntN(len(alike[group]))]
			}
			if strings.TrimSpace(name) != "" && !slices.Contains(header, name) {
				header = append(header, name)
			}
		}
	}
	return header
}
