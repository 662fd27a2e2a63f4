package recommend

import (
	"fmt"
	"math/rand/v2"
	"reflect"
	"regexp"
	"strings"
	"testing"
	"time"

	"hitucc/encode"
)

func TestBestIsTheFirstOfTopOrNothing(t *testing.T) {
	defer func(steps int) { freeSteps = steps }(freeSteps)
	var given, withheld int
	for seed := range uint64(200) {
		r := rand.New(rand.NewPCG(seed, 3))
		rows := make([][]string, 30)
		for i := range rows {
			for column := range 9 {
				rows[i] = append(rows[i], strings.TrimPrefix(fmt.Sprint(r.IntN(3+column)), "0"))
			}
			rows[i] = append(rows[i], "twin"+rows[i][8])
		}
		o := search(t, tableOf(rows, 10), encode.Choice{}, "")
		want := top(t, o, 1)
		freeSteps = r.IntN(100)
		if got := Best(o, time.Now().Add(time.Hour)); got == nil || !reflect.DeepEqual(*got, want[0]) {
			t.Fatalf("seed %d: with time to spare got %+v, want %+v", seed, got, want)
		}
		switch got := Best(o, time.Time{}); {
		case !o.Complete:
			t.Fatalf("seed %d: the outcome became incomplete", seed)
		case got == nil:
			withheld++
		case !reflect.DeepEqual(*got, want[0]):
			t.Fatalf("seed %d: past the deadline got %+v, want %+v", seed, got, want)
		default:
			given++
		}
		if o.Complete = false; Best(o, time.Now().Add(time.Hour)) != nil {
			t.Fatalf("seed %d: an incomplete outcome has a best key", seed)
		}
	}
	if given == 0 || withheld == 0 {
		t.Errorf("past the deadline %d were given and %d withheld; want some of each", given, withheld)
	}
}

func TestBestLeavesValuesPackedThatItHasNoTimeFor(t *testing.T) {
	table := tableOf([][]string{{"a", "x"}, {"b", "y"}}, 2)
	o := search(t, table, encode.Choice{}, "")
	unpacked := false
	for i, c := range table.Columns {
		table.Columns[i].Values = encode.Deferred(c.Values.Len(), 1<<40, func() *encode.Values { unpacked = true; return &c.Values })
	}
	if got := Best(o, time.Now().Add(time.Minute)); got != nil || unpacked || !o.Complete {
		t.Errorf("got %+v, unpacked %t, complete %t", got, unpacked, o.Complete)
	}
	if Best(o, time.Now().Add(24*time.Hour)) == nil || !unpacked {
		t.Error("with time to spare there is no best key")
	}
}

func TestReadNumberAgreesWithThePattern(t *testing.T) {
	pattern := regexp.MustCompile(`^([-+]?)(?:\d+(?:[.,](\d*))?|[.,](\d+))(?:[eE][-+]?\d{1,3})?$`)
	const alphabet = "000179-+.,eEx"
	r := rand.New(rand.NewPCG(4, 5))
	for range 100_000 {
		value := make([]byte, r.IntN(8))
		for i := range value {
			value[i] = alphabet[r.IntN(len(alphabet))]
		}
		parts := pattern.FindStringSubmatch(string(value))
		measured := parts != nil && (parts[1] == "-" || strings.Trim(parts[2]+parts[3], "0") != "")
		if isNumber, isMeasured := readNumber(string(value)); isNumber != (parts != nil) || isMeasured != measured {
			t.Fatalf("%q: got %t, %t", value, isNumber, isMeasured)
		}
	}
}
