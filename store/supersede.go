package store

import (
	"context"

	"pzl/store/model"
)

// Supersede notes that the file of an engine now has content that cannot be kept, as when it does not compile.
// The next AddEngine under that name ends it.
func (s *Store) Supersede(ctx context.Context, in model.NewEngine) error {
	return s.write(ctx, func(t tx) error {
		return t.exec(ctx, `UPDATE engine_versions SET superseded = 1 WHERE name = ?1 OR ?1 = '' AND name IN (
			SELECT name FROM engine_versions WHERE origin = ?2 AND name IN (SELECT value FROM json_each(?3)))`, in.Name, in.Origin, asJSON(in.Names))
	})
}
