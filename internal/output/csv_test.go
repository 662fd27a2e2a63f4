package output

import "testing"

func TestInert(t *testing.T) {
	for _, formula := range []string{"=1+1", "+49 30", "-2+3", "-", "@SUM(A1)", " =1", "\t1", "\r1", "\n=1", "＝1", "-1.2.3", "-Inf"} {
		if got := inert(formula); got != "'"+formula {
			t.Errorf("%q became %q", formula, got)
		}
	}
	for _, text := range []string{"", "a=1", "-7", "-0.25", "12", " x"} {
		if got := inert(text); got != text {
			t.Errorf("%q became %q", text, got)
		}
	}
}
