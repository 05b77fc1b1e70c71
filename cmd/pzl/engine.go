package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/mattn/go-shellwords"
	"github.com/spf13/cobra"

	"pzl/internal/program"
	"pzl/internal/roster"
	"pzl/internal/text/human"
	"pzl/internal/text/naming"
	"pzl/internal/text/safetext"
	"pzl/store"
	"pzl/store/model"
	"pzl/store/report"
)

func (a *app) engineCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "engine",
		Short: "Keep a program as an engine version, print one, or compare two",
		Example: `  pzl engine add sol sol.cpp
  pzl engine diff sol@1 sol@2`,
		RunE: needSubcommand,
	}
	cmd.AddCommand(a.engineAddCommand(), a.engineShowCommand(), a.engineDiffCommand())
	return cmd
}

func (a *app) engineAddCommand() *cobra.Command {
	var build, exec string
	cmd := &cobra.Command{
		Use:   "add NAME[@VERSION] [FILE] [-- ARG...]",
		Short: "Keep a source file, executable or command as an engine version",
		Long: `Keep a source file (C, C++, Go, Rust, Java, Python, JavaScript), an executable or
a script, with its local includes and its arguments. For another language, give
--build and --exec, in which {src} is the file and {out} is what gets built.
FILE may be git:REV:PATH, which takes the program from that commit.
With no FILE, the words after -- are a command, which is fingerprinted but not
kept. Nothing passes through a shell.`,
		Example: `  pzl engine add sol sol.cpp
  pzl engine add sol@v1 git:v1.0:sol.cpp
  pzl engine add beam@wide beam.rs -- --width 2000
  pzl engine add pas sol.pas --build 'fpc -O2 -o{out} {src}' --exec '{out}'
  pzl engine add jar -- java -jar build/solver.jar`,
		Args: wantArgs(2, -1),
		RunE: func(cmd *cobra.Command, args []string) (err error) {
			var options program.Options
			if dash := cmd.ArgsLenAtDash(); dash >= 0 {
				args, options.Args = args[:dash], args[dash:]
			}
			if options.Build, err = splitCommand("--build", build); err != nil {
				return err
			}
			if options.Exec, err = splitCommand("--exec", exec); err != nil {
				return err
			}
			var entry roster.Entry
			switch {
			case len(args) == 2:
				entry, err = roster.FromFile(cmd.Context(), nil, args[0], args[1], options)
			case len(args) == 1 && build == "" && exec == "":
				entry, err = roster.FromCommand(args[0], options.Args)
			default:
				err = model.Inputf("give a name and one file, and put the program's own arguments after --")
			}
			if err != nil {
				return err
			}
			return a.addEngine(cmd.Context(), entry)
		},
	}
	cmd.Flags().StringVar(&build, "build", "", "the `command` that builds it")
	cmd.Flags().StringVar(&exec, "exec", "", "the `command` that runs it")
	return cmd
}

// splitCommand reads quotes as a shell would, and refuses what only a shell could do.
func splitCommand(flag, line string) ([]string, error) {
	if line == "" {
		return nil, nil
	}
	parser := shellwords.NewParser()
	words, err := parser.Parse(line)
	if err != nil || parser.Position >= 0 || len(words) == 0 {
		return nil, model.Inputf("%s takes one command with its quotes closed and no ; & | < or >, since no shell runs it; put more than that in a script", flag)
	}
	return words, nil
}

func (a *app) addEngine(ctx context.Context, entry roster.Entry) error {
	if err := program.Try(ctx, entry.Program, a.warn); errors.Is(err, program.ErrUnavailable) {
		a.warn(err.Error())
	} else if err != nil {
		return err
	}
	archive, err := a.open(ctx, store.Options{Create: true})
	if err != nil {
		return err
	}
	engine, added, err := entry.Keep(ctx, archive)
	switch {
	case err != nil:
		return err
	case !added:
		a.say("No change: this is %s.", engine.Label())
	case engine.Kept:
		a.say("Kept %s as %s (%s, %s).", entry.Label, engine.Label(), engine.Language, human.Plural(len(entry.Program.Files), "file"))
	default:
		a.say("Added %s. A bare command is not kept: it runs only while its files stay as they are now.", engine.Label())
	}
	return nil
}

func (a *app) findProgram(ctx context.Context, name string) (model.EngineVersion, *model.Program, error) {
	if entry, ok := roster.Builtin(name); ok {
		return model.EngineVersion{}, nil, model.Inputf("%s is built in, so the archive holds no source for it; `pzl engines` describes it", entry.Label)
	}
	archive, err := a.open(ctx, store.Options{})
	if err != nil {
		return model.EngineVersion{}, nil, err
	}
	engine, err := roster.Find(ctx, archive, name)
	if err != nil {
		return engine, nil, err
	}
	kept, err := archive.Program(ctx, engine)
	return engine, kept, err
}

func (a *app) engineShowCommand() *cobra.Command {
	var folder string
	cmd := &cobra.Command{
		Use:   "show NAME[@VERSION]",
		Short: "Print a kept version",
		Example: `  pzl engine show sol@1
  pzl engine show sol@1 --save old/`,
		Args:              wantArgs(1, 1),
		ValidArgsFunction: a.completeEngines(),
		RunE: func(cmd *cobra.Command, args []string) error {
			engine, kept, err := a.findProgram(cmd.Context(), args[0])
			if err != nil {
				return err
			}
			if folder != "" {
				return a.saveProgram(kept, folder)
			}
			a.say("%s", engine.Label())
			a.sayFacts(append(report.ProgramFacts(kept),
				report.Fact{Topic: "Added", Text: human.Moment(engine.CreatedAt)},
				report.Fact{Topic: "From", Text: engine.Origin},
				report.Fact{Topic: "Git commit", Text: engine.GitCommit}))
			for _, file := range kept.Files {
				a.say("")
				a.say("==> %s <==", file.Name)
				a.sayBlock(report.FileText(file))
			}
			return nil
		},
	}
	cmd.Flags().StringVar(&folder, "save", "", "write its files, byte for byte, into this `folder` instead")
	return cmd
}

func (a *app) saveProgram(kept *model.Program, folder string) error {
	if !kept.Kept() {
		return model.Inputf("this version is a bare command, so none of its files were kept")
	}
	if entries, err := os.ReadDir(folder); len(entries) > 0 || err != nil && naming.Exists(folder) {
		return model.Inputf("%s is not an empty folder; name a new one", folder)
	}
	if err := program.WriteFiles(kept, folder); err != nil {
		return err
	}
	a.say("Wrote %s; the main one is %s.", human.Plural(len(kept.Files), "file"), filepath.Join(folder, kept.Main))
	return nil
}

func (a *app) engineDiffCommand() *cobra.Command {
	return &cobra.Command{
		Use:               "diff OLD NEW",
		Short:             "Show the difference between two kept versions",
		Example:           "  pzl engine diff sol@1 sol@2",
		Args:              wantArgs(2, 2),
		ValidArgsFunction: a.completeEngines(),
		RunE: func(cmd *cobra.Command, args []string) error {
			old, oldProgram, err := a.findProgram(cmd.Context(), args[0])
			if err != nil {
				return err
			}
			next, nextProgram, err := a.findProgram(cmd.Context(), args[1])
			if err != nil {
				return err
			}
			if diff := report.ProgramDiff(old.Label(), oldProgram, next.Label(), nextProgram); diff != "" {
				fmt.Fprint(a.stdout, safetext.Block(diff))
			} else {
				a.say("%s and %s read the same.", old.Label(), next.Label())
			}
			return nil
		},
	}
}
