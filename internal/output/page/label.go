package page

import (
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/rivo/uniseg"
	"golang.org/x/text/unicode/norm"
)

// cells returns how many characters' room a text takes in a font of fixed width.
func cells(text string) int { return uniseg.StringWidth(text) }

// characters splits a text where it may be cut: not within a flag, say, or before an accent.
func characters(text string) []string {
	var all []string
	for g := uniseg.NewGraphemes(text); g.Next(); {
		all = append(all, g.Str())
	}
	return all
}

// head returns as many of the first characters as fit the room.
func head(all []string, room int) []string {
	for i, character := range all {
		if room -= cells(character); room < 0 {
			return all[:i]
		}
	}
	return all
}

// shorten cuts a text down to the most cells, but keeps up to tail cells of its end, in which long names often differ.
func shorten(text string, tail, most int) string {
	if cells(text) <= most {
		return text
	}
	all := characters(text)
	backward := slices.Clone(all)
	slices.Reverse(backward)
	end := strings.Join(all[len(all)-len(head(backward, tail)):], "")
	return strings.Join(head(all, most-1-cells(end)), "") + "…" + end
}

// labels shortens names to the most cells so that no two read the same. Names that would
// show where they differ, as in "How was…delivery…"; failing that, the later ones get a number.
func labels(names []string, most int) []string {
	short, alike := make([]string, len(names)), map[string][]string{}
	for i, name := range names {
		short[i] = shorten(name, most/3, most)
		alike[short[i]] = append(alike[short[i]], name)
	}
	taken := map[string]bool{}
	for i, name := range names {
		stem := short[i]
		if group := alike[stem]; len(group) > 1 && stem != name {
			stem = showDifference(name, group, most)
		}
		short[i] = stem
		for n := 2; taken[reading(short[i])]; n++ {
			number := " #" + strconv.Itoa(n)
			short[i] = shorten(stem, 0, most-len(number)) + number
		}
		taken[reading(short[i])] = true
	}
	return short
}

// showDifference cuts a name down to its start, and the place where it parts from the likest of a group.
func showDifference(name string, group []string, most int) string {
	shared := 0 // bytes
	for _, other := range group {
		for other != name && shared < min(len(name), len(other)) && name[:shared+1] == other[:shared+1] {
			shared++
		}
	}
	all := characters(name)
	start := head(all, most/3)
	from := min(len(characters(strings.ToValidUTF8(name[:shared], ""))), len(all)-1)
	// The start of the word is shown too, if it is near.
	for back := from; back > 0 && cells(strings.Join(all[back:from], "")) <= most/4; back-- {
		if strings.ContainsAny(all[back-1], " _-./") {
			from = back
			break
		}
	}
	if from <= len(start) {
		return shorten(name, 0, most)
	}
	return shorten(strings.Join(start, "")+"…"+strings.Join(all[from:], ""), 0, most)
}

// reading returns what a reader sees of a label: not its invisible characters, nor how many spaces it has.
func reading(label string) string {
	visible := strings.Map(func(r rune) rune {
		if unicode.In(r, unicode.Cf, unicode.Variation_Selector) {
			return -1
		}
		return r
	}, norm.NFC.String(label))
	return strings.Join(strings.Fields(visible), " ")
}
