package store

import (
	"context"
	"slices"
	"strconv"
	"strings"

	"github.com/jmoiron/sqlx"

	"pzl/internal/text/safetext"
	"pzl/store/model"
)

type engineRow struct {
	ID         int64      `db:"id"`
	Name       string     `db:"name"`
	Version    string     `db:"version"`
	Language   string     `db:"language"`
	Kept       bool       `db:"kept"`
	Digest     string     `db:"digest"`
	Args       string     `db:"args"`
	Origin     string     `db:"origin"`
	GitCommit  string     `db:"git_commit"`
	CreatedAt  timeColumn `db:"created_at"`
	Recency    int64      `db:"recency"`
	Superseded bool       `db:"superseded"`
	Program    int64      `db:"program"` // only written
}

// findEngines returns versions from the oldest to the newest.
func findEngines(ctx context.Context, q queryer, condition string, args ...any) ([]model.EngineVersion, error) {
	var rows []engineRow
	err := sqlx.SelectContext(ctx, q, &rows, `
		SELECT e.id, e.name, e.version, e.language, e.kept, coalesce(b.sha256, '') AS digest, e.args, e.origin, e.git_commit, e.created_at, e.recency, e.superseded
		FROM engine_versions e LEFT JOIN blobs b ON b.id = e.program WHERE `+condition+" ORDER BY e.created_at, e.id", args...)
	engines := make([]model.EngineVersion, len(rows))
	for i, r := range rows {
		engines[i] = model.EngineVersion{
			ID: r.ID, Name: r.Name, Version: r.Version, Language: r.Language, Builtin: r.Digest == "", Kept: r.Kept,
			Digest: r.Digest, Args: r.Args, Origin: r.Origin, GitCommit: r.GitCommit, CreatedAt: r.CreatedAt.Time, Recency: r.Recency, Superseded: r.Superseded,
		}
	}
	return engines, err
}

// Engines lists the kept programs and the built-ins that have run, from the oldest to the newest.
func (s *Store) Engines(ctx context.Context) ([]model.EngineVersion, error) {
	engines, err := findEngines(ctx, s.reader, "true")
	return engines, s.explain(err)
}

// Program returns what is kept of a user's engine version, or nil for a built-in.
func (s *Store) Program(ctx context.Context, engine model.EngineVersion) (*model.Program, error) {
	if engine.Builtin {
		return nil, nil
	}
	var blob int64
	if err := s.reader.GetContext(ctx, &blob, "SELECT program FROM engine_versions WHERE id = ?", engine.ID); err != nil {
		return nil, s.explain(err)
	}
	program, err := readProgram(ctx, s.reader, blob)
	return program, s.explain(err)
}

// AddEngine keeps a program as a version, and reports whether that is a new one:
// content that the name has had before is the version that it was then. Either way, the bare name now means it.
func (s *Store) AddEngine(ctx context.Context, in model.NewEngine) (engine model.EngineVersion, added bool, err error) {
	err = s.write(ctx, func(t tx) error {
		engine, added, err = t.addEngine(ctx, in)
		return err
	})
	return engine, added, err
}

func (t tx) addEngine(ctx context.Context, in model.NewEngine) (engine model.EngineVersion, added bool, err error) {
	if in.Name == "" {
		const takenByAnotherFile = "SELECT count(*) > 0 AND NOT max(origin = ?2) FROM engine_versions WHERE name = ?1"
		if in.Name, err = freeName(ctx, t, in.Names, takenByAnotherFile, in.Origin); err != nil {
			return engine, false, err
		}
	}
	versions, err := findEngines(ctx, t, "e.name = ?", in.Name)
	if err != nil {
		return engine, false, err
	}
	digest, language, kept := "", "built-in", true
	if in.Program != nil {
		digest, language, kept = in.Program.Digest(), in.Program.Language, in.Program.Kept()
	}
	latest, _ := model.FindVersion(versions, in.Name)
	nextNumber := 1
	for _, known := range slices.Backward(versions) {
		if known.Digest == digest && (in.Version == "" || in.Version == known.Version) {
			if known.ID != latest.ID || known.Superseded {
				known.Recency, known.Superseded = latest.Recency+1, false
				err = t.saveStanding(ctx, known)
			}
			return known, false, err
		}
		if in.Version == known.Version {
			return engine, false, model.Inputf("%s already stands for other content, and a version never changes; "+
				"choose another label, or leave it out to get the next number", known.Label())
		}
		if number, err := strconv.Atoi(known.Version); err == nil {
			nextNumber = max(nextNumber, number+1)
		}
	}
	if in.Version == "" {
		in.Version = strconv.Itoa(nextNumber)
	}
	blob, err := t.putProgram(ctx, in.Program)
	if err != nil {
		return engine, false, err
	}
	id, err := t.insertEngine(ctx, engineRow{
		Name: in.Name, Version: in.Version, Language: language, Program: blob, Kept: kept, Args: typedArgs(in.Program),
		Origin: in.Origin, GitCommit: in.GitCommit, CreatedAt: t.now, Recency: latest.Recency + 1,
	})
	if err != nil {
		return engine, false, err
	}
	if versions, err = findEngines(ctx, t, "e.id = ?", id); err != nil {
		return engine, false, err
	}
	return versions[0], true, nil
}

func (t tx) insertEngine(ctx context.Context, row engineRow) (int64, error) {
	id, err := t.insertNamed(ctx, `INSERT INTO engine_versions (name, version, language, program, kept, args, origin, git_commit, created_at, recency, superseded)
		VALUES (:name, :version, :language, nullif(:program, 0), :kept, :args, :origin, :git_commit, :created_at, :recency, :superseded)`, row)
	t.created(engineSeal, id)
	return id, err
}

func typedArgs(program *model.Program) string {
	if program == nil {
		return ""
	}
	words := make([]string, len(program.Args))
	for i, arg := range program.Args {
		words[i] = safetext.Shell(arg)
	}
	return strings.Join(words, " ")
}

// fillArgs is for the versions of an older archive. One whose program is damaged gets none, and is left for Verify to report.
func (t tx) fillArgs(ctx context.Context) error {
	var rows []engineRow
	err := t.SelectContext(ctx, &rows, "SELECT id, coalesce(program, 0) AS program FROM engine_versions WHERE args IS NULL")
	for i := 0; i < len(rows) && err == nil; i++ {
		var program *model.Program
		if rows[i].Program != 0 {
			program, _ = readProgram(ctx, t, rows[i].Program)
		}
		err = t.exec(ctx, "UPDATE engine_versions SET args = ? WHERE id = ?", typedArgs(program), rows[i].ID)
	}
	return err
}

// saveStanding writes the two fields of a version that ever change.
func (t tx) saveStanding(ctx context.Context, version model.EngineVersion) error {
	if err := t.willChange(ctx, engineSeal, version.ID); err != nil {
		return err
	}
	return t.exec(ctx, "UPDATE engine_versions SET recency = ?, superseded = ? WHERE id = ?", version.Recency, version.Superseded, version.ID)
}

// Supersede notes that the file of an engine now has content that cannot be kept, as when it does not compile.
// The next AddEngine under that name ends it.
func (s *Store) Supersede(ctx context.Context, in model.NewEngine) error {
	return s.write(ctx, func(t tx) error {
		return t.supersede(ctx, `e.name = ?1 OR ?1 = '' AND e.name IN (
			SELECT name FROM engine_versions WHERE origin = ?2 AND name IN (SELECT value FROM json_each(?3)))`, in.Name, in.Origin, asJSON(in.Names))
	})
}

func (t tx) supersede(ctx context.Context, condition string, args ...any) error {
	versions, err := findEngines(ctx, t, condition, args...)
	for i := 0; i < len(versions) && err == nil; i++ {
		versions[i].Superseded = true
		err = t.saveStanding(ctx, versions[i])
	}
	return err
}
