package model

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"
)

const maxSuggestions = 5

// ErrUnknown matches every error that says a name or number refers to nothing.
var ErrUnknown = errors.New("unknown name")

type unknownError string

func (e unknownError) Error() string      { return string(e) }
func (unknownError) Is(target error) bool { return target == ErrUnknown }

// misspelling keeps apart the names that its message ends with, so that a page can link to them.
type misspelling struct {
	error
	typed string
	names []string
}

func (m misspelling) Unwrap() error                   { return m.error }
func (m misspelling) Suggestions() (string, []string) { return m.typed, m.names }

// Unknownf is Inputf for a name or number that refers to nothing.
func Unknownf(format string, args ...any) error {
	return inputError{unknownError(fmt.Sprintf(format, args...))}
}

// Unknown says that no such noun is called name, and lists the known names nearest to it.
func Unknown(noun, name string, known []string) error {
	if len(known) == 0 {
		return Unknownf("no %s is called %q; there are none yet", noun, name)
	}
	typed := strings.ToLower(name)
	distance := func(candidate string) int {
		candidate = strings.ToLower(candidate)
		if strings.Contains(candidate, typed) {
			return 1
		}
		return levenshtein.ComputeDistance(typed, candidate)
	}
	nearest := slices.Clone(known)
	slices.SortStableFunc(nearest, func(a, b string) int { return cmp.Compare(distance(a), distance(b)) })
	nearest = nearest[:min(len(nearest), maxSuggestions)]
	near := slices.DeleteFunc(slices.Clone(nearest), func(c string) bool { return distance(c) > max(2, len(typed)/3) })
	switch {
	case len(near) > 0:
		return misspelling{Unknownf("no %s is called %q; did you mean %s?", noun, name, strings.Join(near, " or ")), name, near}
	case len(known) > len(nearest):
		return misspelling{Unknownf("no %s is called %q; the nearest are %s", noun, name, strings.Join(nearest, ", ")), name, nearest}
	default:
		return misspelling{Unknownf("no %s is called %q; choose from %s", noun, name, strings.Join(known, ", ")), name, known}
	}
}
