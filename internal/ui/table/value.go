package table

import (
	"encoding/json"
	"math"
	"strconv"
	"time"

	"pzl/store/model"
)

// Value is a field: text, a number, a truth value or, if zero, null.
type Value struct {
	kind  valueKind
	whole int64 // kept as a number, since spelling each out would make most of a long list's garbage
	text  string
}

type valueKind uint8

const (
	nullKind valueKind = iota
	textKind
	wholeKind
	literalKind // the text is a JSON number, boolean or object
)

// Null is a field with no value.
var Null Value

// Text is a string, which may be empty.
func Text(s string) Value { return Value{kind: textKind, text: s} }

// Int is a whole number.
func Int[T ~int | ~int64](n T) Value { return Value{kind: wholeKind, whole: int64(n)} }

// Unsigned is a whole number that may be too large for Int.
func Unsigned(n uint64) Value { return literal(strconv.FormatUint(n, 10)) }

// Bool is true or false.
func Bool(b bool) Value { return literal(strconv.FormatBool(b)) }

// Float is a number. JSON has no infinities, so those are null.
func Float(x float64) Value {
	size := math.Abs(x)
	switch {
	case math.IsInf(x, 0) || math.IsNaN(x):
		return Null
	case size >= 1e21 || size < 1e-6 && x != 0:
		return literal(strconv.FormatFloat(x, 'g', -1, 64))
	default:
		return literal(strconv.FormatFloat(x, 'f', -1, 64))
	}
}

// Object is named values: a JSON object, which is also its text in CSV. With numbers, those are not quoted.
func Object(vars model.Vars, numbers bool) Value {
	if len(vars) == 0 {
		return literal("{}")
	}
	text := []byte{'{'}
	for _, v := range vars {
		text = append(appendJSONString(text, v.Name), ':')
		if _, isNumber := v.Number(); isNumber && numbers && json.Valid([]byte(v.Value)) {
			text = append(text, v.Value...)
		} else {
			text = appendJSONString(text, v.Value)
		}
		text = append(text, ',')
	}
	text[len(text)-1] = '}'
	return literal(string(text))
}

// Millis is a duration in milliseconds.
func Millis(d time.Duration) Value { return Float(float64(d) / 1e6) }

// Moment is a time in ISO 8601 and UTC.
func Moment(t time.Time) Value { return Text(t.UTC().Format(time.RFC3339)) }

// If is v where the condition holds, and otherwise null.
func (v Value) If(condition bool) Value {
	if condition {
		return v
	}
	return Null
}

// NonZero is null in place of an empty text or a zero.
func (v Value) NonZero() Value { return v.If(v.whole != 0 || v.text != "" && v != literal("0")) }

func (v Value) String() string {
	if v.kind == wholeKind {
		return strconv.FormatInt(v.whole, 10)
	}
	return v.text
}

func literal(text string) Value { return Value{kind: literalKind, text: text} }
