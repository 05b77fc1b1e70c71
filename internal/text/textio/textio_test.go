package textio_test

import (
	"bytes"
	"io"
	"strings"
	"testing"
	"testing/iotest"

	"pzl/internal/text/textio"
)

var spellings = []struct{ name, saved, want string }{
	{"empty", "", ""},
	{"one byte", "7", "7"},
	{"plain", "1 2\n3\t4", "1 2\n3\t4"},
	{"line breaks", "a\r\nb\rc\r\rd\r\r\ne\r", "a\nb\nc\n\nd\ne\n"},
	{"BOM", "\ufeff1\n", "1\n"},
	{"joined files", "\ufeff1\r\n\ufeff2\ufeff3", "1\n2\n3"},
	{"UTF-16 LE", "\xff\xfe1\x00\xa0\x002\x00\r\x00\n\x00\xff\xfe3\x00\x1a\x00", "1 2\n3"},
	{"UTF-16 BE", "\xfe\xff\x001\x00\r\x00\n\x00\xe0", "1\nà"},
	{"no-break spaces", "1\u00a02\xa03\u202f4", "1 2 3 4"},
	{"letters that hold byte A0", "à †", "à †"},
	{"Latin-1 letters", "caf\xe9", "caf\xe9"},
	{"closing Ctrl-Z", "1\r\n\x1a\x1a\r\n", "1\n"},
	{"inner Ctrl-Z", "1\x1a\n2", "1\x1a\n2"},
	{"long", strings.Repeat("1\u00a02\r\n", 5000), strings.Repeat("1 2\n", 5000)},
}

func readAll(t *testing.T, r io.Reader) string {
	t.Helper()
	text, err := io.ReadAll(textio.NewReader(r))
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func TestReader(t *testing.T) {
	for _, s := range spellings {
		if got := readAll(t, strings.NewReader(s.saved)); got != s.want {
			t.Errorf("%s: got %q, want %q", s.name, got, s.want)
		}
	}
}

func FuzzReaderIgnoresChunking(f *testing.F) {
	for _, s := range spellings {
		f.Add([]byte(s.saved[:min(len(s.saved), 100)]))
	}
	f.Fuzz(func(t *testing.T, saved []byte) {
		whole := readAll(t, iotest.DataErrReader(bytes.NewReader(saved)))
		if byByte := readAll(t, iotest.OneByteReader(bytes.NewReader(saved))); whole != byByte {
			t.Errorf("%q at once, %q a byte at a time", whole, byByte)
		}
		if strings.Contains(whole, "\r") {
			t.Errorf("a CR is left in %q", whole)
		}
	})
}
