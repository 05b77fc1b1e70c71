package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

// manCommand writes its own roff. cobra's generator drops the name of each flag's value, such as the
// list of formats, and the list of commands, and its Markdown library would slow every start.
func manCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "man DIR",
		Short:   "Write a man page for each command into a folder",
		Example: "  pzl man ~/.local/share/man/man1",
		Args:    wantArgs(1, 1),
		RunE: func(cmd *cobra.Command, args []string) error {
			if err := os.MkdirAll(args[0], 0o755); err != nil {
				return err
			}
			return writeManPages(cmd.Root(), args[0])
		},
	}
}

func writeManPages(cmd *cobra.Command, dir string) error {
	err := os.WriteFile(filepath.Join(dir, manName(cmd)+".1"), []byte(manPage(cmd)), 0o644)
	for _, sub := range cmd.Commands() {
		if sub.IsAvailableCommand() {
			err = errors.Join(err, writeManPages(sub, dir))
		}
	}
	return err
}

func manName(cmd *cobra.Command) string { return strings.ReplaceAll(cmd.CommandPath(), " ", "-") }

func manPage(cmd *cobra.Command) string {
	var page strings.Builder
	section := func(title, body string) {
		if body != "" {
			fmt.Fprintf(&page, ".SH %s\n%s", title, body)
		}
	}
	fmt.Fprintf(&page, ".TH %s 1 \"\" \"pzl %s\" \"pzl manual\"\n.nh\n.ad l\n", strings.ToUpper(manName(cmd)), version())
	section("NAME", roff(manName(cmd)+" - "+cmd.Short))
	section("SYNOPSIS", roff(cmd.UseLine()))
	section("DESCRIPTION", manParagraphs(cmd.Long))
	var commands, flags strings.Builder
	for _, sub := range cmd.Commands() {
		if sub.IsAvailableCommand() {
			commands.WriteString(manItem(manName(sub)+"(1)", sub.Short))
		}
	}
	section("COMMANDS", commands.String())
	for _, set := range []*pflag.FlagSet{cmd.NonInheritedFlags(), cmd.InheritedFlags()} {
		set.VisitAll(func(flag *pflag.Flag) { flags.WriteString(manFlag(flag)) })
	}
	section("OPTIONS", flags.String())
	section("EXAMPLES", manParagraphs(cmd.Example))
	if cmd.HasParent() {
		section("SEE ALSO", roff(manName(cmd.Parent())+"(1)"))
	}
	return page.String()
}

// manFlag takes a flag's line from pflag, so that it has the value's name and the default as --help has them.
func manFlag(flag *pflag.Flag) string {
	alone := pflag.NewFlagSet("", pflag.ContinueOnError)
	alone.AddFlag(flag)
	name, usage, found := strings.Cut(strings.TrimSpace(alone.FlagUsages()), "   ")
	if !found { // a hidden flag
		return ""
	}
	return manItem(name, strings.Join(strings.Fields(usage), " "))
}

func manItem(term, text string) string { return ".TP\n.B " + roff(term) + roff(text) }

// manParagraphs fills prose, and keeps the lines of a paragraph that has indented ones.
func manParagraphs(text string) string {
	var out strings.Builder
	for paragraph := range strings.SplitSeq(text, "\n\n") {
		switch lines := "\n" + paragraph; {
		case strings.TrimSpace(paragraph) == "":
		case strings.Contains(lines, "\n ") || strings.Contains(lines, "\n\t"):
			out.WriteString(".PP\n.nf\n" + roff(paragraph) + ".fi\n")
		default:
			out.WriteString(".PP\n" + roff(paragraph))
		}
	}
	return out.String()
}

// roff escapes what would be a request, or be typeset as a character that no shell takes.
func roff(text string) string {
	escaped := strings.NewReplacer(`\`, `\e`, "-", `\-`, "'", `\(aq`, `"`, `\(dq`, "`", `\(ga`, "~", `\(ti`, "^", `\(ha`, "\n.", "\n\\&.").
		Replace("\n" + strings.TrimRight(text, "\n"))
	return escaped[1:] + "\n"
}
