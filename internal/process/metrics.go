package process

import (
	"bytes"
	"io"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"pzl/internal/text/safetext"
	"pzl/store/model"
)

const (
	metricMark     = "[DATA]"
	maxMetrics     = 100
	maxMetricName  = 64
	maxMetricValue = 100
	maxMetricLine  = 1 << 10 // leaves room for padding
)

// metricScanner gathers lines such as "[DATA] steps = 7" from what is written to it.
type metricScanner struct {
	line  []byte // the start of one that has not ended yet
	found model.Vars
}

func (s *metricScanner) Write(p []byte) (int, error) {
	rest := p
	for len(rest) > 0 {
		if len(s.line) == 0 {
			rest = fromLineOfInterest(rest)
		}
		piece, after, ended := bytes.Cut(rest, []byte("\n"))
		s.line, rest = append(s.line, piece[:min(len(piece), maxMetricLine-len(s.line))]...), after
		if ended {
			s.endLine()
		}
	}
	return len(p), nil
}

// fromLineOfInterest skips, all at once, the whole lines that have no mark.
func fromLineOfInterest(text []byte) []byte {
	before, _, _ := bytes.Cut(text, []byte(metricMark))
	return text[bytes.LastIndexByte(before, '\n')+1:]
}

func (s *metricScanner) endLine() {
	v, ok := parseMetric(string(s.line))
	s.line = s.line[:0]
	if !ok {
		return
	}
	if at := slices.IndexFunc(s.found, func(known model.Var) bool { return known.Name == v.Name }); at >= 0 {
		s.found[at] = v
	} else if len(s.found) < maxMetrics {
		s.found = append(s.found, v)
	}
}

// finish takes in a last line that has no line break.
func (s *metricScanner) finish() model.Vars {
	s.endLine()
	return s.found
}

func parseMetric(line string) (v model.Var, ok bool) {
	rest, marked := strings.CutPrefix(strings.TrimSpace(line), metricMark)
	if !marked {
		return v, false
	}
	name, value, _ := strings.Cut(rest, "=")
	v = model.Var{Name: strings.TrimSpace(name), Value: safetext.Line(strings.TrimSpace(value))}
	if len(v.Value) > maxMetricValue {
		v.Value = strings.ToValidUTF8(v.Value[:maxMetricValue], "") + "…" // or a cut number would pass for another
	}
	unfit := func(r rune) bool { return r == ' ' || r == utf8.RuneError || !unicode.IsPrint(r) }
	return v, v.Name != "" && v.Value != "" && len(v.Name) <= maxMetricName && !strings.ContainsFunc(v.Name, unfit)
}

// MetricsIn reads the metrics in what a program has printed. Those of its stderr are in its Outcome already.
func MetricsIn(output model.Content) (model.Vars, error) {
	file, err := output.Open()
	if err != nil {
		return nil, err
	}
	defer file.Close()
	var s metricScanner
	_, err = io.Copy(&s, file)
	return s.finish(), err
}

// WithoutMetrics drops the lines that are metrics.
func WithoutMetrics(text string) string {
	if !strings.Contains(text, metricMark) {
		return text
	}
	var rest strings.Builder
	for line := range strings.Lines(text) {
		if _, isMetric := parseMetric(line); !isMetric {
			rest.WriteString(line)
		}
	}
	return rest.String()
}

// MergeMetrics lays later metrics over earlier ones, and changes neither. If there are too many, earlier ones give way.
func MergeMetrics(earlier, later model.Vars) model.Vars {
	merged := earlier
	for _, v := range later {
		merged = merged.With(v) // which makes a copy
	}
	for i := len(earlier) - 1; i >= 0 && len(later) > 0 && len(merged) > maxMetrics; i-- {
		if _, renewed := later.Get(merged[i].Name); !renewed {
			merged = slices.Delete(merged, i, i+1)
		}
	}
	return merged
}
