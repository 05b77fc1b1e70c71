package report

import (
	"slices"
	"strconv"
	"strings"

	"pzl/internal/text/lazyregexp"
	"pzl/internal/text/safetext"
	"pzl/store/model"
)

var lastParam = lazyregexp.New(` +([A-Za-z_]\w*)=("(?:\\.|[^"\\])*"|[^ @]+)$`)

// splitParams reads a name such as "sol@2 T=5 K=10".
func splitParams(name string) (engine string, params model.Vars) {
	for match := lastParam.FindStringSubmatch(name); match != nil; match = lastParam.FindStringSubmatch(name) {
		if value, err := strconv.Unquote(match[2]); err == nil {
			match[2] = value
		}
		name, params = strings.TrimSuffix(name, match[0]), params.With(model.Var{Name: match[1], Value: match[2]})
	}
	return name, params
}

// givenTo is a run's parameters as its label has them, with "?" for each variable whose value is not known.
func givenTo(run model.Run) model.Vars {
	given := run.Params
	for _, name := range run.Ambient {
		given = given.With(model.Var{Name: name, Value: "?"})
	}
	return given
}

// sortedParams is the same text for equal parameters.
func sortedParams(run model.Run) string {
	return model.Vars(slices.SortedFunc(slices.Values(run.Params), func(a, b model.Var) int { return strings.Compare(a.Name, b.Name) })).String()
}

// withOneSetting narrows a version's runs to those with just the parameters that a name gives. Without such runs, the name must leave no choice.
func withOneSetting(runs []model.Run, name string) ([]model.Run, error) {
	_, params := splitParams(name)
	runs = preferring(runs, func(run model.Run) bool { return givenTo(run).Equal(params) })
	newest := runs[len(runs)-1]
	if slices.ContainsFunc(runs, func(run model.Run) bool { return !run.SameEntrant(newest) }) {
		return nil, model.Inputf("%s has run %s with various parameters; name them, as in %s, or give a run's number",
			name, newest.Revision.SetName, safetext.Shell(newest.Engine.Label()+" "+givenTo(newest).String()))
	}
	return runs, nil
}
