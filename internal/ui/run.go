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

// RunAgain are the words of the command that would make a run anew.
func RunAgain(run model.Run, more ...string) []string {
	words := []string{"run", run.Revision.SetName, "--engine", run.Engine.Label()}
	for _, param := range run.Params {
		words = append(words, "--param", param.Name+"="+strings.ReplaceAll(param.Value, ",", `\,`))
	}
	seeds := max(run.Seed, run.Seeds)
	for _, repeat := range run.Repeats {
		seeds = max(seeds, repeat.Seed)
	}
	if seeds > 0 {
		words = append(words, "--repeat", strconv.Itoa(seeds))
	}
	return slices.Concat(words, more)
}
