package console

import (
	"fmt"
	"strings"

	"pzl/internal/text/human"
	"pzl/store"
	"pzl/store/model"
)

// MergeProgress starts the bar at its first call, and then moves it.
func (out *Console) MergeProgress(done, total int64) {
	if out.bar == nil {
		out.startBar("merging", 0, total, nil)
	}
	out.Progress(model.Tally{model.AC: done})
}

// Merged says what a merge added, or would add.
func (out *Console) Merged(from string, m store.Merged, dryRun bool) {
	if m.Sets+m.Versions == 0 && len(m.Runs)+len(m.Extended) == 0 {
		out.Say("Nothing to merge: all that %s has is here already.", from)
		return
	}
	verb, is := "Merged", "is"
	if dryRun {
		verb, is = "Would merge", "would be"
	}
	out.Say("%s %s, %s and %s from %s, with %s.", verb, human.Plural(m.Sets, "set"), human.Plural(m.Versions, "version"),
		human.Plural(len(m.Runs), "run"), from, human.Plural(m.Results, "result"))
	if len(m.Runs) > 0 {
		out.Say("  Run numbers here: %s", listRuns(m.Runs))
	}
	if len(m.Extended) > 0 {
		out.Say("  Runs that went further there: %s", listRuns(m.Extended))
	}
	for _, r := range m.RenamedSets {
		out.Say("  Their set %s %s %s here, since the name has other cases.", r.There, is, r.Here)
	}
	for _, r := range m.RenamedVersions {
		out.Say("  Their version %s %s %s here.", r.There, is, r.Here)
	}
	for _, set := range m.OtherRevisions {
		out.Say("  %s has other cases, answers or settings there. Their runs keep those, and yours stay in force.", set)
	}
}

func listRuns(ids []int64) string {
	numbers := make([]string, len(ids))
	for i, id := range ids {
		numbers[i] = fmt.Sprint(id)
	}
	ranges, _ := model.ParseSelection(strings.Join(numbers, ",")) // they are all above 0
	return ranges.String()
}
