// Package registry lists the puzzle kinds. A new kind is one line here.
package registry

import (
	"pzl/engine"
	"pzl/engine/crush"
	"pzl/engine/generic"
	"pzl/engine/queen"
	"pzl/engine/tetris"
	"pzl/engine/tetrisgame"
	"pzl/internal/fault"
	"pzl/internal/model"
)

// All returns every kind, the generic one last.
func All() []engine.Kind {
	return []engine.Kind{
		queen.Kind,
		crush.Kind,
		tetris.Kind,
		tetrisgame.Kind,
		generic.Kind,
	}
}

// Generic is the kind of files that are of no other.
func Generic() engine.Kind { return generic.Kind }

// Find returns the kind with this name, or an error that lists the near ones.
func Find(name string) (engine.Kind, error) {
	var names []string
	for _, kind := range All() {
		if kind.Name() == name {
			return kind, nil
		}
		names = append(names, kind.Name())
	}
	return nil, fault.Unknown("kind", name, names)
}

// OwnCheck says how the named kind reads an answer where a set has no other checker.
func OwnCheck(name string) model.OwnCheck {
	kind, _ := Find(name)
	switch puzzle, ok := kind.(engine.Puzzle); {
	case !ok:
		return model.ReadsTokens
	case puzzle.Traits().IgnoresAnswers:
		return model.ReadsNever
	default:
		return model.ReadsBytes
	}
}
