package main

import (
	"cmp"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"pzl/engine"
	"pzl/engine/registry"
	"pzl/store/model"
)

func (a *app) solveCommand() *cobra.Command {
	var label, order string
	cmd := &cobra.Command{
		Use:   "solve KIND [FILE]",
		Short: "Solve a judge file, from stdin to stdout, with a built-in engine",
		Example: `  echo '4 4 6 2' | pzl solve queen
  pzl solve crush boards.in --engine crush@1`,
		Args:              wantArgs(1, 2),
		ValidArgsFunction: firstArgument(fixed(kindNames()...)),
		RunE: func(cmd *cobra.Command, args []string) error {
			puzzle, err := findPuzzle(args[0])
			if err != nil {
				return err
			}
			version, err := builtinVersion(puzzle, cmp.Or(label, puzzle.Name()))
			if err != nil {
				return err
			}
			source := engine.Source{Name: "stdin", Input: os.Stdin, Order: order, Warn: a.Warn}
			if len(args) == 2 && args[1] != "-" {
				file, err := openInput(args[1])
				if err != nil {
					return err
				}
				defer file.Close()
				source.Name, source.Input = args[1], file
			}
			err = puzzle.Filter(cmd.Context(), version, source, a)
			if solved, _ := a.Wrote(); err == nil && !solved {
				a.Warn(source.Name + " holds no cases")
			}
			return err
		},
	}
	cmd.Flags().StringVarP(&label, "engine", "e", "", "the built-in `version`, such as crush@1 (default: the kind's newest)")
	cmd.Flags().StringVar(&order, "order", "", "for crush: board-first or move-first (default: told from the file)")
	completeFlag(cmd, "engine", fixed(builtinLabels()...))
	return cmd
}

func findPuzzle(name string) (engine.Puzzle, error) {
	puzzle, err := registry.Rules(name)
	if err != nil {
		return nil, err
	}
	if puzzle.Traits().Opaque {
		return nil, model.Inputf("pzl knows no rules for %s cases; run your own program on them with `pzl run PATH --engine FILE`", name)
	}
	return puzzle, nil
}

func builtinVersion(puzzle engine.Puzzle, label string) (int, error) {
	if builtin, ok := registry.FindEngine(label); ok && builtin.Name == puzzle.Name() {
		return builtin.Version, nil
	}
	labels := slices.DeleteFunc(builtinLabels(), func(label string) bool { return !strings.HasPrefix(label, puzzle.Name()+"@") })
	return 0, model.Unknown("built-in "+puzzle.Name()+" engine", label, labels)
}

func openInput(path string) (*os.File, error) {
	if info, err := os.Stat(path); err == nil && info.IsDir() {
		return nil, model.Inputf("%s is a folder; solve reads one file, and `pzl run %[1]s` takes a folder", path)
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, model.Inputf("%w", err)
	}
	return file, nil
}
