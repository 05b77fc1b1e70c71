package checker

import (
	"bytes"
	"math"
	"slices"
	"strconv"

	"pzl/engine"
	"pzl/internal/text/lazyregexp"
	"pzl/internal/text/safetext"
)

// slack is what testlib adds to every tolerance.
const slack = 1e-15

// stock holds testlib's stock checkers by name.
var stock = map[string]func(answer, output *scanner) engine.Judgement{
	"wcmp":   tokenRules{caseSensitive: true}.compare,
	"lcmp":   byLines.compare,
	"fcmp":   compareWholeLines,
	"ncmp":   integers(64).all,
	"uncmp":  compareUnordered,
	"icmp":   integers(32).first,
	"hcmp":   values{"an integer", hugeInteger.Match, bytes.Equal}.first,
	"yesno":  yesOrNo.first,
	"nyesno": yesOrNo.all,
	"rcmp4":  floats(1e-4, 1e-4).all,
	"rcmp6":  floats(1e-6, 1e-6).all,
	"rcmp9":  floats(1e-9, 1e-9).all,
	"dcmp":   floats(1e-6, 1e-6).first,
	"acmp":   floats(1.5e-6, 0).first,
	"rcmp":   floats(1.5e-6, 0).first,
	"rncmp":  floats(1.5e-5, 0).all,
}

// IsStock reports whether name, such as "rcmp6", is a stock testlib checker that pzl has built in.
func IsStock(name string) bool { return stock[name] != nil }

func compareStock(name string, answer, output *scanner) engine.Judgement {
	answer.readAsTestlib()
	output.readAsTestlib()
	return stock[name](answer, output)
}

const byteOrderMark = "\ufeff"

func (s *scanner) readAsTestlib() {
	s.space = testlibSpace
	if bytes.HasPrefix(s.peek(len(byteOrderMark)), []byte(byteOrderMark)) {
		s.skip(len(byteOrderMark))
	}
}

// values is a type of token that a stock checker reads.
type values struct {
	noun  string
	valid func(token []byte) bool
	match func(want, got []byte) bool // want is valid
}

// hugeInteger also matches a number so long that the scanner has hashed its end.
var hugeInteger = lazyregexp.New(`^(0$|-?[1-9]\d*$|-?[1-9]\d{1000})`)

var yesOrNo = values{"YES or NO", func(t []byte) bool { return equalFold(t, []byte("yes")) || equalFold(t, []byte("no")) }, equalFold}

// parseInteger takes only the one plain spelling: no 03, +3 or -0.
func parseInteger(token []byte, bits int) (int64, bool) {
	value, err := strconv.ParseInt(string(token), 10, bits)
	var spelled [20]byte
	return value, err == nil && bytes.Equal(token, strconv.AppendInt(spelled[:0], value, 10))
}

func integers(bits int) values {
	valid := func(token []byte) bool {
		_, ok := parseInteger(token, bits)
		return ok
	}
	return values{"a " + strconv.Itoa(bits) + "-bit integer", valid, bytes.Equal}
}

func floats(absolute, relative float64) values {
	valid := func(token []byte) bool {
		_, ok := parseFloat(token)
		return ok
	}
	return values{"a number", valid, func(want, got []byte) bool {
		a, _ := parseFloat(want)
		s, ok := parseFloat(got)
		return ok && math.Abs(s-a) <= max(absolute, relative*math.Abs(a))+slack
	}}
}

func (v values) all(answer, output *scanner) engine.Judgement {
	return v.compare(answer, output, false)
}
func (v values) first(answer, output *scanner) engine.Judgement {
	return v.compare(answer, output, true)
}

func (v values) compare(answer, output *scanner, onlyOne bool) engine.Judgement {
	for count := 1; ; count++ {
		var want []byte
		if !onlyOne || count == 1 {
			want = answer.token()
			if (onlyOne || len(want) > 0) && !v.valid(want) {
				return v.badAnswer(answer, want)
			}
		}
		got := output.token()
		if len(want) == 0 && len(got) == 0 {
			return accepted
		}
		if len(want) == 0 || !v.match(want, got) {
			return mismatch(output, count, want, got)
		}
	}
}

func (v values) badAnswer(answer *scanner, token []byte) engine.Judgement {
	return broken("line %d of the answer has %s where the checker needs %s", answer.line, safetext.Quote(token), v.noun)
}

func compareUnordered(answer, output *scanner) engine.Judgement {
	var want, got []int64
	for token := answer.token(); len(token) > 0; token = answer.token() {
		value, ok := parseInteger(token, 64)
		if !ok {
			return integers(64).badAnswer(answer, token)
		}
		want = append(want, value)
	}
	for token := output.token(); len(token) > 0; token = output.token() {
		value, ok := parseInteger(token, 64)
		if !ok {
			return wrong("line %d: expected an integer, found %s", output.line, safetext.Quote(token))
		}
		got = append(got, value)
		if len(got) > len(want) {
			return wrong("expected %d integers, found more", len(want))
		}
	}
	if len(got) < len(want) {
		return wrong("expected %d integers, found %d", len(want), len(got))
	}
	slices.Sort(want)
	slices.Sort(got)
	for i := range want {
		if want[i] != got[i] {
			return wrong("in ascending order, integer %d: expected %d, found %d", i+1, want[i], got[i])
		}
	}
	return accepted
}

func compareWholeLines(answer, output *scanner) engine.Judgement {
	for line := 1; !answer.atEnd(); line++ {
		if want, got := answer.wholeLine(), output.wholeLine(); !bytes.Equal(want, got) {
			wanted, found := quoteDifference(want, got)
			return wrong("line %d: expected %s, found %s", line, wanted, found)
		}
	}
	if extra := output.token(); len(extra) > 0 {
		return mismatch(output, 0, nil, extra)
	}
	return accepted
}
