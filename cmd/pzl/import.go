package main

import (
	"cmp"
	"context"
	"os"
	"slices"

	"github.com/spf13/cobra"

	"pzl/importer"
	"pzl/internal/ui/console"
	"pzl/internal/ui/table"
	"pzl/store"
	"pzl/store/model"
)

// importFlags are the flags that import and run share.
type importFlags struct {
	importer.ImportOptions
}

func (f *importFlags) add(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.StringVar(&f.Set, "set", "", "the set to create or revise (default: named after the path)")
	flags.StringVar(&f.Kind, "kind", "", "the kind of the cases (default: detected)")
	flags.StringVar(&f.Answers, "answers", "", "the answer `file` for a single input file or stdin")
	flags.StringVar(&f.Order, "order", "", "for crush: board-first or move-first (default: told from each file)")
	flags.StringVar(&f.InputGlob, "input-glob", "", "which files are inputs, such as 'in/*.txt'")
	flags.StringVar(&f.AnswerGlob, "answer-glob", "", "which files are answers, such as 'out/*.txt'")
	flags.BoolVar(&f.SkipBad, "skip-bad", false, "import the good cases, and list the bad ones")
	flags.BoolVar(&f.Solutions, "solutions", false, "keep a package's solutions as engine versions, now and at later imports")
	flags.BoolVar(&f.Generate, "generate", false, "make the tests that a Polygon or Library Checker package lacks, by building\nand running its generators and its main solution")
	flags.BoolVar(&f.DryRun, "dry-run", false, "show the pairing and check the cases, but write nothing")
	addJudgingFlags(cmd, &f.Judging)
	addValidatorFlag(cmd, &f.Judging)
	completeFlag(cmd, "kind", fixed(kindNames()...))
}

func addValidatorFlag(cmd *cobra.Command, judging *importer.Judging) {
	var given []string
	cmd.Flags().Func("validator", "a `program` that checks inputs, in place of a package's own: kattis:FILE or\n"+
		"testlib:FILE, and may be repeated; none drops those given before", func(spec string) error {
		given = append(given, spec)
		judging.Validators = &given
		return nil
	})
}

func (a *app) importCommand() *cobra.Command {
	var (
		flags     importFlags
		recursive bool
		output    table.Options
	)
	cmd := &cobra.Command{
		Use:   "import PATH...",
		Short: "Read test files, folders, archives or judge packages into sets",
		Long: `Read a file, stdin (-), a folder, a .zip or .tar.gz, or a Kattis, Polygon, BOCA
or Competitive Companion package. Each path becomes a set; with --set, all of
them become that one. Importing a path again revises its set, and changes
nothing if the cases are the same.`,
		Example: `  pzl import tests/ --set week3
  pzl gen queen --count 1000 | pzl import - --set random
  pzl import --recursive contests/ --dry-run
  pzl import polygon-package.zip --generate
  pzl import tools/in --checker scorer:vis.py --objective max`,
		Args: wantArgs(1, -1),
		RunE: func(cmd *cobra.Command, paths []string) error {
			if err := checkSetName(cmd, "set"); err != nil {
				return err
			}
			if flags.Answers != "" && (len(paths) > 1 || recursive) {
				return model.Inputf("--answers goes with one input file")
			}
			if recursive {
				return a.importTrees(cmd.Context(), paths, a.importOptions(flags), output)
			}
			return a.importEach(cmd.Context(), paths, a.importOptions(flags), output)
		},
	}
	flags.add(cmd)
	addLimitFlags(cmd, &flags.Judging.Limits)
	addFormatFlag(cmd, &output)
	cmd.Flags().BoolVarP(&recursive, "recursive", "r", false, "make a set of every problem below each folder; --set gives their names a prefix")
	return cmd
}

func (a *app) importOptions(flags importFlags) importer.ImportOptions {
	options := flags.ImportOptions
	options.Stdin, options.Warn, options.Notify, options.Create = os.Stdin, a.Warn, a.Tell, a.create
	options.Progress = a.StageProgress
	return options
}

// importEach makes a set of each path, or one of them all if the set is named.
func (a *app) importEach(ctx context.Context, paths []string, options importer.ImportOptions, output table.Options) error {
	groups := [][]string{paths}
	if options.Set == "" {
		groups = slices.Collect(slices.Chunk(paths, 1))
	}
	if _, err := a.openIfThere(ctx, store.Options{Write: !options.DryRun}); err != nil {
		return err
	}
	var rows []console.Import
	for _, group := range groups {
		imported, err := importer.Import(ctx, a.archive, group, options)
		if err != nil && (len(groups) == 1 || !model.IsInput(err)) {
			return err
		}
		row := a.noteImport(group[0], imported, err, options)
		if err == nil && output.Format == table.Aligned {
			if err := a.Imported(row); err != nil {
				return err
			}
		}
		rows = append(rows, row)
	}
	if output.Format == table.Aligned {
		return failureOf(rows)
	}
	return cmp.Or(a.Imports(rows, output), failureOf(rows))
}

func (a *app) importTrees(ctx context.Context, dirs []string, options importer.ImportOptions, output table.Options) error {
	if _, err := a.openIfThere(ctx, store.Options{Write: !options.DryRun}); err != nil {
		return err
	}
	var rows []console.Import
	for _, dir := range dirs {
		err := importer.ImportTree(ctx, a.archive, dir, options, func(path string, imported importer.Imported, err error) {
			rows = append(rows, a.noteImport(path, imported, err, options))
		})
		if err != nil {
			return err
		}
	}
	return cmp.Or(a.Tree(rows, output), failureOf(rows))
}

// noteImport prints why a path failed, or what its set asks for and does not get.
func (a *app) noteImport(path string, imported importer.Imported, err error, options importer.ImportOptions) console.Import {
	if err != nil {
		a.Error(err)
		return console.Import{Path: path, Err: err}
	}
	a.WarnOfSettings(imported.Set)
	a.WarnOfMissingScorer(imported)
	a.TellNotes(imported.Set)
	return console.Import{Imported: imported, Path: path, DryRun: options.DryRun}
}

func failureOf(rows []console.Import) error {
	if slices.ContainsFunc(rows, func(row console.Import) bool { return row.Err != nil }) {
		return exitStatus(exitBadInput)
	}
	return nil
}
