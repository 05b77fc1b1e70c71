// Package tetrisgame is the puzzle of playing a whole known sequence of tetrominoes for points.
// It owns its file format, engines, check and drawing, and touches no archive, process or other kind.
package tetrisgame

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"io"
	"math/rand/v2"
	"strconv"

	"pzl/engine"
	"pzl/engine/internal/tetromino"
	"pzl/store/model"
)

// Kind is the tetris-game puzzle.
var Kind engine.Puzzle = kind{}

const (
	width                        = tetromino.Width
	minHeight, maxHeight         = 4, 24
	maxPieces                    = 1_000_000
	defaultHeight, defaultPieces = 18, 1000
)

// points is the score for clearing so many rows at once.
var points = [...]int{0, 40, 100, 300, 1200}

type kind struct{}

func (kind) Name() string { return "tetris-game" }

func (kind) Traits() engine.Traits {
	return engine.Traits{
		Objective:      model.Maximise,
		Versions:       []string{"most lines, then fewest holes", "Dellacherie's rule", "beam search for four-row clears"},
		Slow:           true,
		IgnoresAnswers: true,
	}
}

func (kind) AppendCase(dst, input []byte, _ string) []byte {
	return append(append(dst, input...), '\n')
}

func (kind) Generate(w io.Writer, options engine.GenOptions) error {
	height, pieces := cmp.Or(options.Height, defaultHeight), cmp.Or(options.Pieces, defaultPieces)
	switch {
	case options.Rows != 0 || options.Cols != 0 || options.Order != "":
		return model.Inputf("tetris-game takes option Height, option Pieces and option Bag, but no option Rows or option Order")
	case options.Count < 0:
		return model.Inputf("found a count of %d, expected 1 or more", options.Count)
	case height < minHeight || height > maxHeight:
		return model.Inputf("found a height of %d, expected %d to %d", height, minHeight, maxHeight)
	case pieces < 0 || pieces > maxPieces:
		return model.Inputf("found %d pieces, expected 1 to %d", pieces, maxPieces)
	}
	random := rand.New(rand.NewPCG(options.Seed, 0))
	deal := dealUniformly
	if options.Bag {
		deal = dealFromBags
	}
	out := bufio.NewWriter(w)
	var line []byte
	for range cmp.Or(options.Count, 1) {
		line = append(strconv.AppendInt(line[:0], int64(height), 10), ' ')
		line = deal(line, random, pieces)
		if _, err := out.Write(append(line, '\n')); err != nil {
			return err
		}
	}
	return out.Flush()
}

// A player appends a token and a space for each move that it makes in a game.
type player interface {
	play(ctx context.Context, dst []byte, g game) ([]byte, error)
}

type solver struct{ player }

func (kind) NewSolver(version int) engine.Solver {
	return solver{[]player{greedy{&byLines{}}, greedy{&dellacherie{}}, &beam{}}[version-1]}
}

func (s solver) Solve(ctx context.Context, dst, input []byte) ([]byte, error) {
	g, err := parseGame(input)
	if err != nil {
		return dst, err
	}
	out, err := s.play(ctx, dst, g)
	if err != nil {
		return dst, err
	}
	return append(out[:max(len(dst), len(out)-1)], '\n'), nil
}

func appendMove(dst []byte, turns, col int) []byte {
	return append(dst, byte('0'+turns), ':', byte('0'+col), ' ')
}

func (k kind) Filter(ctx context.Context, version int, src engine.Source, w io.Writer) error {
	src.Answers = nil
	var (
		games, s = k.Read(src), k.NewSolver(version)
		out      = bufio.NewWriter(w)
		faults   model.FaultList
		c        model.Case
		moves    []byte
	)
	for {
		var bad *model.Fault
		err := cmp.Or(ctx.Err(), games.Next(&c))
		switch {
		case errors.Is(err, io.EOF), errors.As(err, &bad) && !faults.Add(bad):
			return cmp.Or(out.Flush(), faults.Err())
		case err != nil && bad == nil:
			return cmp.Or(out.Flush(), errors.Join(faults.Err(), err))
		case len(faults.Faults) > 0:
			continue
		}
		if moves, err = s.Solve(ctx, moves[:0], c.Input.Bytes); err != nil {
			return cmp.Or(out.Flush(), err)
		}
		if _, err := out.Write(moves); err != nil {
			return err
		}
	}
}
