package program

import (
	"context"
	"errors"

	"pzl/internal/process"
	"pzl/store/model"
)

// Try settles and builds a program only to learn whether it builds. Its errors are Build's.
func Try(ctx context.Context, p *model.Program, sandbox model.Sandbox, warn func(string)) error {
	if err := Settle(ctx, p, sandbox); err != nil {
		return err
	}
	runner := process.Runner{Sandbox: sandbox}
	built, err := Build(ctx, &runner, p, model.Limits{})
	if err == nil {
		for _, warning := range built.Warnings {
			warn(warning)
		}
		err = built.Close()
	}
	return errors.Join(err, runner.Close())
}
