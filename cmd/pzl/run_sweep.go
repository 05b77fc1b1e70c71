package main

import (
	"context"
	"errors"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"pzl/engine/runner"
	"pzl/store/report"
)

func addSweepFlags(cmd *cobra.Command, options *runner.Options) {
	flags := cmd.Flags()
	flags.Func("param", "give the program `NAME=VALUE`, as an environment variable and as {NAME} in its\narguments; lists, as T=1,2,5, make a run for each combination", func(text string) error {
		param, err := parseParam(text)
		options.Params = append(options.Params, param)
		return err
	})
	flags.Func("repeat", "run `N` times, with PZL_SEED from 1 to N; comparisons use each case's mean", func(text string) (err error) {
		if options.Repeat, err = strconv.Atoi(text); err != nil || options.Repeat < 1 {
			return errors.New("expected a number of runs, from 1")
		}
		return nil
	})
	flags.BoolVar(&options.StopEarly, "stop-early", false, "take the cases shuffled, and stop once worse than the previous version, or than\nthe best of a sweep")
	flags.StringVar(&options.Against, "against", "", "for --stop-early: the `run` or version to beat")
}

// parseParam reads NAME=V[,V...], in which a backslash before a comma keeps it in the value.
func parseParam(text string) (param runner.Param, _ error) {
	name, list, found := strings.Cut(text, "=")
	if !found {
		return param, errors.New("expected NAME=VALUE, or a list such as T=1,2,5")
	}
	param.Name = strings.TrimSpace(name)
	for value := range strings.SplitSeq(strings.ReplaceAll(list, `\,`, "\x00"), ",") {
		param.Values = append(param.Values, strings.TrimSpace(strings.ReplaceAll(value, "\x00", ",")))
	}
	return param, nil
}

func (f *runFlags) isSweep() bool {
	return slices.ContainsFunc(f.Params, func(param runner.Param) bool { return len(param.Values) > 1 })
}

// printOutcomes ends several runs with a table, which is ranked for a sweep.
func (a *app) printOutcomes(ctx context.Context, outcomes []runner.Outcome, f *runFlags) (err error) {
	var options report.LeaderboardOptions
	for _, outcome := range outcomes {
		if outcome.Err == nil {
			options.Runs = append(options.Runs, outcome.Run)
		}
	}
	if len(options.Runs) == 0 {
		return a.Outcomes(outcomes, nil, f.output)
	}
	set := options.Runs[0].Revision
	var standings []report.Standing
	if f.isSweep() || !f.output.Format.ForPeople() {
		if standings, err = report.Leaderboard(ctx, a.archive, set, options); err != nil {
			return err
		}
	}
	if f.isSweep() {
		return a.Sweep(set, outcomes, standings, f.output)
	}
	return a.Outcomes(outcomes, standings, f.output)
}
