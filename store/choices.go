package store

import (
	"context"

	"pzl/store/model"
)

// Choices returns what the user has chosen for a set so far, with the checker's program in full.
func (s *Store) Choices(ctx context.Context, set model.Revision) (model.Choices, error) {
	current, err := currentOf(ctx, s.reader, set)
	if err != nil {
		return model.Choices{}, s.explain(err)
	}
	layers, err := current.layers(ctx, s.reader)
	return layers.Chosen, s.explain(err)
}

// Declared returns a set's settings as its files gave them, before any choices.
func (s *Store) Declared(ctx context.Context, set model.Revision) (model.Settings, error) {
	current, err := currentOf(ctx, s.reader, set)
	if err != nil {
		return model.Settings{}, s.explain(err)
	}
	layers, err := current.layers(ctx, s.reader)
	return layers.Declared, s.explain(err)
}
