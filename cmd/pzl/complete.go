package main

import (
	"context"
	"strconv"

	"github.com/spf13/cobra"

	"pzl/engine/registry"
	"pzl/internal/text/safetext"
	"pzl/store"
	"pzl/store/model"
)

// Completions offer what they can: an archive that will not open offers nothing.

func completeFlag(cmd *cobra.Command, flag string, complete cobra.CompletionFunc) {
	cobra.CheckErr(cmd.RegisterFlagCompletionFunc(flag, complete)) // fails only for a flag that was never added
}

func fixed(words ...string) cobra.CompletionFunc {
	return cobra.FixedCompletions(words, cobra.ShellCompDirectiveNoFileComp)
}

// firstArgument completes only a command's first argument, and leaves the rest to the shell.
func firstArgument(complete cobra.CompletionFunc) cobra.CompletionFunc {
	return func(cmd *cobra.Command, args []string, typed string) ([]string, cobra.ShellCompDirective) {
		if len(args) > 0 {
			return nil, cobra.ShellCompDirectiveDefault
		}
		return complete(cmd, args, typed)
	}
}

func (a *app) completeFrom(list func(context.Context, *store.Store) []string, always ...string) cobra.CompletionFunc {
	return func(cmd *cobra.Command, _ []string, _ string) ([]string, cobra.ShellCompDirective) {
		words := always
		if archive, err := a.open(cmd.Context(), store.Options{}); err == nil {
			for _, word := range list(cmd.Context(), archive) {
				words = append(words, safetext.Line(word))
			}
		}
		return words, cobra.ShellCompDirectiveDefault
	}
}

func (a *app) completeSets() cobra.CompletionFunc {
	return a.completeFrom(func(ctx context.Context, archive *store.Store) (names []string) {
		sets, _ := archive.Sets(ctx)
		for _, set := range sets {
			names = append(names, set.SetName)
		}
		return names
	})
}

func (a *app) completeEngines() cobra.CompletionFunc {
	return a.completeFrom(func(ctx context.Context, archive *store.Store) (labels []string) {
		versions, _ := archive.Engines(ctx)
		for _, version := range versions {
			if !version.Builtin {
				labels = append(labels, version.Label())
			}
		}
		return labels
	}, builtinLabels()...)
}

func (a *app) completeRuns() cobra.CompletionFunc {
	return a.completeFrom(func(ctx context.Context, archive *store.Store) (ids []string) {
		runs, _ := archive.Runs(ctx, model.RunFilter{})
		for _, run := range runs {
			ids = append(ids, strconv.FormatInt(run.ID, 10))
		}
		return ids
	})
}

func builtinLabels() (labels []string) {
	for _, builtin := range registry.Engines() {
		labels = append(labels, builtin.Label())
	}
	return labels
}

func kindNames() (names []string) {
	for _, kind := range registry.All() {
		names = append(names, kind.Name())
	}
	return names
}
