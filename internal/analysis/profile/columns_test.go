package profile

import (
	"fmt"
	"strings"
	"testing"
	"unicode/utf8"

	"hitucc/encode"
)

// columnOf describes values that are separated by bars. The empty one is null.
func columnOf(values string) Column {
	b, rows := encode.NewColumnBuilder(0), 0
	for value := range strings.SplitSeq(values, "|") {
		if rows++; value == "" {
			b.AddNull()
		} else {
			b.Add([]byte(value))
		}
	}
	return describe(&encode.Table{Names: []string{"c"}, Rows: rows}, new(b.Column()))
}

func TestNullIsTypicalOnlyInMostRows(t *testing.T) {
	for values, want := range map[string]uint32{"a|b|b": 1, "a|b|b|a": 0, "||a|b|c": 1, "a|b||": 0, "a|||": 1, "|": 0} {
		if got := columnOf(values).typicalCode; got != want {
			t.Errorf("%s: got code %d, want %d", values, got, want)
		}
	}
}

func TestKinds(t *testing.T) {
	for values, want := range map[string]string{
		"|":                                    "empty",
		"True|false||T":                        "boolean",
		"9|10|-3|-20||0":                       "integer -20 10",
		"99999999999999999999|5":               "integer 5 99999999999999999999",
		"02134|94110":                          "digits",
		"1|2.5|-1e3|.5":                        "decimal -1e3 2.5",
		"1|2|3|4|5|NA":                         `integer but for "NA" 1 5`,
		"1|2|3|4|5|6.5":                        "decimal 1 6.5",
		"1|NA":                                 "text",
		"1|2|3|4|5|NA|?":                       "text",
		"2024-02-01|2023-12-31":                "date 2023-12-31 2024-02-01",
		"2024-13-01":                           "text",
		"2024-02-01T10:00:00Z|2024-02-01":      "timestamp 2024-02-01 2024-02-01T10:00:00Z",
		"23:59|07:00:01":                       "time 07:00:01 23:59",
		"123e4567-e89b-12d3-a456-426614174000": "uuid",
		"-|\xff":                               "text",
	} {
		c := columnOf(values)
		kind := string(c.Kind)
		if c.Except != "" {
			kind += fmt.Sprintf(" but for %q", c.Except)
		}
		if got := strings.TrimSpace(kind + " " + c.Min + " " + c.Max); got != want {
			t.Errorf("%q: %s, want %s", values, got, want)
		}
	}
}

func TestNullsAndCommonestValues(t *testing.T) {
	c := columnOf("g||f|e||d|c|b|z|z||a|y|y|y|")
	if got, want := fmt.Sprint(c.Nulls, c.Distinct, c.Commonest), "4 10 [{y 3} {z 2} {a 1} {b 1} {c 1}]"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
	if long := columnOf("x" + strings.Repeat("é", 500)).Commonest[0].Text; len(long) > 130 || !utf8.ValidString(long) || !strings.HasSuffix(long, "é…") {
		t.Errorf("a long value became %q", long)
	}
}
