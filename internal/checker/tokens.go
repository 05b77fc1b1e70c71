package checker

import (
	"bytes"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"pzl/engine"
	"pzl/internal/text/safetext"
	"pzl/store/model"
)

const (
	flagCase     = "case_sensitive"
	flagSpace    = "space_change_sensitive"
	flagBoth     = "float_tolerance"
	flagAbsolute = "float_absolute_tolerance"
	flagRelative = "float_relative_tolerance"
)

var tokenFlags = []string{flagCase, flagSpace, flagBoth, flagAbsolute, flagRelative}

// tokenRules are the options of the Kattis default validator, and the one that makes it compare lines.
type tokenRules struct {
	caseSensitive, spaceSensitive, sameLines bool

	floats             bool
	absolute, relative float64
}

var byLines = tokenRules{caseSensitive: true, sameLines: true}

// rulesOf lays a file's flags over the set's, which have been validated.
func rulesOf(setFlags, fileFlags []string) tokenRules {
	rules, _ := tokenRules{}.with(setFlags)
	// File arguments that are not token flags were meant for a validator that the user has replaced.
	if extended, err := rules.with(fileFlags); err == nil {
		return extended
	}
	return rules
}

// with lays flags over the rules. One list may set each tolerance only once.
func (r tokenRules) with(flags []string) (tokenRules, error) {
	var hasAbsolute, hasRelative bool
	for ; len(flags) > 0; flags = flags[1:] {
		switch flag := flags[0]; flag {
		case flagCase:
			r.caseSensitive = true
		case flagSpace:
			r.spaceSensitive = true
		case flagBoth, flagAbsolute, flagRelative:
			flags = flags[1:]
			if len(flags) == 0 {
				return r, model.Inputf("%s needs a number after it, such as 1e-6", flag)
			}
			tolerance, ok := parseFloat([]byte(flags[0]))
			if !ok || tolerance < 0 {
				return r, model.Inputf("%s needs a number that is not negative, such as 1e-6; found %q", flag, flags[0])
			}
			if hasAbsolute && flag != flagRelative || hasRelative && flag != flagAbsolute {
				return r, model.Inputf("%s sets a tolerance that an earlier flag has set; give each only once", flag)
			}
			r.floats = true
			if flag != flagRelative {
				r.absolute, hasAbsolute = tolerance, true
			}
			if flag != flagAbsolute {
				r.relative, hasRelative = tolerance, true
			}
		default:
			return r, model.Unknown("token checker flag", flag, tokenFlags)
		}
	}
	return r, nil
}

// parseFloat reads a finite decimal number. ParseFloat alone would also take inf, nan, hex and underscores.
func parseFloat(token []byte) (float64, bool) {
	if slices.ContainsFunc(token, func(b byte) bool { return (b < '0' || b > '9') && strings.IndexByte("+-.eE", b) < 0 }) {
		return 0, false
	}
	value, err := strconv.ParseFloat(string(token), 64)
	return value, err == nil
}

func (r tokenRules) compare(answer, output *scanner) engine.Judgement {
	answer.fold, output.fold = !r.caseSensitive, !r.caseSensitive
	for count := 1; ; count++ {
		if r.spaceSensitive {
			line := output.line
			if want, got := answer.gap(), output.gap(); !bytes.Equal(want, got) {
				return wrong("line %d: expected the spacing %s, found %s", line, safetext.Quote(want), safetext.Quote(got))
			}
		}
		want, got := answer.token(), output.token()
		switch {
		case len(want) == 0 && len(got) == 0:
			return accepted
		case !r.match(want, got):
			return mismatch(output, count, want, got)
		case r.sameLines && answer.line != output.line:
			return wrong("line %d: found %s, which belongs on line %d", output.line, safetext.Quote(got), answer.line)
		}
	}
}

func (r tokenRules) match(want, got []byte) bool {
	if bytes.Equal(want, got) {
		return true
	}
	if r.floats {
		if a, isFloat := parseFloat(want); isFloat {
			s, ok := parseFloat(got)
			return ok && (math.Abs(s-a) <= r.absolute || math.Abs(s-a) <= r.relative*math.Abs(a))
		}
	}
	return !r.caseSensitive && equalFold(want, got)
}

// mismatch reports two tokens that differ. An empty one is the end of its file.
func mismatch(output *scanner, count int, want, got []byte) engine.Judgement {
	switch {
	case len(got) == 0 && count == 1:
		return wrong("expected %s, found no output", safetext.Quote(want))
	case len(got) == 0:
		return wrong("token %d: expected %s, found the end of the output", count, safetext.Quote(want))
	case len(want) == 0:
		return wrong("line %d: expected the end of the output, found %s", output.line, safetext.Quote(got))
	}
	wanted, found := quoteDifference(want, got)
	return wrong("line %d, token %d: expected %s, found %s", output.line, count, wanted, found)
}

// WithLaterFlagsWinning rewrites flags that set a tolerance more than once, as problemtools reads them. Others stay as they are.
func WithLaterFlagsWinning(flags []string) []string {
	if _, err := (tokenRules{}).with(flags); err == nil {
		return flags
	}
	var others []string
	last := map[string]string{}
	for i := 0; i < len(flags); i++ {
		switch flag := flags[i]; {
		case flag == flagBoth && i+1 < len(flags):
			i++
			last[flagAbsolute], last[flagRelative] = flags[i], flags[i]
		case (flag == flagAbsolute || flag == flagRelative) && i+1 < len(flags):
			i++
			last[flag] = flags[i]
		default:
			others = append(others, flag)
		}
	}
	if both := last[flagAbsolute]; both != "" && both == last[flagRelative] {
		return append(others, flagBoth, both)
	}
	for _, flag := range slices.Sorted(maps.Keys(last)) {
		others = append(others, flag, last[flag])
	}
	return others
}

// DoubtTolerance is empty unless flags have a tolerance that looks like a slip.
func DoubtTolerance(flags []string) string {
	for i := 1; i < len(flags); i++ {
		value, _ := parseFloat([]byte(flags[i]))
		mantissa, exponent, scientific := strings.Cut(strings.ToLower(flags[i]), "e")
		switch flag := flags[i-1]; {
		case value < 1 || flag != flagBoth && flag != flagRelative && (flag != flagAbsolute || !scientific):
		case scientific && !strings.HasPrefix(exponent, "-"):
			return fmt.Sprintf("%s %s accepts almost any number; did you mean %se-%s?", flag, flags[i], mantissa, strings.TrimPrefix(exponent, "+"))
		default:
			return fmt.Sprintf("%s %s accepts a number that is off by %s times its size", flag, flags[i], flags[i])
		}
	}
	return ""
}
