package runner

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"pzl/engine"
	"pzl/internal/judge"
	"pzl/internal/process"
	"pzl/internal/text/safetext"
	"pzl/store/model"
)

// specimen is a case that has been made up.
type specimen struct {
	seed          uint64
	input, answer []byte
	answered      bool
}

// failure is cases that the engine has failed when they were given to one process. Mostly there is one.
type failure struct {
	cases   []specimen
	at      int // the one at which it shows
	verdict model.Verdict
	message string
}

func (f *failure) seed() uint64 { return f.cases[f.at].seed }

// fileOf is cases as a program gets them.
func (s *stress) fileOf(cases []specimen) (text []byte) {
	for _, c := range cases {
		text = s.rules.AppendCase(text, c.input, s.like.Order)
	}
	return append(text, s.rules.Traits().Terminator...)
}

func (s *stress) batchOf(cases []specimen) judge.Batch {
	batch := judge.Batch{File: s.like, Cases: make([]model.Case, len(cases))}
	for i, c := range cases {
		batch.Cases[i] = model.Case{No: int64(i + 1), Input: model.Content{Bytes: c.input}, Answer: model.Content{Bytes: c.answer}, HasAnswer: c.answered}
	}
	return batch
}

// casesFor gives what a seed stands for: one case, or all those that a generator prints for a built-in kind.
func (s *stress) casesFor(ctx context.Context, seed uint64) ([]specimen, error) {
	if own, ok := s.rules.(engine.Stresser); ok && s.generate == nil {
		return []specimen{{seed: seed, input: own.CaseFor(seed)}}, nil
	}
	spec := s.generate.Spec
	spec.Argv = append(slices.Clip(spec.Argv), strconv.FormatUint(seed, 10))
	o, err := s.generate.Run(ctx, &s.runner, spec)
	if _, refused := errors.AsType[*process.StartError](err); refused {
		return nil, model.Inputf("the generator: %w", err)
	} else if err != nil {
		return nil, err
	}
	printed, err := takeBytes(o.Output)
	switch {
	case err != nil:
		return nil, err
	case o.Verdict != 0:
		return nil, model.Inputf("the generator %s failed on seed %d: %s", s.generator.label, seed, describeFailure(o.Result))
	case len(bytes.TrimSpace(printed)) == 0:
		return nil, model.Inputf("the generator %s printed nothing for seed %d; it is to write the input to stdout", s.generator.label, seed)
	case s.rules.Traits().Opaque:
		return []specimen{{seed: seed, input: printed}}, nil
	}
	return s.readCases(seed, printed)
}

func (s *stress) readCases(seed uint64, printed []byte) (cases []specimen, err error) {
	reader := s.rules.Read(engine.Source{Name: "its output", Input: bytes.NewReader(printed), Warn: func(string) {}})
	for {
		var c model.Case
		switch err := reader.Next(&c); {
		case err == nil:
			cases = append(cases, specimen{seed: seed, input: bytes.Clone(c.Input.Bytes)})
		case !errors.Is(err, io.EOF):
			return nil, model.Inputf("the generator %s printed a bad %s case for seed %d: %v", s.generator.label, s.rules.Name(), seed, err)
		case len(cases) == 0:
			return nil, model.Inputf("the generator %s printed no %s case for seed %d", s.generator.label, s.rules.Name(), seed)
		default:
			return cases, nil
		}
	}
}

// takeBytes moves an output into memory.
func takeBytes(output model.Content) ([]byte, error) {
	if output.Large == nil {
		return output.Bytes, nil
	}
	defer process.Discard(output)
	file, err := output.Open()
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return io.ReadAll(file)
}

func describeFailure(r model.Result) string {
	text := fmt.Sprintf("%s: %s", r.Verdict, r.Message)
	if r.Process != nil && len(bytes.TrimSpace(r.Process.Stderr)) > 0 {
		text += "\nThe end of its stderr:\n" + strings.TrimSpace(string(r.Process.Stderr))
	}
	return text
}

// blame is the error of a program other than the engine.
func (s *stress) blame(c specimen, who, what string) error {
	return model.Inputf("%s on the case of seed %d, which is no fault of %s: %s\nThe input: %s",
		who, c.seed, s.engine.label, what, safetext.Quote(s.fileOf([]specimen{c})))
}

// validate has every validator that can run here accept a case.
func (s *stress) validate(ctx context.Context, c specimen) error {
	for _, v := range s.validators {
		if v.Unusable != "" {
			continue
		}
		args, name := v.ArgsFor(s.settings.Vetting, s.like.Name), v.Name
		if len(args) > 0 {
			name += fmt.Sprintf(" (with %q, as for %s)", strings.Join(args, " "), s.like.Name)
		}
		found, err := v.Validate(ctx, model.Content{Bytes: s.fileOf([]specimen{c})}, args, s.like.Files...)
		switch {
		case err != nil:
			return err
		case found.Verdict == model.WA:
			return s.blame(c, "the validator "+name+" rejected the input", found.Message)
		case found.Verdict != model.AC:
			return s.blame(c, "the validator "+name+" failed", found.Message)
		}
	}
	return nil
}

// prepare validates the cases that have no answer yet, and gives them the reference's.
func (s *stress) prepare(ctx context.Context, cases []specimen) error {
	for i := range cases {
		c := &cases[i]
		if c.answered {
			continue
		}
		if err := s.validate(ctx, *c); err != nil {
			return err
		}
		if s.answers == nil {
			continue
		}
		results, err := s.answers.Run(ctx, s.batchOf(cases[i:i+1]))
		if err != nil {
			return err
		}
		output, err := takeBytes(results[0].Output)
		if err != nil {
			return err
		}
		if results[0].Verdict.Failed() {
			return s.blame(*c, "the reference "+s.reference.label+" failed", describeFailure(results[0]))
		}
		c.answer, c.answered = s.rules.Expand(c.input, output), true
	}
	return nil
}

// try gives prepared cases to the engine, in one process if the kind has it so.
func (s *stress) try(ctx context.Context, engine *judge.Judge, cases []specimen) ([]model.Result, *failure, error) {
	results, err := engine.RunOnce(ctx, s.batchOf(cases))
	if err != nil {
		return nil, nil, err
	}
	at := slices.IndexFunc(results, isUnaccepted)
	if at < 0 {
		if spent := int64(results[0].Time); len(cases) == 1 && (s.quickest.Load() == 0 || spent < s.quickest.Load()) {
			s.quickest.Store(spent)
		}
		return results, nil, nil
	}
	r := results[at]
	if r.Verdict == model.JE || r.Verdict == model.Unjudged {
		return nil, nil, s.blame(cases[at], "the checker gave no verdict", fmt.Sprintf("%s: %s", r.Verdict, r.Message))
	}
	switch {
	case !s.together:
		cases, at = cases[at:at+1], 0
	case r.Verdict != model.WA: // the whole process failed
		at = len(cases) - 1
	}
	return results, &failure{cases, at, r.Verdict, r.Message}, nil
}

func isUnaccepted(r model.Result) bool { return r.Verdict != model.AC }

// vouch has the reference itself pass a case. Otherwise the case, or its answer, says nothing about the engine.
func (s *stress) vouch(ctx context.Context, c specimen) error {
	if s.vouching == nil {
		return nil
	}
	results, err := s.vouching.RunOnce(ctx, s.batchOf([]specimen{c}))
	if err == nil && results[0].Verdict != model.AC {
		why := describeFailure(results[0])
		if !c.answered && s.settings.Interactor.Method == model.CheckKattis {
			why += "\nA new case has an empty answer file, in case the interactor needs one."
		}
		err = s.blame(c, "the reference "+s.reference.label+" is not accepted itself", why)
	}
	return err
}
