package web

import (
	"slices"
	"strings"

	"pzl/internal/ui"
	"pzl/store/model"
)

// abridged leaves out the middle of a long name, and keeps more of the end, where its version is.
func abridged(name string, limit int) string {
	letters, start := []rune(name), limit/3
	if len(letters) <= limit {
		return name
	}
	return string(letters[:start]) + "…" + string(letters[len(letters)-(limit-start-1):])
}

// shortLabels name runs by what tells them apart, in so many letters. Where that is not enough, they give the run's number.
func shortLabels(runs []model.Run, limit int) []string {
	labels := make([]string, len(runs))
	for i, run := range runs {
		run.Params = slices.DeleteFunc(slices.Clone(run.Params), func(param model.Var) bool {
			return !slices.ContainsFunc(runs, func(other model.Run) bool { return !slices.Contains(other.Params, param) })
		})
		labels[i] = ui.RunLabel(run)
		if !slices.ContainsFunc(runs, func(other model.Run) bool { return other.Engine.Name != run.Engine.Name }) {
			labels[i] = strings.TrimPrefix(labels[i], run.Engine.Name)
		}
		labels[i] = abridged(labels[i], limit)
	}
	distinct := slices.Clone(labels)
	for i, label := range labels {
		if slices.Contains(labels[:i], label) || slices.Contains(labels[i+1:], label) {
			distinct[i] = "run " + ui.RunIDs(runs[i])
		}
	}
	return distinct
}
