package lines

import (
	"errors"
	"io"
	"strings"
	"testing"
	"testing/iotest"

	"pzl/store/model"
)

func TestLines(t *testing.T) {
	lines := NewReader("f", strings.NewReader("a \r\n\r\nb"))
	for i, want := range []string{"a ", "", "b"} {
		if got, ok := lines.Next(); !ok || string(got) != want || lines.Line() != int64(i+1) {
			t.Fatalf("line %d is %q, want line %d to be %q", lines.Line(), got, i+1, want)
		}
	}
	if _, ok := lines.Next(); ok || lines.Err() != nil {
		t.Errorf("no clean end: %v", lines.Err())
	}
}

func TestLineLimit(t *testing.T) {
	longest := strings.Repeat("x", MaxLength)
	lines := NewReader("f", strings.NewReader(longest+"\n"+longest+"x\n"))
	if line, _ := lines.Next(); len(line) != MaxLength {
		t.Fatalf("read %d bytes of the longest line: %v", len(line), lines.Err())
	}
	if _, ok := lines.Next(); ok || !model.IsInput(lines.Err()) || !strings.HasPrefix(lines.Err().Error(), "f:2: ") {
		t.Errorf("a line too long gave %v", lines.Err())
	}
}

func TestReadFailureIsNotTheEnd(t *testing.T) {
	lines := NewReader("f", iotest.ErrReader(io.ErrClosedPipe))
	if _, ok := lines.Next(); ok || !errors.Is(lines.Err(), io.ErrClosedPipe) {
		t.Errorf("got %v", lines.Err())
	}
}
