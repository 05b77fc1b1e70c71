package checker

import (
	"bytes"
	"fmt"
	"io"
	"strings"
	"testing"
	"testing/iotest"

	"pzl/engine"
	"pzl/store/model"
)

// spell gives a place as "LINE:COLUMN PIECE".
func spell(p *engine.Place) string {
	if p == nil {
		return "none"
	}
	before := p.Around[:p.Start]
	line, column := p.Line+int64(bytes.Count(before, []byte("\n"))), p.Column+int64(p.Start)
	if lineEnd := bytes.LastIndexByte(before, '\n'); lineEnd >= 0 {
		column = int64(p.Start - lineEnd)
	}
	return fmt.Sprintf("%d:%d %s", line, column, p.Around[p.Start:p.End])
}

func TestLocate(t *testing.T) {
	tokens := func(flags ...string) model.Checker { return model.Checker{Method: model.CheckTokens, Args: flags} }
	stock := func(name string) model.Checker { return model.Checker{Method: model.CheckStock, Args: []string{name}} }
	digits, lines := strings.Repeat("7", 200_000), strings.Repeat("1\n", 100_000)
	for name, c := range map[string]struct {
		checker                            model.Checker
		fileArgs                           []string
		answer, output, inAnswer, inOutput string
	}{
		"tolerance":         {tokens("float_tolerance", "1e-3"), nil, "1.0\n2.0\n", "1.0001\n 2.1\n", "2:1 2.0", "2:2 2.1"},
		"a file's own flag": {tokens(), []string{"float_tolerance", "1"}, "1 2", "1.5 9", "1:3 2", "1:5 9"},
		"letter case":       {model.Checker{}, nil, "YES\nNO\n", "Yes\nYes\n", "2:1 NO", "2:1 Yes"},
		"far down":          {tokens(), nil, lines + "2", lines + "3", "100001:1 2", "100001:1 3"},
		"a hashed token":    {tokens(), nil, "A" + digits + "12", "a" + digits + "13", "1:200003 2", "1:200003 3"},
		"a shorter token":   {tokens(), nil, digits + "7\n", digits + "\n", "1:200001 7", "1:200001 \n"},
		"too little":        {tokens(), nil, "1 22", "1\n", "1:3 22", "2:1 "},
		"too much":          {tokens(), nil, "1", "1 22", "1:2 ", "1:3 22"},
		"spacing":           {tokens("space_change_sensitive"), nil, "1 2", "1  2", "1:3 2", "1:3  "},
		"another line":      {model.Checker{Method: model.CheckLines}, nil, "1 2\n", "1\n2\n", "1:3 2", "2:1 2"},
		"exact":             {model.Checker{Method: model.CheckExact}, nil, "ab\n", "ab", "1:3 \n", "1:3 "},
		"whole lines":       {stock("fcmp"), nil, "a\nb c\n", "a\r\nb d\n", "2:3 c", "2:3 d"},
		"one value":         {stock("icmp"), nil, "5 6", "5 7", "none", "1:3 7"},
		"any order":         {stock("uncmp"), nil, "1 2", "3 1", "none", "none"},
		"accepted":          {stock("rcmp4"), nil, "1", "1.00001", "none", "none"},
		"a bad answer":      {stock("ncmp"), nil, "x", "1", "none", "none"},
		"a program":         {model.Checker{Method: model.CheckTestlib, Program: &model.Program{}}, nil, "1", "2", "none", "none"},
	} {
		for _, open := range []func(string) Text{
			func(s string) Text { return func() io.Reader { return bytes.NewReader([]byte(s)) } },
			func(s string) Text { return func() io.Reader { return iotest.HalfReader(strings.NewReader(s)) } },
		} {
			d, err := Locate(t.Context(), c.checker, c.fileArgs, open(c.answer), open(c.output))
			if inAnswer, inOutput := spell(d.Answer), spell(d.Output); err != nil || inAnswer != c.inAnswer || inOutput != c.inOutput {
				t.Errorf("%s: %.40q and %.40q (%v), want %q and %q", name, inAnswer, inOutput, err, c.inAnswer, c.inOutput)
			}
		}
	}
}
