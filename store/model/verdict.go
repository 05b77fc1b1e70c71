// Package model holds the nouns that pzl's packages pass to one another. It has
// no I/O beyond opening a Content, so that engine and store can share it
// without importing each other.
package model

import (
	"strings"
)

// Verdict is the outcome of one case. Archives store these numbers, so they never change.
type Verdict uint8

// The verdicts. The zero value means "no result".
const (
	AC       Verdict = 1 // accepted
	Unjudged Verdict = 2 // it ran, but the checker needs an answer and there is none
	WA       Verdict = 3 // wrong answer
	TLE      Verdict = 4 // over the CPU or wall time limit
	MLE      Verdict = 5 // over the memory limit
	OLE      Verdict = 6 // over the output limit
	RE       Verdict = 7 // non-zero exit or a signal
	JE       Verdict = 8 // the checker or the worker failed
)

var verdictNames = [...]string{"", "AC", "UNJUDGED", "WA", "TLE", "MLE", "OLE", "RE", "JE"}

// Verdicts lists every verdict in the order reports show them.
func Verdicts() []Verdict { return []Verdict{AC, WA, TLE, MLE, OLE, RE, JE, Unjudged} }

// Failures lists the verdicts that count against an engine.
func Failures() []Verdict { return []Verdict{WA, TLE, MLE, OLE, RE, JE} }

// ParseVerdict reads a verdict's name in either letter case.
func ParseVerdict(name string) (Verdict, error) {
	for _, v := range Verdicts() {
		if strings.EqualFold(name, v.String()) {
			return v, nil
		}
	}
	return 0, Inputf("no verdict is called %q; the verdicts are AC, WA, TLE, MLE, OLE, RE, JE and UNJUDGED", name)
}

// Failed reports whether the case counts against the engine. Unjudged does not.
func (v Verdict) Failed() bool { return v >= WA }

// Crashed reports whether the program crashed or broke a limit, in which the answer and the checker play no part.
func (v Verdict) Crashed() bool { return TLE <= v && v <= RE }

func (v Verdict) String() string {
	if int(v) >= len(verdictNames) {
		return "?"
	}
	return verdictNames[v]
}

// Tally counts results, indexed by verdict.
type Tally [JE + 1]int64

// Total is the number of results.
func (t Tally) Total() int64 { return t[AC] + t[Unjudged] + t.Failed() }

// Failed is the number of results that count against the engine.
func (t Tally) Failed() int64 { return t[WA] + t[TLE] + t[MLE] + t[OLE] + t[RE] + t[JE] }
