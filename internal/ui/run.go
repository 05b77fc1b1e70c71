package ui

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"pzl/engine/registry"
	"pzl/internal/text/human"
	"pzl/store/model"
)

// RunLabel names what a run was of: its version, arguments and parameters, and which repeats it is.
func RunLabel(run model.Run) string {
	switch {
	case run.Repeats != nil:
		return fmt.Sprintf("%s ×%d", run.Label(), len(run.Repeats))
	case run.Seed > 0:
		return fmt.Sprintf("%s seed %d", run.Label(), run.Seed)
	default:
		return run.Label()
	}
}

// RunIDs are the numbers of the runs that a run stands for, such as "7" or "7-9".
func RunIDs(run model.Run) string {
	spans := []model.Span{{First: run.ID, Last: run.ID}}
	for _, repeat := range run.Repeats {
		spans = append(spans, model.Span{First: repeat.ID, Last: repeat.ID})
	}
	return model.SelectionOf(spans).String()
}

// Slowest words a run's slowest case. It is empty where cases share their process's time, or there is only one.
func Slowest(run model.Run) string {
	rules, err := registry.Rules(run.Revision.Kind)
	if err != nil || run.Engine.Builtin || rules.Traits().ManyPerProcess && !run.Isolated || run.SlowestCase == 0 || run.Tally.Total() < 2 {
		return ""
	}
	return fmt.Sprintf("%s on case %d", human.Duration(run.MaxTime), run.SlowestCase)
}

// FirstRun words the command that runs a set. It needs a program, unless the set has solutions of its own or its kind has a built-in.
func FirstRun(command Command, set model.Revision, solutions []model.Solution) string {
	if _, builtin := registry.FindEngine(set.Kind); builtin || len(solutions) > 0 {
		return command("run", set.SetName)
	}
	return command("run", set.SetName, "--engine", "FILE")
}

// RunAgain words the commands that would make a run anew with some seeds, or with its own if those are nil.
func RunAgain(command Command, run model.Run, seeds []int, more ...string) string {
	words := []string{"run", run.Revision.SetName, "--engine", run.Engine.Label()}
	for _, param := range run.Params {
		words = append(words, "--param", param.Name+"="+strings.ReplaceAll(param.Value, ",", `\,`))
	}
	if seeds == nil {
		seeds = []int{run.Seed}
		for _, repeat := range run.Repeats {
			seeds = append(seeds, repeat.Seed)
		}
	}
	var commands, given []string
	for _, seed := range slices.Compact(slices.Sorted(slices.Values(seeds))) {
		if seed == 0 {
			commands = append(commands, command(slices.Concat(words, more)...))
		} else {
			given = append(given, strconv.Itoa(seed))
		}
	}
	switch highest := slices.Max(seeds); {
	case highest == 0:
	case highest == len(given):
		commands = append(commands, command(slices.Concat(words, []string{"--repeat", given[highest-1]}, more)...))
	default:
		commands = append(commands, command(slices.Concat(words, []string{"--param", "PZL_SEED=" + strings.Join(given, ",")}, more)...))
	}
	return strings.Join(commands, "; ")
}

// OwnLimits are the flags for the limits that a run had in place of its set's.
func OwnLimits(run model.Run) (words []string) {
	own, set := run.Limits, run.Revision.Settings.Limits
	if own.Time != set.WithDefaults().Time {
		set.Time, words = own.Time, append(words, "--time-limit", own.Time.String())
	}
	set = set.WithDefaults()
	if own.Wall != set.Wall {
		words = append(words, "--wall-limit", own.Wall.String())
	}
	if own.MemoryMB != set.MemoryMB {
		words = append(words, "--memory-limit", strconv.FormatInt(own.MemoryMB, 10))
	}
	if own.OutputMB != set.OutputMB {
		words = append(words, "--output-limit", strconv.FormatInt(own.OutputMB, 10))
	}
	return words
}
