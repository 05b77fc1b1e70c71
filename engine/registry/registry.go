// Package registry lists the kinds, and the engines that are Go code. A new built-in kind is one
// line here, and another program adds its own with Register. It touches no archive and runs nothing.
package registry

import (
	"slices"
	"strings"
	"sync"

	"pzl/engine"
	"pzl/engine/crush"
	"pzl/engine/generic"
	"pzl/engine/queen"
	"pzl/engine/tetris"
	"pzl/engine/tetrisgame"
	"pzl/store/model"
)

var (
	mutex sync.RWMutex
	kinds = []engine.Kind{
		queen.Kind,
		crush.Kind,
		tetris.Kind,
		tetrisgame.Kind,
	}
	registered []Engine
)

// All returns every kind, the generic one last.
func All() []engine.Kind {
	mutex.RLock()
	defer mutex.RUnlock()
	return append(slices.Clone(kinds), generic.Kind)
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
	return nil, model.Unknown("kind", name, names)
}

// Rules is Find, with the kind as engine.RulesOf gives it.
func Rules(name string) (engine.Puzzle, error) {
	kind, err := Find(name)
	if err != nil {
		return nil, err
	}
	return engine.RulesOf(kind), nil
}

// Register adds a kind, with its versions if it is an engine.Puzzle. Archives record only
// its name, so every program that runs or draws its sets must register it.
func Register(kind engine.Kind) error {
	mutex.Lock()
	defer mutex.Unlock()
	name := kind.Name()
	if err := checkName(name); err != nil {
		return err
	}
	if isKind(name) || slices.ContainsFunc(registered, func(e Engine) bool { return e.Name == name }) {
		return model.Inputf("there is already a kind or engine called %s", name)
	}
	kinds = append(kinds, kind)
	return nil
}

// isKind needs the mutex to be held.
func isKind(name string) bool {
	return name == generic.Kind.Name() || slices.ContainsFunc(kinds, func(kind engine.Kind) bool { return kind.Name() == name })
}

// checkName refuses what would be read as a run's number, a version, a path or NAME=FILE.
func checkName(name string) error {
	if strings.Trim(name, "0123456789") == "" || strings.ContainsAny(name, "@=/\\ \t\n") || name[0] == '.' || name[0] == '-' {
		return model.Inputf("%q cannot name a kind or engine; use a word such as my-solver", name)
	}
	return nil
}
