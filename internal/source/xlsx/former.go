package xlsx

// Prepared tables of format 1 hold cells as earlier releases spelt them. Rows that
// join one must be spelt the same way, or a repeated value would pass for a new one.

import (
	"bytes"
	"math"
	"strconv"
	"strings"
)

// formerMeaning takes a number format's code, or for a built-in one its number alone.
func formerMeaning(id int, code string, isCustom bool) meaning {
	isDate := 14 <= id && id <= 22 || id == 45 || id == 47
	if isCustom {
		bare, _ := lettersOf(code)
		isDate = bare && !strings.Contains(strings.ToLower(code), "[h")
	}
	if isDate {
		return date
	}
	return plainNumber
}

// formerValue returns the text of a cell if that was another than today's, and else nil.
func formerValue(stored []byte, kind string, m meaning) []byte {
	isNumber := kind == "" || kind == "n"
	x, err := strconv.ParseFloat(string(stored), 64)
	switch {
	case kind == "d", isNumber && (err != nil || m == plainNumber && !bytes.ContainsAny(stored, ".eE")):
		return stored
	case isNumber && m == plainNumber && x == 0 && math.Signbit(x):
		return []byte("-0")
	}
	return nil
}
