package web

import (
	"slices"
	"strings"
	"unicode/utf8"

	"pzl/internal/ui"
	"pzl/store/model"
)

// abridged leaves out the middle of a long name, and keeps more of the end, where its version is.
// It never cuts inside a number, which would read as another, so it may be over the limit.
func abridged(name string, limit int) string {
	letters, start := []rune(name), limit/3
	if len(letters) <= limit {
		return name
	}
	inNumber := func(at int) bool {
		const figures = "0123456789."
		return at > 0 && strings.ContainsRune(figures, letters[at-1]) && strings.ContainsRune(figures, letters[at])
	}
	end := len(letters) - (limit - start - 1)
	for inNumber(start) {
		start--
	}
	for inNumber(end) {
		end--
	}
	if end <= start+1 {
		return name
	}
	return string(letters[:start]) + "…" + string(letters[end:])
}

const shortestName = 12 // letters that are left of an engine's name and version

// abridgedLabel shortens only the engine's name in a run's label. What follows tells it from others, so it stays, even over the limit.
func abridgedLabel(label string, limit int) string {
	engine, _, _ := strings.Cut(label, " ")
	rest := label[len(engine):]
	return abridged(engine, max(limit-utf8.RuneCountInString(rest), shortestName)) + rest
}

// shortLabels name runs by what tells them apart, in about so many letters. One that is far longer, or not enough, gives way to the run's number.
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
		labels[i] = abridgedLabel(labels[i], limit)
	}
	distinct := slices.Clone(labels)
	for i, label := range labels {
		if utf8.RuneCountInString(label) > limit+shortestName || slices.Contains(labels[:i], label) || slices.Contains(labels[i+1:], label) {
			distinct[i] = "run " + ui.RunIDs(runs[i])
		}
	}
	return distinct
}
