package judge

import (
	"bytes"
	"fmt"
	"sync"
)

// transcriptKept is how much is kept of the start, and again of the end.
const transcriptKept = 8 << 10

// The marks of a transcript's lines, as in a Kattis .interaction file.
const (
	toSolution   = '<'
	fromSolution = '>'
	remark       = '#'
)

// transcript keeps the start and the end of what passes between a solution and its judge. It is safe for concurrent use.
type transcript struct {
	mutex      sync.Mutex
	start, end []byte
	dropped    int
	speaker    byte // of the line that is open; 0 between lines
}

func (t *transcript) add(speaker byte, text []byte) {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	for line := range bytes.Lines(text) {
		if t.speaker != speaker {
			if t.speaker != 0 {
				t.keep([]byte("\n"))
			}
			t.keep([]byte{speaker, ' '})
		}
		t.keep(line)
		t.speaker = speaker
		if line[len(line)-1] == '\n' {
			t.speaker = 0
		}
	}
}

func (t *transcript) remark(format string, args ...any) {
	t.add(remark, fmt.Appendf(nil, format+"\n", args...))
}

func (t *transcript) keep(text []byte) {
	room := min(len(text), transcriptKept-len(t.start))
	t.start, t.end = append(t.start, text[:room]...), append(t.end, text[room:]...)
	if len(t.end) > 2*transcriptKept {
		t.trim()
	}
}

func (t *transcript) trim() {
	if excess := len(t.end) - transcriptKept; excess > 0 {
		t.end, t.dropped = t.end[:copy(t.end, t.end[excess:])], t.dropped+excess
	}
}

func (t *transcript) bytes() []byte {
	t.trim()
	if t.dropped == 0 {
		return append(t.start, t.end...)
	}
	// Whole lines read better, unless they are very long.
	start, end := t.start, t.end
	if at := bytes.LastIndexByte(start, '\n'); at > len(start)/2 {
		start = start[:at]
	}
	if at := bytes.IndexByte(end, '\n'); at >= 0 && at < len(end)/2 {
		end = end[at+1:]
	}
	return fmt.Appendf(nil, "%s\n%c … about %d bytes are left out\n%s", start, remark, t.dropped, end)
}
