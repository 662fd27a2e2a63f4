package xlsx

// A cell's text comes from its stored value, not from the rounded one that the sheet
// shows. A value has one text, however the program that saved it has spelt it.

import (
	"bytes"
	"math"
	"strconv"
	"strings"
	"time"

	"hitucc/encode"
)

const (
	day         = 24 * time.Hour
	clockLayout = "15:04:05.999999"
)

var (
	// Days count from epoch1900 only from march1900 on. Before, Excel has a leap day too many.
	epoch1900 = time.Date(1899, 12, 30, 0, 0, 0, 0, time.UTC)
	march1900 = time.Date(1900, 3, 1, 0, 0, 0, 0, time.UTC)
	epoch1904 = time.Date(1904, 1, 1, 0, 0, 0, 0, time.UTC)
)

// value returns the text of a cell with the given type and style attributes, unless it is a shared string.
func (w *workbook) value(stored []byte, kind, style string) []byte {
	if w.former {
		if text := formerValue(stored, kind, w.meaningOf(style)); text != nil {
			return text
		}
	}
	switch kind {
	case "b":
		if truth, err := strconv.ParseBool(string(bytes.TrimSpace(stored))); err == nil {
			return []byte(strings.ToUpper(strconv.FormatBool(truth)))
		}
	case "d":
		return isoDate(stored)
	case "", "n":
		return w.number(stored, w.meaningOf(style))
	}
	return stored
}

func (w *workbook) number(stored []byte, m meaning) []byte {
	trimmed := bytes.TrimSpace(stored)
	if m == plainNumber && !bytes.ContainsAny(trimmed, ".eE") {
		if text := integer(trimmed); text != nil {
			return text
		}
	}
	x, err := strconv.ParseFloat(string(trimmed), 64)
	const year10000 = 2958466
	switch {
	case err != nil:
		return stored
	case m == date && x >= 0 && x < year10000:
		return serialDate(x, w.from1904)
	case m == elapsed && x >= 0 && x < 1: // it equals that time of day
		return serialDate(x, false)
	}
	return float(x)
}

// integer drops a needless sign and zeros, and keeps all other digits, as there may be
// too many for a float. It returns nil for what is no integer.
func integer(stored []byte) []byte {
	digits, negative := bytes.CutPrefix(stored, []byte("-"))
	if !negative {
		digits = bytes.TrimPrefix(digits, []byte("+"))
	}
	if len(digits) == 0 || bytes.ContainsFunc(digits, func(r rune) bool { return r < '0' || r > '9' }) {
		return nil
	}
	switch significant := bytes.TrimLeft(digits, "0"); {
	case len(significant) == 0:
		return digits[:1]
	case !negative:
		return significant
	case len(significant) < len(digits):
		return append([]byte("-"), significant...)
	}
	return stored
}

func float(x float64) []byte { return encode.AppendFloat(nil, x, 64) }

// serialDate writes a count of days. One before March 1900 stays a number, as spreadsheets disagree on its date.
func serialDate(serial float64, from1904 bool) []byte {
	epoch := epoch1900
	if from1904 {
		epoch = epoch1904
	}
	days, fraction := math.Modf(serial)
	switch t := rounded(epoch.AddDate(0, 0, int(days)).Add(time.Duration(fraction * float64(day)))); {
	case t.Sub(epoch) < day:
		return t.AppendFormat(nil, clockLayout)
	case !from1904 && days <= 60:
		return float(serial)
	default:
		return moment(t)
	}
}

// isoLayouts are the forms of ISO 8601 that programs write. Seconds may have a fraction.
var isoLayouts = []string{"2006-01-02T15:04:05", time.RFC3339, time.DateOnly, "2006-01-02Z07:00", "2006-01-02T15:04", "2006-01-02T15:04Z07:00", time.DateTime}

// isoDate gives a date or a time in ISO 8601 the text that its count of days would get.
func isoDate(stored []byte) []byte {
	text := strings.TrimPrefix(string(bytes.TrimSpace(stored)), "T")
	dayZero := epoch1900.Add(day) // on which Excel puts a bare time
	if len(text) > 2 && text[2] == ':' {
		text = dayZero.Format(time.DateOnly) + "T" + text
	}
	for _, layout := range isoLayouts {
		t, err := time.Parse(layout, text)
		if err != nil {
			continue
		}
		switch t = t.UTC().Round(time.Microsecond); {
		case t.Before(dayZero) || !t.Before(march1900):
			return moment(t)
		case t.Sub(dayZero) < day:
			return t.AppendFormat(nil, clockLayout)
		default:
			return float(float64(t.Sub(dayZero)) / float64(day))
		}
	}
	return stored
}

// rounded keeps microseconds, about all that a float of days holds.
func rounded(t time.Time) time.Time {
	if t.Round(10*time.Microsecond).Nanosecond()%int(time.Millisecond) == 0 {
		return t.Round(time.Millisecond) // Excel's own precision, less the noise of its float
	}
	return t.Round(time.Microsecond)
}

func moment(t time.Time) []byte {
	if t.Equal(t.Truncate(day)) {
		return t.AppendFormat(nil, time.DateOnly)
	}
	return t.AppendFormat(nil, time.DateOnly+" "+clockLayout)
}
