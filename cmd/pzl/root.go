package main

import (
	"cmp"
	"context"
	"runtime/debug"
	"strings"

	"github.com/spf13/cobra"

	"pzl/store/model"
)

func (a *app) execute(ctx context.Context, args []string) error {
	root := a.rootCommand()
	root.SetArgs(args)
	started := false
	root.PersistentPreRun = func(*cobra.Command, []string) { started = true }
	cmd, err := root.ExecuteContextC(ctx)
	if err != nil && !started {
		err = model.Inputf("%s\nUsage: %s\nSee `%s --help`.", strings.TrimSpace(err.Error()), cmd.UseLine(), cmd.CommandPath())
	}
	if a.archive != nil {
		err = cmp.Or(err, a.archive.Close())
	}
	_, writeErr := a.Wrote()
	return cmp.Or(err, writeErr)
}

func (a *app) rootCommand() *cobra.Command {
	root := &cobra.Command{
		Use:   "pzl",
		Short: "Keep puzzles, the programs that solve them and every result in one SQLite file",
		Long: `pzl keeps judge-format puzzles, the programs that solve them and every result
in one SQLite file, and tells you what a version broke or improved, on which
case, and since when.

Exit codes: 0 fine; 1 a case failed, a regression was found, the problem is not
ready or the archive is damaged; 2 bad usage or input, or a regression cannot be
ruled out; 3 archive or system failure; 130 interrupted.`,
		Example: `  pzl demo
  pzl run tests/ --engine sol.cpp
  pzl compare sol@1 sol@2`,
		Version:       version(),
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	root.PersistentFlags().StringVar(&a.DB, "db", "", "the archive's `file` (default: $PZL_DB, or else ./"+defaultArchive+")")
	root.SetFlagErrorFunc(suggestFlag)
	cobra.EnableCommandSorting = false
	for _, group := range []struct {
		title    string
		commands []*cobra.Command
	}{
		{"Run:", []*cobra.Command{a.demoCommand(), a.importCommand(), a.runCommand(), a.checkCommand(), a.stressCommand(), a.blessCommand(), a.rescoreCommand(), a.editCommand(), a.engineCommand()}},
		{"Look:", []*cobra.Command{
			a.setsCommand(), a.enginesCommand(), a.runsCommand(), a.resultsCommand(), a.showCommand(), a.compareCommand(),
			a.historyCommand(), a.leaderboardCommand(), a.matrixCommand(), a.queryCommand(), a.serveCommand(), a.reportCommand(),
		}},
		{"Look after the archive:", []*cobra.Command{a.exportCommand(), a.rmCommand(), a.noteCommand(), a.mergeCommand(), a.verifyCommand(), a.backupCommand(), a.restoreCommand()}},
		{"Without an archive:", []*cobra.Command{a.solveCommand(), a.genCommand(), a.workerCommand(), manCommand()}},
	} {
		root.AddGroup(&cobra.Group{ID: group.title, Title: group.title})
		for _, command := range group.commands {
			command.GroupID = group.title
			root.AddCommand(command)
		}
	}
	root.SetOut(a) // the completion command takes its writer when it is made
	root.InitDefaultCompletionCmd()
	if completion, _, err := root.Find([]string{"completion"}); err == nil {
		completion.Example = "  source <(pzl completion bash)"
		completion.Args, completion.RunE = cobra.ArbitraryArgs, needSubcommand
	}
	root.InitDefaultHelpCmd()
	if help, _, err := root.Find([]string{"help"}); err == nil {
		help.Example = "  pzl help run"
		help.Args = func(_ *cobra.Command, args []string) error {
			_, _, err := root.Find(args) // cobra's own help would exit 0
			return err
		}
	}
	return root
}

// needSubcommand is the action of a command that only groups others.
func needSubcommand(cmd *cobra.Command, args []string) error {
	var names []string
	for _, sub := range cmd.Commands() {
		names = append(names, sub.Name())
	}
	if len(args) == 0 {
		return model.Inputf("`%s` needs one of: %s", cmd.CommandPath(), strings.Join(names, ", "))
	}
	return model.Unknown(cmd.Name()+" command", args[0], names)
}

// release is set by the linker in a package's build: see .goreleaser.yaml.
var release string

// version is the package's version, or else the module's version or commit, as the Go tool stamped it.
func version() string {
	if release != "" {
		return release
	}
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" && info.Main.Version != "(devel)" {
		return info.Main.Version
	}
	return "devel"
}
