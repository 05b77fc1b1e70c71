package engine

import (
	"context"
	"io"

	"pzl/store/model"
)

// RulesOf lets any kind be treated as a Puzzle. One that is none gets the rules of opaque cases: each is a file's bytes.
func RulesOf(kind Kind) Puzzle {
	if puzzle, ok := kind.(Puzzle); ok {
		return puzzle
	}
	return opaque{kind}
}

type opaque struct{ Kind }

func (opaque) Traits() Traits                                { return Traits{Opaque: true, Objective: model.Exact} }
func (opaque) Recognize([]Sample) bool                       { return false }
func (opaque) AppendCase(dst, input []byte, _ string) []byte { return append(dst, input...) }
func (opaque) Expand(_, kept []byte) []byte                  { return kept }

// Check leaves the decision to the set's checker.
func (opaque) Check(_, _, output []byte) Judgement {
	return Judgement{Verdict: model.Unjudged, Kept: output}
}

func (o opaque) noRules() error { return model.Inputf("pzl knows no rules for %s cases", o.Name()) }

func (o opaque) Generate(io.Writer, GenOptions) error                 { return o.noRules() }
func (o opaque) Filter(context.Context, int, Source, io.Writer) error { return o.noRules() }
func (o opaque) Read(Source) Reader                                   { return refusal{o.noRules()} }
func (o opaque) NewSolver(int) Solver                                 { return refusal{o.noRules()} }

// refusal is a Reader and a Solver that only fail.
type refusal struct{ err error }

func (r refusal) Next(*model.Case) error                                { return r.err }
func (refusal) Order() string                                           { return "" }
func (r refusal) Solve(context.Context, []byte, []byte) ([]byte, error) { return nil, r.err }
