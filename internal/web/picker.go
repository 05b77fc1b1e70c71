package web

import (
	"slices"

	"pzl/internal/ui"
	"pzl/store/model"
)

const maxChoices = 200

// option is an entry of a menu.
type option struct{ Value, Text string }

// picker is the form that chooses runs to compare: a menu for each chosen run, and one to add another.
type picker struct {
	Choices []option
	Chosen  []string
	Cut     bool
}

func newPicker(all, chosen []model.Run) *picker {
	p := &picker{}
	for _, run := range chosen {
		p.Chosen = append(p.Chosen, ui.RunIDs(run))
		if run.Repeats != nil && !slices.Contains(p.Choices, runOption(run)) {
			p.Choices = append(p.Choices, runOption(run))
		}
	}
	for _, run := range slices.Backward(all) {
		if len(p.Choices) < maxChoices || slices.Contains(p.Chosen, ui.RunIDs(run)) {
			p.Choices = append(p.Choices, runOption(run))
		} else {
			p.Cut = true
		}
	}
	return p
}

// runOption shortens a long name for a phone, whose closed menu may cut off the end. The status is last, as what matters least.
func runOption(run model.Run) option {
	status := ""
	if run.Status != model.Complete {
		status = ", " + describeStatus(run)
	}
	return option{ui.RunIDs(run), "Run " + ui.RunIDs(run) + ": " + abridgedLabel(ui.RunLabel(run), 22) + status}
}
