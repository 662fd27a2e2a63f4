package encode_test

import (
	"reflect"
	"testing"

	"hitucc/encode"
)

func TestTwinsAmongColumnsThatStartAlike(t *testing.T) {
	rows := make([][]string, 5000)
	for row := range rows {
		rows[row] = make([]string, 7)
	}
	for position, row := range []int{4997, 4998, 4999, 4998, 4997, 4999, 4996} {
		rows[row][position] = "x"
	}
	got := encode.FromRecords([]string{"a", "b", "c", "d", "e", "f", "g"}, rows).Fold(encode.Choice{}, 1).Twins
	if want := [][]int{{0, 4}, {1, 3}, {2, 5}, {6}}; !reflect.DeepEqual(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}
