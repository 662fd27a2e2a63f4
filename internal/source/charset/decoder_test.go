package charset

import (
	"bytes"
	"io"
	"math/rand/v2"
	"strings"
	"testing"
	"testing/iotest"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/transform"
)

// singleByte and multiByte are all encodings of the WHATWG standard but UTF-8. The second
// has the number of codes that the standard gives to a character that has another.
var (
	singleByte = strings.Fields(`ibm866 iso-8859-2 iso-8859-3 iso-8859-4 iso-8859-5 iso-8859-6 iso-8859-7 iso-8859-8 iso-8859-8-i
		iso-8859-10 iso-8859-13 iso-8859-14 iso-8859-15 iso-8859-16 koi8-r koi8-u macintosh windows-874 windows-1250 windows-1251
		windows-1252 windows-1253 windows-1254 windows-1255 windows-1256 windows-1257 windows-1258 x-mac-cyrillic x-user-defined`)
	multiByte = map[string]int{"gbk": 2, "gb18030": 2, "big5": 100, "euc-jp": 291, "shift_jis": 398, "euc-kr": 0, "utf-16le": 0, "utf-16be": 0, "iso-2022-jp": 291}
)

func named(t *testing.T, name string) encoding.Encoding {
	e, err := htmlindex.Get(name)
	if err != nil {
		t.Fatal(err)
	}
	return e
}

func decode(t *testing.T, d transform.Transformer, stored []byte) string {
	d.Reset()
	text := make([]byte, 6*len(stored)+3*longest)
	n, _, err := d.Transform(text, stored, true)
	if err != nil {
		t.Fatalf("%x: %v", stored, err)
	}
	return string(text[:n])
}

// everyCode returns all texts of one byte or two, and longer ones where the encoding has such characters.
func everyCode(name string) (codes [][]byte) {
	_, wide := multiByte[name]
	for a := range 256 {
		if name != "iso-2022-jp" {
			codes = append(codes, []byte{byte(a)})
		}
		for b := 0; wide && b < 256; b++ {
			a, b := byte(a), byte(b)
			switch {
			case name == "iso-2022-jp" && isGraphic(a) && isGraphic(b):
				codes = append(codes, []byte{escape, '$', 'B', a, b}, []byte{escape, '$', '(', 'D', a, b})
			case name == "iso-2022-jp":
			case strings.HasPrefix(name, "utf-16"):
				if codes = append(codes, []byte{a, b}); a&0xf8 == 0xd8 && b&0xf8 == 0xd8 {
					codes = append(codes, []byte{a, a, b, b})
				}
			case a >= 0x80:
				if codes = append(codes, []byte{a, b}); name == "euc-jp" {
					codes = append(codes, []byte{0x8f, a, b})
				} else if name == "gb18030" && b>>4 == 3 {
					codes = append(codes, []byte{a, b, 0x81, '0'}, []byte{0x82, b, a, '9'})
				}
			}
		}
	}
	return codes
}

func TestOnlyCodesOfOneCharacterBecomeEqual(t *testing.T) {
	names := singleByte
	for name := range multiByte {
		names = append(names, name)
	}
	for _, name := range names {
		d, library := NewDecoder(named(t, name)), named(t, name).NewDecoder()
		first, twice := map[string][]byte{}, 0
		for _, code := range everyCode(name) {
			got, plain := decode(t, d, code), decode(t, library, code)
			sound := !strings.ContainsRune(plain, utf8.RuneError) && (name != "gb18030" || !hasFalseQuad(code))
			if sound && got != plain {
				t.Fatalf("%s: %x is %+q, want %+q", name, code, got, plain)
			}
			switch other, seen := first[got]; {
			case !seen:
				first[got] = code
			case bytes.Equal(other, code):
			case sound && utf8.RuneCountInString(got) == 1:
				twice++
			default:
				t.Fatalf("%s: %x and %x are both %+q", name, other, code, got)
			}
		}
		if twice != multiByte[name] {
			t.Errorf("%s: %d codes repeat a character, want %d", name, twice, multiByte[name])
		}
	}
}

// Prepared tables store these texts, so they must never change.
func TestBytesThatAreNoCharacter(t *testing.T) {
	for _, c := range []struct{ name, stored, want string }{
		{"windows-1252", "\x81\x8d\x90\xe9", "\u0081\u008d\u0090é"},
		{"windows-1253", "\xaa", "\xed\xb2\xaa"},
		{"shift_jis", "\xf0\x40\xf0\x41", "\xed\xb3\xb0\xed\xb1\x80\xed\xb3\xb0\xed\xb1\x81"},
		{"shift_jis", "\x81,\x81\"\x81\n", "\xed\xb2\x81,\xed\xb2\x81\"\xed\xb2\x81\n"},
		{"utf-16be", "\xd8\x2c\x00,\xff\xfd", "\xed\xb3\x98\xed\xb0\xac,\uFFFD"},
		{"gb18030", "\x81;\x810", "\xed\xb2\x81;\xed\xb2\x810"},
		{"iso-2022-jp", "\\\x1b(J\\~\x1b(I1\x1b(B\xe9", "\\¥‾ｱ\xed\xb0\x9b\xed\xb3\xa9"},
	} {
		d := NewDecoder(named(t, c.name))
		if got := decode(t, d, []byte(c.stored)); got != c.want || !d.Doubtful {
			t.Errorf("%s: %q is %+q, want %+q", c.name, c.stored, got, c.want)
		}
	}
}

func TestTextDoesNotDependOnItsBuffers(t *testing.T) {
	pieces := strings.Split("a 0 ; , \n \x00 \x81 \x8f \xa1 \xb0 \xd8 \xdc \xf0 \xff \x1b \x1b$B \x1b$(D \x1b(B \x1b(I", " ")
	r := rand.New(rand.NewPCG(1, 2))
	for name := range multiByte {
		for range 100 {
			var stored []byte
			for range r.IntN(60) {
				stored = append(stored, pieces[r.IntN(len(pieces))]...)
			}
			want := decode(t, NewDecoder(named(t, name)), stored)
			got, err := io.ReadAll(transform.NewReader(iotest.OneByteReader(bytes.NewReader(stored)), NewDecoder(named(t, name))))
			if err != nil || string(got) != want {
				t.Fatalf("%s: %x is %+q a byte at a time, and %+q at once: %v", name, stored, got, want, err)
			}
			if !strings.HasPrefix(name, "utf-16") && strings.Count(want, "\n") != bytes.Count(stored, []byte("\n")) {
				t.Fatalf("%s: %x has lost a line end in %+q", name, stored, want)
			}
		}
	}
}
