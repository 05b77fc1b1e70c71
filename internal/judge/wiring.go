package judge

import (
	"io"
	"os"
	"sync/atomic"
	"time"

	"pzl/internal/process"
)

// line carries one side's words to the other: straight through one pipe, or through pzl, which notes them.
// pzl keeps every end open, so that a side sees the end of its input only when pzl lets it, and never gets SIGPIPE.
type line struct {
	speaks, hears *os.File // the two programs' ends
	in, out       *os.File // pzl's, in a relayed line
	drained       chan struct{}
}

// newLine relays unless note is nil.
func newLine(note func([]byte)) (l *line, err error) {
	l = &line{drained: make(chan struct{})}
	l.hears, l.speaks, err = process.Pipe()
	if err == nil && note != nil {
		l.in = l.hears
		l.hears, l.out, err = process.Pipe()
	}
	if err != nil || note == nil {
		close(l.drained)
		return l, err
	}
	go func() {
		defer close(l.drained)
		buffer := make([]byte, 64<<10)
		for {
			n, err := l.in.Read(buffer)
			if err != nil {
				return
			}
			note(buffer[:n])
			_, _ = l.out.Write(buffer[:n]) // it fails only once the listener has gone, and then the rest is just noted
		}
	}()
	return l, nil
}

// straightLine is a pipe that another has made. An end that pzl does not have is nil.
func straightLine(speaks, hears *os.File) *line {
	l := &line{speaks: speaks, hears: hears, drained: make(chan struct{})}
	close(l.drained)
	return l
}

// speakerEnded lets a relay come to the end of what was said. The listener learns nothing yet.
func (l *line) speakerEnded() {
	if l.in != nil {
		_ = l.speaks.Close()
	}
}

// hangUp gives the listener the end of its input, after all that was said.
func (l *line) hangUp() {
	_ = l.speaks.Close()
	go func() {
		<-l.drained
		_ = l.out.Close() // it is nil in a straight line
	}()
}

// listenerEnded keeps the speaker from blocking on a full pipe.
func (l *line) listenerEnded() {
	go func() { _, _ = io.Copy(io.Discard, l.hears) }()
}

// close returns once all that was said has been noted. Both programs must have ended.
func (l *line) close() {
	_, _ = l.speaks.Close(), l.out.Close()
	<-l.drained
	_, _ = l.in.Close(), l.hears.Close()
}

// A relay about doubles the cost of a message. That matters only where many come in quick succession.
const (
	chattyMessages = 2000
	chattyWithin   = 400 * time.Millisecond
	// After this long, starting again would cost more than the relay does.
	chattyBefore = time.Second
)

// chatMeter tells when an exchange is better started again over straight lines.
type chatMeter struct {
	began      time.Time
	messages   atomic.Int64
	blockBegan atomic.Int64 // nanoseconds since began
}

func (m *chatMeter) isChatty() bool {
	switch m.messages.Add(1) % chattyMessages {
	case 1:
		m.blockBegan.Store(int64(time.Since(m.began)))
	case 0:
		now := time.Since(m.began)
		return now < chattyBefore && now-time.Duration(m.blockBegan.Load()) < chattyWithin
	}
	return false
}
