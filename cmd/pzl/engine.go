package main

import (
	"context"
	"fmt"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"pzl/engine/registry"
	"pzl/engine/runner"
	"pzl/internal/program"
	"pzl/internal/text/human"
	"pzl/internal/text/naming"
	"pzl/internal/text/safetext"
	"pzl/internal/ui"
	"pzl/store"
	"pzl/store/model"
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
	var sandbox model.Sandbox
	cmd := &cobra.Command{
		Use:   "add NAME[@VERSION] [FILE] [-- ARG...]",
		Short: "Keep a source file, executable or command as an engine version",
		Long: `Keep a source file, a project's folder, an executable or a script, with its local
includes and its arguments. For a language that pzl does not know, give --build
and --exec, in which {src} is the file and {out} is what gets built.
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
			options := runner.EngineOptions{Sandbox: sandbox, Warn: a.Warn, Create: a.create}
			if dash := cmd.ArgsLenAtDash(); dash >= 0 {
				args, options.Args = args[:dash], args[dash:]
			}
			if options.Build, err = commandFlag("--build", build); err != nil {
				return err
			}
			if options.Exec, err = commandFlag("--exec", exec); err != nil {
				return err
			}
			switch {
			case len(args) == 2:
				options.Label, options.File = args[0], args[1]
			case len(args) == 1 && build == "" && exec == "":
				options.Label = args[0]
			default:
				return model.Inputf("give a name and one file, and put the program's own arguments after --")
			}
			return a.addEngine(cmd.Context(), options)
		},
	}
	cmd.Flags().StringVar(&build, "build", "", "the `command` that builds it")
	cmd.Flags().StringVar(&exec, "exec", "", "the `command` that runs it")
	addSandboxFlags(cmd, &sandbox)
	return cmd
}

// commandFlag reads quotes as a shell would, and refuses what only a shell could do.
func commandFlag(flag, line string) ([]string, error) {
	if line == "" {
		return nil, nil
	}
	words, err := program.SplitWords(line)
	if err != nil || len(words) == 0 {
		return nil, model.Inputf("%s takes one command with its quotes closed and no ; & | < or >, since no shell runs it; put more than that in a script", flag)
	}
	return words, nil
}

func (a *app) addEngine(ctx context.Context, options runner.EngineOptions) error {
	if _, err := a.openIfThere(ctx, store.Options{Write: true}); err != nil {
		return err
	}
	engine, added, err := runner.AddEngine(ctx, a.archive, options)
	switch {
	case err != nil:
		return err
	case !added:
		a.Say("No change: this is %s.", engine.Label())
	case engine.Kept:
		kept, err := a.archive.Program(ctx, engine)
		if err != nil {
			return err
		}
		a.Say("Kept %s as %s (%s, %s).", options.File, engine.Label(), engine.Language, human.Plural(len(kept.Files), "file"))
	default:
		a.Say("Added %s. A bare command is not kept: it runs only while its files stay as they are now.", engine.Label())
	}
	return nil
}

func (a *app) findProgram(ctx context.Context, name string) (model.EngineVersion, *model.Program, error) {
	if builtin, ok := registry.FindEngine(name); ok {
		return model.EngineVersion{}, nil, model.Inputf("%s is built in, so the archive holds no source for it; `pzl engines` describes it", builtin.Label())
	}
	archive, err := a.open(ctx, store.Options{})
	if err != nil {
		return model.EngineVersion{}, nil, err
	}
	engine, err := runner.FindVersion(ctx, archive, name)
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
			a.Program(engine, kept)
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
	a.Say("Wrote %s; the main one is %s.", human.Plural(len(kept.Files), "file"), filepath.Join(folder, kept.Main))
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
			if diff := ui.ProgramDiff(old.Label(), oldProgram, next.Label(), nextProgram); diff != "" {
				fmt.Fprint(a, safetext.Block(diff))
			} else {
				a.Say("%s and %s read the same.", old.Label(), next.Label())
			}
			return nil
		},
	}
}
