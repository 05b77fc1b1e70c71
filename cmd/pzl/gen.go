package main

import (
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"pzl/engine"
	"pzl/store/model"
)

func (a *app) genCommand() *cobra.Command {
	var options engine.GenOptions
	var size string
	cmd := &cobra.Command{
		Use:   "gen KIND --count N",
		Short: "Write valid cases in judge format; the same seed gives the same cases",
		Example: `  pzl gen queen --count 1000 > queen.in
  pzl gen crush --count 50 --size 20x30 --seed 7
  pzl gen tetris-game --count 50 --height 10 --pieces 5000 --bag`,
		Args:              wantArgs(1, 1),
		ValidArgsFunction: firstArgument(fixed(kindNames()...)),
		RunE: func(cmd *cobra.Command, args []string) error {
			puzzle, err := findPuzzle(args[0])
			if err != nil {
				return err
			}
			if options.Count < 1 {
				return model.Inputf("say how many cases to write with --count, 1 or more")
			}
			// To a kind, zero means its default.
			for _, flag := range []string{"height", "pieces"} {
				if value, _ := cmd.Flags().GetInt(flag); cmd.Flags().Changed(flag) && value < 1 {
					return model.Inputf("--%s is %d, and must be positive", flag, value)
				}
			}
			if size != "" {
				if options.Rows, options.Cols, err = parseSize(size); err != nil {
					return err
				}
			}
			return puzzle.Generate(a, options)
		},
	}
	flags := cmd.Flags()
	flags.Int64Var(&options.Count, "count", 0, "how many cases")
	flags.Uint64Var(&options.Seed, "seed", 1, "which cases")
	flags.StringVar(&size, "size", "", "for crush: the board, as N or ROWSxCOLUMNS")
	flags.StringVar(&options.Order, "order", "", "for crush: board-first (the default) or move-first")
	flags.IntVar(&options.Height, "height", 0, "for tetris-game: the field's height (default 18)")
	flags.IntVar(&options.Pieces, "pieces", 0, "for tetris-game: pieces a game (default 1000)")
	flags.BoolVar(&options.Bag, "bag", false, "for tetris-game: deal the pieces from shuffled bags of all seven")
	return cmd
}

func parseSize(text string) (rows, cols int, err error) {
	first, second, two := strings.Cut(strings.NewReplacer("×", "x", "X", "x").Replace(text), "x")
	if !two {
		second = first
	}
	rows, err = strconv.Atoi(first)
	if err == nil {
		cols, err = strconv.Atoi(second)
	}
	if err != nil || rows < 1 || cols < 1 {
		return 0, 0, model.Inputf("--size is %q; write it like 100 or 20x30", text)
	}
	return rows, cols, nil
}
