package output

import "testing"

func TestInertField(t *testing.T) {
	for _, formula := range []string{"=1+1", "+49 30", "-2+3", "-", "@SUM(A1)", " =1", "\t1", "\r1", "＝1", "-1.2.3", "-Inf"} {
		if got := InertField(formula); got != "'"+formula {
			t.Errorf("%q became %q", formula, got)
		}
	}
	for _, text := range []string{"", "a=1", "-7", "-0.25", "12", " x", "a,=1", "a;b", "1;-2; x", "to do:\n- milk\n- eggs", "030 1;+49 30 2", "a;-;@b"} {
		if got := InertField(text); got != text {
			t.Errorf("%q became %q", text, got)
		}
	}
	for field, want := range map[string]string{
		"a;=1;b": "a;'=1;b", "+1; +F(2)": "'+1;' +F(2)", "a\t@b|c": "a\t'@b|c", "a;-[b]c!d": "a;'-[b]c!d", `a;"=1`: `a;'"=1`, "\n=1": "'\n'=1",
	} {
		if got := InertField(field); got != want {
			t.Errorf("%q became %q, want %q", field, got, want)
		}
	}
}
