package main

import (
	"context"
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"

	"pzl/engine"
	"pzl/engine/picture"
	"pzl/engine/registry"
)

func register() error {
	return errors.Join(
		registry.Register(largest{}),
		registry.RegisterEngine(registry.Engine{
			Name: "scan", Version: 1, Kind: "largest", About: "starts from zero",
			NewSolver: func() engine.Solver { return scan{start: 0} },
		}),
		registry.RegisterEngine(registry.Engine{
			Name: "scan", Version: 2, Kind: "largest", About: "allows negative numbers",
			NewSolver: func() engine.Solver { return scan{start: math.MinInt} },
		}),
	)
}

// largest asks for the largest of some numbers. It is no engine.Puzzle, so each file is one case and the set's checker judges it.
type largest struct{}

func (largest) Name() string { return "largest" }

func (largest) Draw(scene engine.Scene, step int) picture.Drawing {
	drawing := registry.Generic().Draw(scene, step)
	drawing.Caption = fmt.Sprintf("The largest of %d numbers", len(strings.Fields(string(scene.Input))))
	return drawing
}

type scan struct{ start int }

func (s scan) Solve(_ context.Context, dst, input []byte) ([]byte, error) {
	best := s.start
	for word := range strings.FieldsSeq(string(input)) {
		n, err := strconv.Atoi(word)
		if err != nil {
			return nil, err
		}
		best = max(best, n)
	}
	return fmt.Appendln(dst, best), nil
}
