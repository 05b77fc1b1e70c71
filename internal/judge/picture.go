package judge

import (
	"bytes"
	"context"
	"slices"

	"pzl/engine/registry"
	"pzl/internal/checker"
	"pzl/internal/process"
	"pzl/store/model"
)

// Picture has a set's scorer draw the kept output of a case. Of several pictures, it prefers one with the given ending.
func Picture(ctx context.Context, kind string, settings model.Settings, c model.StoredCase, output model.Content, ending string, sandbox model.Sandbox) (name string, data []byte, err error) {
	rules, err := registry.Rules(kind)
	if err != nil {
		return "", nil, err
	}
	k := checker.Case{Input: c.Input, Output: output}
	if traits := rules.Traits(); !traits.Opaque { // the archive has both in the kind's own short form
		input, err := bytesOf(c.Input)
		if err != nil {
			return "", nil, err
		}
		kept, err := bytesOf(output)
		if err != nil {
			return "", nil, err
		}
		k.Input = model.Content{Bytes: append(rules.AppendCase(nil, input, c.File.Order), traits.Terminator...)}
		k.Output = model.Content{Bytes: slices.Concat(bytes.TrimSuffix(rules.Expand(input, kept), []byte("\n")), []byte("\n"))}
	}
	runner := process.Runner{Sandbox: sandbox}
	defer runner.Close()
	scorer, err := checker.New(ctx, &runner, settings)
	if err != nil {
		return "", nil, err
	}
	defer scorer.Close()
	return scorer.Picture(ctx, k, ending)
}
