package store

import (
	"context"
	"fmt"

	"github.com/jmoiron/sqlx"

	"pzl/store/model"
)

type revisionRow struct {
	ID            int64                         `db:"id"`
	SetID         int64                         `db:"set_id"`
	SetName       string                        `db:"name"`
	Origin        string                        `db:"origin"`
	Reading       jsonColumn[model.ReadOptions] `db:"reading"`
	Number        int64                         `db:"number"`
	ListID        int64                         `db:"list_id"`
	Checksum      int64                         `db:"checksum"`
	Kind          string                        `db:"kind"`
	OwnCheck      model.OwnCheck                `db:"own_check"`
	SourceDigest  string                        `db:"source_digest"`
	Cases         int64                         `db:"cases"`
	Answered      int64                         `db:"answered"`
	Declared      jsonColumn[model.Settings]    `db:"declared"`
	Chosen        jsonColumn[model.Choices]     `db:"chosen"`
	CheckerDigest string                        `db:"checker_digest"`
	CasesDigest   int64                         `db:"cases_digest"`
	CreatedAt     timeColumn                    `db:"created_at"`
	Merged        bool                          `db:"merged"`
}

func (r revisionRow) revision() model.Revision {
	return model.Revision{
		ID: r.ID, SetID: r.SetID, SetName: r.SetName, Origin: r.Origin, Reading: r.Reading.value, Number: r.Number,
		ListID: r.ListID, Checksum: r.Checksum, Kind: r.Kind, OwnCheck: r.OwnCheck, SourceDigest: r.SourceDigest, Cases: r.Cases, Answered: r.Answered,
		Settings: r.Declared.value.With(r.Chosen.value), CheckerDigest: r.CheckerDigest, CasesDigest: uint64(r.CasesDigest), CreatedAt: r.CreatedAt.Time,
	}
}

const isCurrent = "v.number = (SELECT max(number) FROM revisions WHERE set_id = s.id AND NOT merged)"

func findRevisions(ctx context.Context, q queryer, condition string, args ...any) (rows []revisionRow, err error) {
	err = sqlx.SelectContext(ctx, q, &rows, `
		SELECT v.id, v.set_id, s.name, s.origin, s.reading, v.number, v.list_id, l.checksum, l.kind, l.source_digest, l.cases, l.answered,
		       l.own_check, v.declared, v.chosen, v.checker_digest, coalesce(v.cases_digest, 0) AS cases_digest, v.created_at, v.merged
		FROM sets s JOIN revisions v ON v.set_id = s.id JOIN case_lists l ON l.id = v.list_id
		WHERE `+condition, args...)
	return rows, err
}

// findCurrent returns the current revision of the matching set that changed last, or nil.
func findCurrent(ctx context.Context, q queryer, condition string, args ...any) (*revisionRow, error) {
	rows, err := findRevisions(ctx, q, isCurrent+" AND "+condition+" ORDER BY v.id DESC LIMIT 1", args...)
	if err != nil || len(rows) == 0 {
		return nil, err
	}
	return &rows[0], nil
}

// currentOf is findCurrent for a set that the caller has already seen.
func currentOf(ctx context.Context, q queryer, set model.Revision) (*revisionRow, error) {
	current, err := findCurrent(ctx, q, "s.id = ?", set.SetID)
	if err == nil && current == nil {
		return nil, model.Unknownf("the set %s has been removed", set.SetName)
	}
	return current, err
}

// Sets lists every set at its current revision, by name.
func (s *Store) Sets(ctx context.Context) ([]model.Revision, error) {
	rows, err := findRevisions(ctx, s.reader, isCurrent+" ORDER BY s.name")
	sets := make([]model.Revision, len(rows))
	for i, row := range rows {
		sets[i] = row.revision()
	}
	return sets, s.explain(err)
}

// Set returns the named set at its current revision. An unknown name's error lists the near ones.
func (s *Store) Set(ctx context.Context, name string) (model.Revision, error) {
	row, err := findCurrent(ctx, s.reader, "s.name = ?", name)
	if err != nil {
		return model.Revision{}, s.explain(err)
	}
	if row != nil {
		return row.revision(), nil
	}
	var names []string
	if err := s.reader.SelectContext(ctx, &names, "SELECT name FROM sets ORDER BY name"); err != nil {
		return model.Revision{}, s.explain(err)
	}
	return model.Revision{}, model.Unknown("set", name, names)
}

// SetFrom returns the set that was imported from origin, if there is one.
func (s *Store) SetFrom(ctx context.Context, origin string) (_ model.Revision, found bool, _ error) {
	row, err := findCurrent(ctx, s.reader, "s.origin = ?", origin)
	if row == nil {
		return model.Revision{}, false, s.explain(err)
	}
	return row.revision(), true, nil
}

// Settings returns a revision's settings with their programs in full.
func (s *Store) Settings(ctx context.Context, revision model.Revision) (model.Settings, error) {
	rows, err := findRevisions(ctx, s.reader, "v.id = ?", revision.ID)
	if err != nil {
		return model.Settings{}, s.explain(err)
	}
	if len(rows) == 0 {
		return model.Settings{}, model.Unknownf("the set %s has been removed", revision.SetName)
	}
	layers, err := rows[0].layers(ctx, s.reader)
	return layers.inForce(), s.explain(err)
}

// freeName picks the first candidate that is not taken, or else numbers the last.
// The query is given a name and then args.
func freeName(ctx context.Context, q queryer, candidates []string, isTaken string, args ...any) (string, error) {
	if len(candidates) == 0 {
		return "", model.Inputf("a new set or engine needs a name; give Name or Names")
	}
	for i := 0; ; i++ {
		name := candidates[min(i, len(candidates)-1)]
		if i >= len(candidates) {
			name = fmt.Sprintf("%s-%d", name, i-len(candidates)+2)
		}
		var taken bool
		if err := sqlx.GetContext(ctx, q, &taken, isTaken, append([]any{name}, args...)...); err != nil || !taken {
			return name, err
		}
	}
}
