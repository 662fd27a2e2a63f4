package recommend

import (
	"math"
	"slices"
	"strconv"
	"strings"
	"time"
)

// kind is what a column's values look like.
type kind int

const (
	identifier  kind = iota // codes, names, whole numbers, dates: all that is not one of the others
	measurement             // numbers, some of them negative or with a fraction
	freeText
)

// cutDigits splits a text after the digits with which it begins.
func cutDigits(text string) (digits, rest string) {
	i := 0
	for i < len(text) && '0' <= text[i] && text[i] <= '9' {
		i++
	}
	return text[:i], text[i:]
}

// cutOneOf drops the first byte of a text, if it is a or b.
func cutOneOf(text string, a, b byte) (rest string, found bool) {
	if text != "" && (text[0] == a || text[0] == b) {
		return text[1:], true
	}
	return text, false
}

// readNumber reports whether a value is a decimal number, and whether that is negative or has a
// fraction. Every run that names its best key comes here, and a pattern would cost some a tenth of their time.
func readNumber(value string) (isNumber, isMeasured bool) {
	rest, _ := cutOneOf(value, '-', '+')
	whole, rest := cutDigits(rest)
	rest, _ = cutOneOf(rest, '.', ',')
	fraction, rest := cutDigits(rest)
	if after, found := cutOneOf(rest, 'e', 'E'); found {
		after, _ = cutOneOf(after, '-', '+')
		if exponent, end := cutDigits(after); exponent != "" && len(exponent) <= 3 {
			rest = end
		}
	}
	isNumber = rest == "" && len(whole)+len(fraction) > 0
	return isNumber, isNumber && (value[0] == '-' || strings.Trim(fraction, "0") != "")
}

// kindOf judges distinct values. One odd value, such as NA among numbers or -1
// among identifiers, does not decide.
func kindOf(values []string) kind {
	var numbers, measured, words, bytes int
	for _, value := range values {
		for range strings.FieldsSeq(value) {
			words++
		}
		bytes += len(value)
		if isNumber, isMeasured := readNumber(strings.TrimSpace(value)); isNumber {
			numbers++
			if isMeasured {
				measured++
			}
		}
	}
	switch {
	case measured >= 2 && len(values)-numbers <= max(1, len(values)/10):
		return measurement
	case words >= 3*len(values) && bytes > 20*len(values):
		return freeText
	}
	return identifier
}

// IsMeasurement reports whether distinct values are numbers, some of them negative or with a fraction.
func IsMeasurement(values []string) bool { return kindOf(values) == measurement }

// IsFreeText reports whether distinct values are long, and have several words.
func IsFreeText(values []string) bool { return kindOf(values) == freeText }

// room estimates among how many possible values a column's were drawn. Whole
// numbers and times have the steps between their least and greatest, and
// measurements and text have no bound. Other codes are taken to be handed out,
// one a row.
func room(values []string, k kind, rows int) float64 {
	if k != identifier {
		return math.Inf(1)
	}
	var points []int64
	for _, value := range values {
		if point, ok := onAxis(strings.TrimSpace(value)); ok {
			points = append(points, point)
		}
	}
	if len(points) < 2 || len(points) < len(values)*9/10 {
		return float64(max(rows, 1))
	}
	slices.Sort(points)
	// The middle half stands for the whole, so that a few far values don't count.
	low, high := points[len(points)/4], points[len(points)-1-len(points)/4]
	var step uint64
	for i := 1; i < len(points); i++ {
		step = gcd(step, uint64(points[i]-points[i-1]))
	}
	return max(2*float64(uint64(high-low)/max(step, 1)), float64(rows))
}

var timeLayouts = []string{time.RFC3339, "2006-01-02T15:04:05", time.DateTime, "2006-01-02T15:04", "2006-01-02 15:04", time.DateOnly}

// onAxis places a whole number or a time.
func onAxis(value string) (int64, bool) {
	if n, err := strconv.ParseInt(value, 10, 64); err == nil {
		return n, true
	}
	if len(value) < len(time.DateOnly) || value[len("2006")] != '-' {
		return 0, false // failing to parse is slow
	}
	for _, layout := range timeLayouts {
		if t, err := time.Parse(layout, value); err == nil {
			return t.UnixMicro(), true
		}
	}
	return 0, false
}

func gcd(a, b uint64) uint64 {
	for b != 0 {
		a, b = b, a%b
	}
	return a
}
