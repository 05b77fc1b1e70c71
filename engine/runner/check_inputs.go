package runner

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"slices"

	"pzl/internal/checker"
	"pzl/store/model"
)

// junk is no input and no output of any problem: it is not even a number, a word or a grid.
const junk = "q#7z ~@!x -0e+ ]{;\n%k$ 9^"

// validator is one that can be run.
type validator struct {
	*checker.Validator
	digest string
}

// checkInputs has the validators judge the tests' inputs, and the examples'.
func (c *check) checkInputs(ctx context.Context) error {
	if c.isOldImport() {
		c.flag(Flaw{Kind: FlawOldImport, Severity: Missing})
		if len(c.vetting.Validators) == 0 {
			return nil
		}
	}
	for _, unread := range c.vetting.Unread {
		c.flag(Flaw{Kind: FlawUnread, Severity: Unchecked, Detail: unread})
	}
	processes := c.newProcessRunner()
	defer processes.Close()
	all, err := checker.NewValidators(ctx, processes, c.vetting)
	if err != nil {
		return err
	}
	defer all.Close()
	usable := c.usableAmong(all)
	if len(usable) == 0 {
		// A built-in kind has read every case by its own rules.
		if c.rules.traits.Opaque {
			c.flag(Flaw{Kind: FlawNoValidator, Severity: Missing})
		}
		for _, e := range c.examplesIn("invalid_input") {
			c.flag(Flaw{Kind: FlawInvalidAccepted, Severity: Unchecked, Place: c.placeOfExample(e.file.Name)})
		}
		return nil
	}
	if !c.rules.traits.Opaque {
		c.flag(Flaw{Kind: FlawRespelled, Severity: Unchecked})
	}
	err = c.tryAll(ctx, "inputs", int64(len(c.files)), c.eachFile(ctx), func(ctx context.Context, t *test) error {
		flaws, err := c.validate(ctx, usable, t, t.place())
		c.count(&c.report.Inputs, flaws)
		return err
	})
	if err == nil {
		err = c.checkInputExamples(ctx, usable, len(usable) == len(all))
	}
	if err == nil {
		err = c.checkJunkInput(ctx, usable)
	}
	return err
}

func (c *check) usableAmong(all checker.Validators) (usable []validator) {
	for _, v := range all {
		switch {
		case v.Broken:
			c.flag(Flaw{Kind: FlawValidatorUnusable, Severity: Fault, Subject: v.Name, Detail: v.Unusable})
		case v.Unusable != "":
			c.flag(Flaw{Kind: FlawValidatorUnusable, Severity: Unchecked, Subject: v.Name, Detail: v.Unusable})
		default:
			usable = append(usable, validator{v, fmt.Sprint(v.Method, v.Program.Digest(), c.Sandbox)})
			c.report.Validators = append(c.report.Validators, v.Name)
		}
	}
	return usable
}

// validate gives a flaw for each validator that does not accept an input.
func (c *check) validate(ctx context.Context, validators []validator, t *test, place Place) (flaws []Flaw, _ error) {
	input := digestOf(t.Input)
	for _, v := range validators {
		q := question{Program: v.digest, Input: input, Args: v.ArgsFor(c.vetting, t.file.Name), Extras: model.Extras{Files: t.file.Files}}
		said, err := c.memo.ask(q, func() (model.Checked, error) {
			if err := c.withFiles(ctx, t.Input); err != nil {
				return model.Checked{}, err
			}
			input, err := c.asValidatorsRead(t.Input)
			if err != nil {
				return model.Checked{}, err
			}
			found, err := v.Validate(ctx, input, q.Args, t.file.Files...)
			return model.Checked{Verdict: found.Verdict, Message: found.Message}, err
		})
		switch {
		case err != nil:
			return nil, err
		case said.Verdict == model.JE:
			flaws = append(flaws, Flaw{Kind: FlawValidatorFailed, Severity: Fault, Place: place, Subject: v.Name, Detail: said.Message})
		case said.Verdict != model.AC:
			flaws = append(flaws, Flaw{Kind: FlawInputRejected, Severity: Fault, Place: place, Subject: v.Name, Detail: said.Message})
		}
	}
	return flaws, nil
}

func isRejection(flaw Flaw) bool { return flaw.Kind == FlawInputRejected }

// checkInputExamples blames no example on the package if a validator that might reject it could not be asked.
func (c *check) checkInputExamples(ctx context.Context, validators []validator, haveAll bool) error {
	for _, e := range c.examplesIn("invalid_input") {
		place := c.placeOfExample(e.file.Name)
		flaws, err := c.validate(ctx, validators, &e.test, place)
		switch {
		case err != nil:
			return err
		case slices.ContainsFunc(flaws, isRejection):
			flaws = slices.DeleteFunc(flaws, isRejection)
		case len(flaws) > 0:
		case haveAll:
			flaws = []Flaw{{Kind: FlawInvalidAccepted, Severity: Fault, Place: place}}
		default:
			flaws = []Flaw{{Kind: FlawInvalidAccepted, Severity: Unchecked, Place: place}}
		}
		c.count(&c.report.InvalidInputs, flaws)
	}
	valid := c.examplesIn("valid_input")
	if c.settings.Format == "kattis" { // Polygon lets a checker's tests have any input
		valid = slices.Concat(valid, c.examplesIn("valid_output"), c.examplesIn("invalid_output"))
	}
	for _, e := range valid {
		flaws, err := c.validate(ctx, validators, &e.test, c.placeOfExample(e.file.Name))
		if err != nil {
			return err
		}
		c.count(&c.report.Inputs, flaws)
	}
	return nil
}

// checkJunkInput finds validators that accept anything, in a package with no invalid example to show that.
func (c *check) checkJunkInput(ctx context.Context, validators []validator) error {
	t := &test{c.files[0].File, model.Case{Input: model.Content{Bytes: []byte(junk + "\n")}}}
	flaws, err := c.validate(ctx, validators, t, Place{})
	if err == nil && len(flaws) == 0 {
		c.flag(Flaw{Kind: FlawJunkInputAccepted, Severity: Warning})
	}
	return err
}

// asValidatorsRead undoes the line ends of Polygon's package for Windows, which testlib accepts only there.
func (c *check) asValidatorsRead(input model.Content) (model.Content, error) {
	if c.settings.Format != "polygon" {
		return input, nil
	}
	file, err := input.Open()
	if err != nil {
		return input, err
	}
	defer file.Close()
	text, err := io.ReadAll(file)
	return model.Content{Bytes: bytes.ReplaceAll(text, []byte("\r\n"), []byte("\n"))}, err
}
