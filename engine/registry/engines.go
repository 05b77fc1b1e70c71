package registry

import (
	"slices"
	"strconv"

	"pzl/engine"
	"pzl/store/model"
)

// Engine is an engine version that is Go code in this program. It runs in this process, under no limits.
type Engine struct {
	Name string
	// Version counts from 1. pzl cannot see into the code, so give other answers another number.
	Version int
	Kind    string // of the sets that it solves
	About   string // a few words
	// NewSolver returns a solver for one goroutine's use.
	NewSolver func() engine.Solver
}

// Label is name@version.
func (e Engine) Label() string { return e.Name + "@" + strconv.Itoa(e.Version) }

// Engines lists every kind's own versions, and then the registered ones.
func Engines() (all []Engine) {
	for _, kind := range All() {
		rules := engine.RulesOf(kind)
		for i, about := range rules.Traits().Versions {
			all = append(all, Engine{kind.Name(), i + 1, kind.Name(), about, func() engine.Solver { return rules.NewSolver(i + 1) }})
		}
	}
	mutex.RLock()
	defer mutex.RUnlock()
	return append(all, registered...)
}

// FindEngine finds name@version, or the highest version of a bare name.
func FindEngine(name string) (found Engine, ok bool) {
	for _, e := range Engines() {
		if (e.Name == name || e.Label() == name) && e.Version > found.Version {
			found, ok = e, true
		}
	}
	return found, ok
}

// RegisterEngine adds an engine for a kind that is built in or already registered.
func RegisterEngine(e Engine) error {
	if err := checkName(e.Name); err != nil {
		return err
	}
	if _, err := Find(e.Kind); err != nil {
		return err
	}
	mutex.Lock()
	defer mutex.Unlock()
	switch {
	case e.Version < 1 || e.NewSolver == nil:
		return model.Inputf("the engine %s needs a version from 1 up, and a solver", e.Name)
	case isKind(e.Name):
		return model.Inputf("the name %s is reserved for the kind; choose another, such as my-%[1]s", e.Name)
	case slices.ContainsFunc(registered, func(other Engine) bool { return other.Label() == e.Label() }):
		return model.Inputf("there is already an engine called %s", e.Label())
	}
	registered = append(registered, e)
	return nil
}
