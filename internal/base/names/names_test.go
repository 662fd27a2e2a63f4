package names

import (
	"slices"
	"strings"
	"testing"

	"hitucc/internal/base/fault"
)

func TestDistinct(t *testing.T) {
	for raw, want := range map[string]string{
		"a|b":         "a|b",
		"a|a|a":       "a|a_2|a_3",
		"a|a|a_2":     "a|a_3|a_2",
		"|x| ":        "column_0|x|column_2",
		"|column_0":   "column_0_2|column_0",
		"Name|name||": "Name|name|column_2|column_3",
	} {
		if got := strings.Join(Distinct(strings.Split(raw, "|")), "|"); got != want {
			t.Errorf("Distinct(%s) = %s, want %s", raw, got, want)
		}
	}
}

func TestResolve(t *testing.T) {
	all := []string{"customer_id", "Zip", "ZIP", "0", " Größe ", "two\nlines"}
	for given, want := range map[string][]int{
		"CUSTOMER_ID, ZIP": {0, 2},
		"2,1,Zip":          {2, 1},
		"0":                {3},
		"größe":            {4},
		`two\nlines`:       {5},
		"":                 {},
		Record(all):        {0, 1, 2, 3, 4, 5},
	} {
		list, err := List(given)
		if err != nil {
			t.Fatal(err)
		}
		if got, err := Resolve(all, list); err != nil || !slices.Equal(got, want) {
			t.Errorf("Resolve(%s) = %v, %v; want %v", given, got, err, want)
		}
	}
	for given, want := range map[string]string{
		"zip":        `any of the columns "Zip", "ZIP"`,
		"custmer_id": `did you mean "customer_id"?`,
		"6":          "from 0 to 5",
		"qqq":        `the columns are "customer_id", "Zip"`,
	} {
		_, err := Resolve(all, []string{given})
		if fault.Status(err) != fault.BadInput || !strings.Contains(err.Error(), want) {
			t.Errorf("Resolve(%s) fails with %v, want %s", given, err, want)
		}
	}
}

func TestListRefusesWhatIsNotOneRecord(t *testing.T) {
	for _, record := range []string{`a,"b`, "a\nb", `3" nail`} {
		if _, err := List(record); fault.Status(err) != fault.BadInput {
			t.Errorf("List(%q) fails with %v", record, err)
		}
	}
}

func TestRecord(t *testing.T) {
	got := Record([]string{"é", "a,b", `3"`, " x", "\x1b[2J\u009b\u202e\xe9\t"})
	if want := `é,"a,b","3"""," x",\x1b[2J\u009b\u202e\xe9\t`; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}
