package program

import (
	"context"
	"errors"

	"pzl/internal/model"
	"pzl/internal/process"
)

// Try builds a program only to learn whether it builds. Its errors are Build's.
func Try(ctx context.Context, p *model.Program) error {
	var runner process.Runner
	built, err := Build(ctx, &runner, p, model.Limits{})
	if err == nil {
		err = built.Close()
	}
	return errors.Join(err, runner.Close())
}
