package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"pzl/internal/intake"
	"pzl/internal/ui/table"
	"pzl/store"
	"pzl/store/model"
)

// importFlags are the flags that import and run share.
type importFlags struct {
	intake.Request
	judging judgingFlags
	dryRun  bool
}

// readingFlags names those of them that concern files, and so make no sense for a stored set.
var readingFlags = []string{"set", "kind", "answers", "order", "input-glob", "answer-glob", "skip-bad", "solutions", "dry-run"}

func (f *importFlags) add(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.StringVar(&f.Set, "set", "", "the set to create or revise (default: named after the path)")
	flags.StringVar(&f.Kind, "kind", "", "the kind of the cases (default: detected)")
	flags.StringVar(&f.Reading.Answers, "answers", "", "the answer `file` for a single input file or stdin")
	flags.StringVar(&f.Reading.Order, "order", "", "for crush: board-first or move-first (default: told from each file)")
	flags.StringVar(&f.Reading.InputGlob, "input-glob", "", "which files are inputs, such as 'in/*.txt'")
	flags.StringVar(&f.Reading.AnswerGlob, "answer-glob", "", "which files are answers, such as 'out/*.txt'")
	flags.BoolVar(&f.SkipBad, "skip-bad", false, "import the good cases, and list the bad ones")
	flags.BoolVar(&f.Solutions, "solutions", false, "keep a package's solutions as engine versions, now and at later imports")
	flags.BoolVar(&f.dryRun, "dry-run", false, "show the pairing and check the cases, but write nothing")
	f.judging.add(cmd)
	completeFlag(cmd, "kind", fixed(kindNames()...))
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
  pzl import tools/in --checker scorer:vis.py --objective max`,
		Args: wantArgs(1, -1),
		RunE: func(cmd *cobra.Command, paths []string) error {
			if err := checkSetName(cmd, "set"); err != nil {
				return err
			}
			if flags.Reading.Answers != "" && (len(paths) > 1 || recursive) {
				return model.Inputf("--answers goes with one input file")
			}
			if recursive {
				return a.importTrees(cmd.Context(), paths, &flags, output)
			}
			return a.importEach(cmd.Context(), paths, &flags, output)
		},
	}
	flags.add(cmd)
	addLimitFlags(cmd, &flags.Chosen.Limits)
	addFormatFlag(cmd, &output)
	cmd.Flags().BoolVarP(&recursive, "recursive", "r", false, "make a set of every problem below each folder; --set gives their names a prefix")
	return cmd
}

// importEach makes a set of each path, or one of them all if the set is named.
func (a *app) importEach(ctx context.Context, paths []string, flags *importFlags, output table.Options) error {
	groups := [][]string{paths}
	if flags.Set == "" {
		groups = nil
		for _, path := range paths {
			groups = append(groups, []string{path})
		}
	}
	var rows []importRow
	var failure error
	for _, group := range groups {
		row, err := a.importPaths(ctx, group, flags)
		switch {
		case err != nil && (len(groups) == 1 || !model.IsInput(err)):
			return err
		case err != nil:
			failure = exitStatus(a.explain(err))
			row = importRow{path: group[0], err: err}
		case output.Format == table.Aligned:
			if err := a.sayImported(row); err != nil {
				return err
			}
		}
		rows = append(rows, row)
	}
	if output.Format == table.Aligned {
		return failure
	}
	return cmp.Or(table.Write(a.stdout, output, importColumns, table.All(rows)), failure)
}

func (a *app) importTrees(ctx context.Context, dirs []string, flags *importFlags, output table.Options) error {
	request, err := a.importRequest(flags, "")
	if err != nil {
		return err
	}
	if _, err := a.openIfThere(ctx, store.Options{Write: !flags.dryRun}); err != nil {
		return err
	}
	var rows []importRow
	for _, dir := range dirs {
		err := intake.Walk(ctx, dir, request, func(path string, source *intake.Source, err error) error {
			var row importRow
			if err == nil {
				row, err = a.importSource(ctx, source, flags.dryRun)
			}
			if err != nil && !model.IsInput(err) {
				return err
			}
			if row.path, row.err = path, err; err != nil {
				a.explain(err)
			}
			rows = append(rows, row)
			return nil
		})
		if err != nil {
			return err
		}
	}
	return a.sayTree(rows, output, flags.dryRun)
}

func (a *app) importRequest(flags *importFlags, objective model.Objective) (intake.Request, error) {
	request := flags.Request
	choices, err := flags.judging.choices(objective)
	request.Chosen, request.Stdin, request.Warn, request.Tell = choices.Or(request.Chosen), os.Stdin, a.warn, a.tell
	return request, err
}

// importPaths imports one set.
func (a *app) importPaths(ctx context.Context, paths []string, flags *importFlags) (importRow, error) {
	archive, err := a.openIfThere(ctx, store.Options{Write: !flags.dryRun})
	if err != nil {
		return importRow{}, err
	}
	known, err := intake.Known(ctx, archive, paths, flags.Set)
	if err != nil {
		return importRow{}, err
	}
	request, err := a.importRequest(flags, known.Settings.Objective)
	if err != nil {
		return importRow{}, err
	}
	source, err := intake.Open(ctx, known, paths, request)
	if err != nil {
		return importRow{}, err
	}
	defer source.Close()
	row, err := a.importSource(ctx, source, flags.dryRun)
	if _, isList := errors.AsType[*model.FaultList](err); isList && !flags.SkipBad {
		err = fmt.Errorf("%w\nNothing was imported. The files were read as %s; --skip-bad imports the good cases, and --kind reads them another way", err, source.Kind())
	}
	row.path = paths[0]
	return row, err
}

func (a *app) importSource(ctx context.Context, source *intake.Source, dryRun bool) (row importRow, err error) {
	row = importRow{files: source.Files(), dryRun: dryRun}
	// Where there is no archive yet, bad files must not leave an empty one.
	if dryRun || a.archive == nil {
		if row.Imported, err = source.Check(ctx, a.archive); err != nil {
			return row, err
		}
	}
	if !dryRun {
		archive, err := a.open(ctx, store.Options{Create: true})
		if err != nil {
			return row, err
		}
		if row.Imported, err = source.Store(ctx, archive); err != nil {
			return row, err
		}
	}
	a.warnOfSettings(row.Set)
	return row, nil
}

// warnOfSettings names whatever a set's package asks for and does not get.
func (a *app) warnOfSettings(set model.Revision) {
	settings := set.Settings
	if settings.Unsupported != "" {
		a.warn(set.SetName + " cannot be run: " + settings.Unsupported)
	} else if settings.Checker.Method == model.CheckMissing {
		a.warn(fmt.Sprintf("%s: %s; it cannot be run until it is given a --checker", set.SetName, settings.Checker.Reason))
	}
	a.tellNotes(set)
}

func (a *app) tellNotes(set model.Revision) {
	if set.Settings.Checker.Method == model.CheckScorer && !set.Settings.Objective.Scored() {
		a.warn(set.SetName + " has a scorer, but its versions rank by accepted cases until it is given --objective max or min")
	}
	for _, note := range set.Settings.Notes {
		a.tell("note: " + set.SetName + ": " + note)
	}
}
