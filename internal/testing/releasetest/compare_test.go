package releasetest

// An answer must have the kept status, files and bytes, with these exceptions:
//
//   - A JSON object may gain members, and JSON may be spaced otherwise. The kept
//     members must keep their order, and their values the bytes, escapes included.
//   - The program's version, reasons, confidences and the measurements of --stats
//     may have any value of the same type. Text may word reasons otherwise too.
//   - The SQL and dbt of schema and split may give other advice in their comments.
//   - Replay may say that the result is from another release.

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"testing"
)

// compare returns the ways in which an answer breaks the promise of the kept one.
func compare(kept, got step) error {
	if got.status != kept.status {
		return fmt.Errorf("the status is %d, and was %d", got.status, kept.status)
	}
	names := slices.Sorted(maps.Keys(kept.files))
	if now := slices.Sorted(maps.Keys(got.files)); !slices.Equal(now, names) {
		return fmt.Errorf("the files that it changed are %q, and were %q", now, names)
	}
	err := compareOutput(kept.command, "standard output", kept.stdout, got.stdout)
	for _, name := range names {
		err = errors.Join(err, compareOutput(kept.command, name, kept.files[name], got.files[name]))
	}
	return err
}

func compareOutput(command, name, kept, got string) error {
	if strings.HasPrefix(kept, "{\n") {
		return compareJSON(name, kept, got, strings.Contains(kept, `"cpu_seconds"`))
	}
	was, is := strings.SplitAfter(withoutWording(command, kept), "\n"), strings.SplitAfter(withoutWording(command, got), "\n")
	// The last item of each has no line end, so a difference in length shows in the loop.
	for i := range min(len(was), len(is)) {
		place := fmt.Sprintf("%s, line %d", name, i+1)
		if strings.HasPrefix(was[i], "{") && json.Valid([]byte(was[i])) && strings.HasSuffix(is[i], "\n") {
			if err := compareJSON(place, was[i], is[i], false); err != nil {
				return err
			}
		} else if is[i] != was[i] {
			return fmt.Errorf("%s is %q, and was %q", place, is[i], was[i])
		}
	}
	return nil
}

var (
	// reasons follow a key's last tab, or are a comment in dbt or SQL. A comment
	// that holds a statement is a near-key, and stays.
	reasons = regexp.MustCompile(`(?m)\t[^\t\n]+$|^ *(#|--) [^"\n]+$`)
	// recommended is the part of a profile whose lines end in reasons.
	recommended  = regexp.MustCompile(`(?m)^Recommended keys?\n(.+\n)+`)
	afterKey     = regexp.MustCompile(`(?m)^(  \S.*?)  .*$`)
	otherRelease = regexp.MustCompile(`(?m)^version differs: .*\n`)
	sameAnswer   = regexp.MustCompile(`^the (keys|dependencies) are the same\n$`)
	// afterRecommended is the reasons in the report of an update.
	afterRecommended = regexp.MustCompile(`(?m)^(recommended key: .*)\t.*$`)
	// evidence is a confidence and its reasons in the text of a schema, or the line that explains them.
	evidence = regexp.MustCompile(`(?m)^( {6}\d\.\d\d |Below each key ).*$`)
	// advice is a comment in SQL or dbt that quotes no name.
	advice = regexp.MustCompile("(?m)^(#|--) [^\"`\n]+\n")
)

// withoutWording takes from text what a later release may word otherwise.
func withoutWording(command, text string) string {
	switch {
	case strings.HasPrefix(command, "hitucc profile "):
		return recommended.ReplaceAllStringFunc(text, func(part string) string { return afterKey.ReplaceAllString(part, "$1 «reasons»") })
	case strings.HasPrefix(command, "hitucc replay ") && otherRelease.MatchString(text):
		return sameAnswer.ReplaceAllString(otherRelease.ReplaceAllString(text, ""), "identical: the same input, version and $1\n")
	case strings.HasPrefix(command, "hitucc update "):
		return afterRecommended.ReplaceAllString(text, "$1 «reasons»")
	case strings.HasPrefix(command, "hitucc schema "), strings.HasPrefix(command, "hitucc split "):
		return evidence.ReplaceAllString(advice.ReplaceAllString(text, ""), "«evidence»")
	case strings.Contains(command, " --top "):
		return reasons.ReplaceAllString(text, "«reasons»")
	}
	return text
}

// compareJSON compares two values. If they are measured, they need only have
// the same members and types.
func compareJSON(place, kept, got string, measured bool) error {
	kept, got = strings.TrimSpace(kept), strings.TrimSpace(got)
	differs := fmt.Errorf("%s is %.300s, and was %.300s", place, got, kept)
	if !json.Valid([]byte(got)) || jsonType(got) != jsonType(kept) {
		return differs
	}
	if kept[0] != '{' && kept[0] != '[' {
		if got != kept && !measured {
			return differs
		}
		return nil
	}
	was, is := members(kept), members(got)
	if kept[0] == '[' && len(is) != len(was) {
		return differs
	}
	for _, old := range was {
		at := slices.IndexFunc(is, func(m member) bool { return m.name == old.name })
		if at < 0 {
			return fmt.Errorf("%s.%s is missing or out of order", place, old.name)
		}
		value := is[at].value
		is = is[at+1:]
		if slices.Contains([]string{"program_version", "reasons", "confidence"}, old.name) && jsonType(value) == jsonType(old.value) {
			continue
		}
		if err := compareJSON(place+"."+old.name, old.value, value, measured && old.name != "version"); err != nil {
			return err
		}
	}
	return nil
}

// jsonType returns a byte that is the same for all values of one type.
func jsonType(value string) byte {
	switch first := value[0]; first {
	case '{', '[', '"', 'n':
		return first
	case 't', 'f':
		return 't'
	}
	return '0'
}

// A member is part of an object, or of an array, where its name is its index.
type member struct{ name, value string }

func members(value string) (all []member) {
	decoder := json.NewDecoder(strings.NewReader(value))
	for isObject := must(decoder.Token()) == json.Delim('{'); decoder.More(); {
		name := fmt.Sprint(len(all))
		if isObject {
			name = must(decoder.Token()).(string)
		}
		var raw json.RawMessage
		must(0, decoder.Decode(&raw))
		all = append(all, member{name, string(raw)})
	}
	return all
}

func TestCompareAllowsOnlyWhatIsNoPromise(t *testing.T) {
	const document, stats = "{\n" + `"a": 1, "b": ["<"], "program_version": "1"}`, "{\n" + `"version": 1, "cpu_seconds": 2}`
	for _, c := range []struct {
		command, kept, got string
		allowed            bool
	}{
		{"", "a\nb\n", "a\nb\n", true},
		{"", "a\nb\n", "a\n", false},
		{"", "a\n", "a\nb\n", false},
		{"", "a\n", "a", false},
		{"", "a\t1\n", "a\t2\n", false},
		{"", document, `{"a":1,"new":0,"b":["<"],"program_version":"2"}`, true},
		{"", document, `{"b":["<"],"a":1,"program_version":"1"}`, false},
		{"", document, `{"a":2,"b":["<"],"program_version":"1"}`, false},
		{"", document, `{"a":1,"b":["\u003c"],"program_version":"1"}`, false},
		{"", document, `{"a":1,"b":["<",""],"program_version":"1"}`, false},
		{"", document, `{"a":1,"b":["<"]}`, false},
		{"", document, "", false},
		{"", stats, `{"version":1,"cpu_seconds":3}`, true},
		{"", stats, `{"version":2,"cpu_seconds":2}`, false},
		{"", stats, `{"version":1,"cpu_seconds":"2"}`, false},
		{"", "{\"a\":1}\n", "{\"a\":1,\"b\":2}\n", true},
		{"", "{\"a\":1}\n", "{\n\"a\":1}\n", false},
		{"hitucc --top 1", "a\t1\tshort\n", "a\t1\tbrief\n", true},
		{"hitucc --top 1", "a\t1\tshort\n", "a\t2\tshort\n", false},
		{"hitucc --top 1", "-- short\n-- CREATE \"a\"\n", "-- brief\n-- CREATE \"a\"\n", true},
		{"hitucc --top 1", "-- short\n-- CREATE \"a\"\n", "-- short\n-- CREATE \"b\"\n", false},
		{"hitucc profile t", "Recommended keys\n  a  short\n", "Recommended keys\n  a  brief\n", true},
		{"hitucc profile t", "Recommended keys\n  a  short\n", "Recommended keys\n  b  short\n", false},
		{"hitucc replay r", "identical: the same input, version and keys\n", "version differs: 1, 2\nthe keys are the same\n", true},
		{"hitucc replay r", "identical: the same input, version and keys\n", "version differs: 1, 2\nkeys differ\n", false},
		{"hitucc replay r", "identical: the same input, version and dependencies\n", "version differs: 1, 2\nthe dependencies are the same\n", true},
		{"hitucc replay r", "identical: the same input, version and dependencies\n", "version differs: 1, 2\nthe keys are the same\n", false},
		{"hitucc update t", "recommended key: a\tshort\n", "recommended key: a\tbrief\n", true},
		{"hitucc update t", "recommended key: a\tshort\n", "recommended key: b\tshort\n", false},
		{"hitucc update t", "lost\ta\treplaced by b\n", "lost\ta\treplaced by c\n", false},
		{"hitucc schema d", "  primary key  a\n      0.80 short\n", "  primary key  a\n      0.95 brief\n", true},
		{"hitucc schema d", "  primary key  a\n      0.80 short\n", "  primary key  b\n      0.80 short\n", false},
		{"hitucc schema d", "  primary key  a\n      0.80 short\n", "  primary key  a\n", false},
		{"hitucc schema d", `{"confidence":0.8}` + "\n", `{"confidence":1}` + "\n", true},
		{"hitucc schema d", `{"confidence":0.8}` + "\n", `{"confidence":"high"}` + "\n", false},
		{"hitucc split t", "-- Load.\nCREATE \"a\"\n", "-- Run.\n-- Then load.\nCREATE \"a\"\n", true},
		{"hitucc split t", "-- Load.\nCREATE \"a\"\n", "-- Load.\nCREATE \"b\"\n", false},
		{"hitucc split t", "CREATE \"a\"\n", "-- Left out: \"b\"\nCREATE \"a\"\n", false},
	} {
		if err := compareOutput(c.command, "output", c.kept, c.got); (err == nil) != c.allowed {
			t.Errorf("%q in place of %q: allowed is %t, but got %v", c.got, c.kept, c.allowed, err)
		}
	}
}
