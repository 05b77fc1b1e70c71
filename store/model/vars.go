package model

import (
	"bytes"
	"encoding/json"
	"math"
	"slices"
	"strconv"
	"strings"
)

// Var is a named value: a run's parameter, a case's feature or a result's metric.
type Var struct{ Name, Value string }

// Number is the value, if that is a finite decimal number.
func (v Var) Number() (_ float64, ok bool) {
	x, err := strconv.ParseFloat(v.Value, 64)
	return x, err == nil && !math.IsInf(x, 0) && !strings.ContainsAny(v.Value, "_xXnN")
}

// Vars have each name once. In JSON they are an object of strings.
type Vars []Var

// Get finds a name.
func (vars Vars) Get(name string) (_ Var, ok bool) {
	if at := slices.IndexFunc(vars, func(v Var) bool { return v.Name == name }); at >= 0 {
		return vars[at], true
	}
	return Var{}, false
}

// With gives a name a value, in place of any that it had.
func (vars Vars) With(v Var) Vars {
	at := slices.IndexFunc(vars, func(other Var) bool { return other.Name == v.Name })
	if at < 0 {
		return append(slices.Clip(vars), v)
	}
	return slices.Replace(slices.Clone(vars), at, at+1, v)
}

// Equal ignores the order.
func (vars Vars) Equal(other Vars) bool {
	return len(vars) == len(other) && !slices.ContainsFunc(vars, func(v Var) bool { return !slices.Contains(other, v) })
}

// String is such as "T=5 K=10".
func (vars Vars) String() string {
	words := make([]string, len(vars))
	for i, v := range vars {
		if strings.ContainsAny(v.Value, " \t\r\n\"@") {
			v.Value = strconv.Quote(v.Value)
		}
		words[i] = v.Name + "=" + v.Value
	}
	return strings.Join(words, " ")
}

// MarshalJSON keeps their order.
func (vars Vars) MarshalJSON() ([]byte, error) { return vars.object(false), nil }

// JSONWithNumbers is like MarshalJSON, but does not quote a value that is a Number.
func (vars Vars) JSONWithNumbers() string { return string(vars.object(true)) }

func (vars Vars) object(numbers bool) []byte {
	quote := func(text string) []byte {
		quoted, _ := json.Marshal(text) //nolint:errchkjson // a string always encodes
		return quoted
	}
	fields := make([][]byte, len(vars))
	for i, v := range vars {
		value := quote(v.Value)
		if x, ok := v.Number(); ok && numbers {
			value = []byte(v.Value)
			if !json.Valid(value) { // such as +7 or .5
				value = strconv.AppendFloat(nil, x, 'g', -1, 64)
			}
		}
		fields[i] = slices.Concat(quote(v.Name), []byte(":"), value)
	}
	return slices.Concat([]byte("{"), bytes.Join(fields, []byte(",")), []byte("}"))
}

// UnmarshalJSON reads an object of strings and numbers.
func (vars *Vars) UnmarshalJSON(data []byte) error {
	*vars = nil
	decoder := json.NewDecoder(bytes.NewReader(data))
	_, err := decoder.Token()
	for err == nil && decoder.More() {
		var (
			name  json.Token
			value json.RawMessage
			v     Var
		)
		name, err = decoder.Token()
		if err == nil {
			err = decoder.Decode(&value)
		}
		v.Name, _ = name.(string)
		if json.Unmarshal(value, &v.Value) != nil {
			v.Value = string(value)
		}
		*vars = append(*vars, v)
	}
	return err
}
