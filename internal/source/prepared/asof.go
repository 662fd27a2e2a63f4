package prepared

import (
	"strconv"
	"strings"
	"time"

	"hitucc/internal/base/fault"
	"hitucc/internal/base/names"
	"hitucc/internal/base/option"
)

// TimeLayout shows a recorded time in full, so that AsOf finds that very version by it.
const TimeLayout = "2006-01-02T15:04:05.000Z07:00"

// AsOf returns the version with a number, or the last one recorded by a time,
// or for the empty text the latest.
func (f *File) AsOf(when string) (*Version, error) {
	latest := f.Latest()
	if when == "" {
		return latest, f.Whole()
	}
	if number, err := strconv.Atoi(when); err == nil {
		if number >= 1 && number <= latest.Number {
			return &f.Versions[number-1], nil
		}
		if err := f.Whole(); err != nil {
			return nil, err
		}
		return nil, fault.Inputf("%s has no version %d: versions count from 1, and its latest is %d; hitucc log lists them", f.name, number, latest.Number)
	}
	end, ok := endOf(when)
	if !ok {
		return nil, fault.Inputf("%s takes a version number, a date like 2026-03-31 or a time like 2026-03-31T18:00:00Z, not %s", option.AsOf, names.Quote(when))
	}
	if latest.Recorded.Before(end) {
		return latest, f.Whole()
	}
	for i := len(f.Versions) - 1; i >= 0; i-- {
		if f.Versions[i].Recorded.Before(end) {
			return &f.Versions[i], nil
		}
	}
	return nil, fault.Inputf("%s had no version by %s: its first was recorded at %s", f.name, when, f.Versions[0].Recorded.Format(TimeLayout))
}

// endOf returns the first instant after the day, minute, second or instant
// that a text names. Without an offset the text is in UTC.
func endOf(when string) (time.Time, bool) {
	when = strings.Replace(when, " ", "T", 1)
	second := time.Second
	if strings.ContainsAny(when, ".,") {
		second = time.Nanosecond
	}
	for layout, span := range map[string]time.Duration{
		time.DateOnly:            24 * time.Hour,
		"2006-01-02T15:04":       time.Minute,
		"2006-01-02T15:04Z07:00": time.Minute,
		"2006-01-02T15:04:05":    second,
		time.RFC3339:             second,
	} {
		if start, err := time.Parse(layout, when); err == nil {
			return start.Add(span), true
		}
	}
	return time.Time{}, false
}
