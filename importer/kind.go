package importer

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"pzl/engine"
	"pzl/engine/registry"
	"pzl/store/model"
)

const (
	sampledFiles = 12
	sampledBytes = 128 << 10 // several of the largest crush boards
	// kindFile is where an export states a kind and order that its files would not show.
	kindFile = ".pzl-kind"
)

// settleKind prefers what the user said, then what an export wrote down, then what the files show.
func (op opener) settleKind(home *node, c *contents) (_ engine.Puzzle, order string, err error) {
	var kind engine.Kind
	var writtenKind, writtenOrder string
	if f := (folder{root: home}); f.has(kindFile) {
		text, err := f.text(kindFile)
		if err != nil {
			return nil, "", err
		}
		writtenKind, writtenOrder, _ = strings.Cut(strings.TrimSpace(string(text)), " ")
		if _, err := registry.Find(writtenKind); err != nil {
			return nil, "", model.Inputf("%s: %w", f.show(kindFile), err)
		}
	}
	if set := op.knownAt(home); op.Kind == "" && op.KnownKind == "" {
		op.KnownKind, op.Order = set.Kind, cmp.Or(op.Order, set.Reading.Order)
	}
	if name := cmp.Or(op.Kind, op.KnownKind, writtenKind); name != "" {
		kind, err = registry.Find(name)
	} else if op.interactive {
		kind = registry.Generic()
	} else {
		kind, err = detectKind(c)
	}
	if err != nil {
		return nil, "", err
	}
	rules := engine.RulesOf(kind)
	orders := rules.Traits().Orders
	if len(orders) == 0 {
		if op.Order != "" {
			op.Warn(fmt.Sprintf("%s: the %s kind has one field order, so option Order was not used", home.shown, kind.Name()))
		}
		return rules, "", nil
	}
	order = cmp.Or(op.Order, writtenOrder)
	if order != "" && !slices.Contains(orders, order) {
		return nil, "", model.Unknown(kind.Name()+" order", order, orders)
	}
	return rules, order, nil
}

func detectKind(c *contents) (engine.Kind, error) {
	if c.needsWholeFiles() {
		return registry.Generic(), nil
	}
	var samples []engine.Sample
	count := min(len(c.tests), sampledFiles)
	for i := range count {
		sample, err := c.tests[i*len(c.tests)/count].sample()
		if err != nil {
			return nil, err
		}
		samples = append(samples, sample)
	}
	for _, kind := range registry.All() {
		if engine.RulesOf(kind).Recognize(samples) {
			return kind, nil
		}
	}
	return registry.Generic(), nil
}

func (t test) sample() (s engine.Sample, err error) {
	s.Cut = t.input.size > sampledBytes
	s.Input, err = t.input.head(sampledBytes)
	if err != nil || t.answer == nil {
		return s, err
	}
	s.Cut = s.Cut || t.answer.size > sampledBytes
	s.Answer, err = t.answer.head(sampledBytes)
	return s, err
}
